unwarp_add_stage(Frontend
  Diagnostics.cpp
  Dialect/Patch.cpp
  Dialect/RepairConstants.cpp
  Dialect/RepairIncludes.cpp
  Dialect/RepairJumps.cpp
  Dialect/Repairs.cpp
  Preprocess/Environment.cpp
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
  Sema/DeviceCode.cpp
  Sema/ExecutionSpaces.cpp
  Sema/Inventory.cpp
  Sema/Kernels.cpp
  Sema/Parse.cpp
  Syntax/Desugar.cpp
  Syntax/TextureReferences.cpp
  Token.cpp
  DEPENDS Support)

target_compile_definitions(unwarpFrontend PRIVATE
  UNWARP_CLANG_HEADERS="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")
