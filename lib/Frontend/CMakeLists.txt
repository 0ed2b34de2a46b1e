unwarp_add_stage(Frontend
  BlockSizes.cpp
  Desugar.cpp
  DeviceCode.cpp
  Diagnostics.cpp
  Environment.cpp
  ExecutionSpaces.cpp
  Inventory.cpp
  Kernels.cpp
  Parse.cpp
  Patch.cpp
  Preprocess.cpp
  Print.cpp
  PtxArithmetic.cpp
  PtxAsm.cpp
  PtxCheck.cpp
  PtxCollective.cpp
  PtxFunction.cpp
  PtxInstruction.cpp
  PtxMovement.cpp
  PtxSyntax.cpp
  RepairConstants.cpp
  RepairIncludes.cpp
  RepairJumps.cpp
  Repairs.cpp
  TextureReferences.cpp
  Token.cpp
  TokenRecorder.cpp
  DEPENDS Support)

target_compile_definitions(unwarpFrontend PRIVATE
  UNWARP_CLANG_HEADERS="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")
