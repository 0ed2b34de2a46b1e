// Reads a system header's tokens for what only a translation can make sense of. Functions for both
// sides and tests of `__CUDA_ARCH__` need none: each side's compiler reads those by itself.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>

namespace clang {
class Token;
} // namespace clang

namespace unwarp {

class CudaSpotter {
public:
  /// Takes the header's next token. One that `IsInstalled` beside the compiler's own may have
  /// `__device__` functions too, since the runtime's headers build on such libraries.
  bool needsTranslating(const clang::Token &Lexed, bool IsInstalled);

private:
  bool declaresVariable(llvm::StringRef Text);
  bool isPtx(const clang::Token &Lexed, llvm::StringRef Text);

  /// The last two tokens, the latest first.
  std::array<llvm::StringRef, 2> Last;
  bool HasDeviceCode = false, InAsm = false;
  /// What the current declaration has said so far.
  bool SaysDevice = false, SaysConstant = false;
};

} // namespace unwarp
