// Guesses the block sizes that each kernel is launched with.
#pragma once

#include "Support/BlockSize.h"

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace unwarp {

class ParsedFile;
struct Inventory;

/// By each instantiated kernel's canonical declaration, in the order of the launch sites.
using LikelyBlockSizes = llvm::DenseMap<const clang::FunctionDecl *, std::vector<BlockSize>>;

/// These are only guesses: whoever uses one checks it when the kernel is launched.
LikelyBlockSizes likelyBlockSizes(const ParsedFile &File, const Inventory &Declared);

} // namespace unwarp
