// What a file is compiled against: options, the host compiler's macros, and include folders.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace unwarp {

struct Environment {
  /// `-I`, `-D`, `-std=` and the like, spelled as for Clang.
  std::vector<std::string> Arguments;
  std::string RuntimeDir;
  /// The `#define` lines that the host compiler starts with.
  std::string HostMacros;
  /// The host compiler's own include folders, in search order.
  std::vector<std::string> HostDirs;
  /// Runs the host compiler's preprocessor over a text.
  std::function<std::string(llvm::StringRef)> PreprocessOnHost;
  /// The user's own `omp` pragmas count.
  bool OpenMP = false;
  /// `-deviceemu`, under which each side may call the other's functions.
  bool Emulation = false;
  /// The file is NVRTC's, and may take the names of the system's headers for its own.
  bool RunTime = false;
  /// The value of `__CUDA_ARCH__`, or none for the host's view.
  std::optional<unsigned> Arch;

  bool isRuntimeHeader(llvm::StringRef Path) const;
  /// The CCCL that comes with the runtime is no part of it, but CUDA code like the user's.
  bool isBundledHeader(llvm::StringRef Path) const;
  bool isHostHeader(llvm::StringRef Path) const;
};

/// The same for a name as an `#include` spells it.
bool isBundledName(llvm::StringRef Name);

/// Clang's settings for `Around` and some `More` arguments, with no input and no warning enabled
/// beyond those in `More`. Null after an error, which has been printed.
std::shared_ptr<clang::CompilerInvocation> makeInvocation(const Environment &Around,
                                                          llvm::ArrayRef<std::string> More);

} // namespace unwarp
