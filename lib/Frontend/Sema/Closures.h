// The closures that pass from the host to the device. Compilers agree on a closure's layout only
// where its captures are written out.
#pragma once

#include "Frontend/Sema/Inventory.h"

namespace clang {
class CXXRecordDecl;
} // namespace clang

namespace unwarp {

/// Those that a kernel or a task can reach from its arguments.
std::vector<const clang::CXXRecordDecl *> passedClosures(const Inventory &Declared);

/// In the order of the fields, each as a capture list has it.
std::vector<std::string> capturesOf(const clang::CXXRecordDecl &Closure);

/// A capture list with a default, and how to write it out.
struct CaptureDefault {
  /// The `=` or `&`, with the comma that follows it.
  TokenRange Removed;
  /// The `]`.
  unsigned Close = 0;
  /// What goes before that, for the closure to have the `Captures`.
  std::string addition(llvm::ArrayRef<std::string> Captures) const;
  size_t Explicit = 0;
};

std::optional<CaptureDefault> captureDefaultOf(const clang::CXXRecordDecl &Closure,
                                               const ParsedFile &File);

} // namespace unwarp
