// From one instantiated kernel to its verdict and its generated loops.
#pragma once

#include "Support/Verdict.h"

#include "llvm/ADT/StringRef.h"

#include <memory>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace unwarp {

class KernelLowerer {
public:
  /// `Context` holds the device view of the file, parsed as plain C++ before any rewriting.
  KernelLowerer(clang::ASTContext &Context, bool FastMath);
  ~KernelLowerer();

  /// For lane loops, `Verdict::Code` defines `Namespace::select`, an `unwarp::SelectBlocks`. It
  /// names no type of the user's, and belongs at the end of the file, outside any namespace and
  /// after `#include <unwarp/lanes.h>`.
  Verdict lower(const clang::FunctionDecl &Kernel, llvm::StringRef Namespace);

private:
  struct State;
  std::unique_ptr<State> Shared;
};

} // namespace unwarp
