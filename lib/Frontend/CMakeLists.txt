unwarp_add_stage(Frontend
  Diagnostics.cpp
  Patch.cpp
  Dialect/RepairCaptures.cpp
  Dialect/RepairConstants.cpp
  Dialect/RepairIncludes.cpp
  Dialect/RepairJumps.cpp
  Dialect/RepairOwnNames.cpp
  Dialect/RepairReturns.cpp
  Dialect/RepairTemplates.cpp
  Dialect/Repairs.cpp
  Preprocess/CudaSpotter.cpp
  Preprocess/Environment.cpp
  Preprocess/FeatureTests.cpp
  Preprocess/Preprocess.cpp
  Preprocess/TokenRecorder.cpp
  Print.cpp
  Ptx/PtxArithmetic.cpp
  Ptx/PtxAsm.cpp
  Ptx/PtxCheck.cpp
  Ptx/PtxCollective.cpp
  Ptx/PtxConversion.cpp
  Ptx/PtxFunction.cpp
  Ptx/PtxInstruction.cpp
  Ptx/PtxMatrix.cpp
  Ptx/PtxMovement.cpp
  Ptx/PtxSyntax.cpp
  Ptx/PtxTexture.cpp
  Ptx/PtxVideo.cpp
  Sema/BlockSizes.cpp
  Sema/Closures.cpp
  Sema/DeviceCode.cpp
  Sema/ExecutionSpaces.cpp
  Sema/Inventory.cpp
  Sema/Kernels.cpp
  Sema/Names.cpp
  Sema/Parse.cpp
  Sema/Subnormals.cpp
  Strict/Assembly.cpp
  Strict/Calls.cpp
  Strict/Dialect.cpp
  Strict/Functions.cpp
  Strict/Includes.cpp
  Strict/Lambdas.cpp
  Strict/Language.cpp
  Strict/Reach.cpp
  Strict/Strict.cpp
  Strict/ToolkitNames.cpp
  Strict/Variables.cpp
  Syntax/Desugar.cpp
  Syntax/ExtendedLambdas.cpp
  Syntax/TextureReferences.cpp
  Token.cpp
  Views.cpp
  DEPENDS Support)

target_compile_definitions(unwarpFrontend PRIVATE
  UNWARP_CLANG_HEADERS="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")

# Only the stages that depend on this one see Clang.
target_link_libraries(unwarpFrontend PUBLIC clang-cpp)
