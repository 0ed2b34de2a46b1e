// Guesses the block sizes that each kernel is launched with.
#pragma once

#include "llvm/ADT/DenseMap.h"

#include <array>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace unwarp {

using BlockSize = std::array<unsigned, 3>;

/// By each instantiated kernel's canonical declaration, in the order of the launch sites. These
/// are only guesses: whoever uses one checks it when the kernel is launched.
llvm::DenseMap<const clang::FunctionDecl *, std::vector<BlockSize>>
likelyBlockSizes(clang::ASTContext &Context);

} // namespace unwarp
