file(GLOB pipeline CONFIGURE_DEPENDS Translate*.cpp Lower*.cpp)
set(stages)
foreach(stage Support Frontend Rewrite Kernel Analysis Lowering Emit Report)
  if(TARGET unwarp${stage})
    list(APPEND stages ${stage})
  endif()
endforeach()

unwarp_add_stage(Driver
  Build.cpp
  CommandLine.cpp
  CompilationDatabase.cpp
  CompileCuda.cpp
  Depfile.cpp
  Driver.cpp
  HostFlags.cpp
  Interrupts.cpp
  Job.cpp
  KernelTarget.cpp
  Link.cpp
  OptionTable.cpp
  Reports.cpp
  Toolkit.cpp
  Words.cpp
  Workspace.cpp
  ${pipeline}
  DEPENDS ${stages})

target_include_directories(unwarpDriver PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
target_compile_definitions(unwarpDriver PRIVATE
  UNWARP_VERSION="${PROJECT_VERSION}"
  UNWARP_ROOT_FROM_BIN="../${UNWARP_ROOT_FROM_PREFIX}"
  UNWARP_CUDA_MAJOR=${UNWARP_CUDA_MAJOR}
  UNWARP_CUDA_MINOR=${UNWARP_CUDA_MINOR})
