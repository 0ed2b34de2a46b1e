unwarp_add_stage(Driver
  Budget.cpp
  Build.cpp
  CommandLine.cpp
  CompilationDatabase.cpp
  CompileCuda.cpp
  Depfile.cpp
  Driver.cpp
  HostCompiler.cpp
  HostFlags.cpp
  HostQuery.cpp
  Interrupts.cpp
  Job.cpp
  KernelTarget.cpp
  Link.cpp
  LowerKernel.cpp
  OptionTable.cpp
  Parallel.cpp
  PreprocessCuda.cpp
  Reports.cpp
  Strictness.cpp
  Toolkit.cpp
  Translate.cpp
  Words.cpp
  Workspace.cpp
  DEPENDS Frontend Host Fallback Import Pipeline Emit Report)

target_include_directories(unwarpDriver PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
target_compile_definitions(unwarpDriver PRIVATE
  UNWARP_VERSION="${PROJECT_VERSION}"
  UNWARP_ROOT_FROM_BIN="../${UNWARP_ROOT_FROM_PREFIX}"
  UNWARP_CUDA_MAJOR=${UNWARP_CUDA_MAJOR}
  UNWARP_CUDA_MINOR=${UNWARP_CUDA_MINOR})
