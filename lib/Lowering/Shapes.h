#pragma once

#include "Lowering/Plan.h"

namespace unwarp {

/// The shapes to make versions for, the likeliest first. The last one fits every launch.
std::vector<BlockShape> chooseShapes(const Block &Tree, llvm::ArrayRef<BlockSize> LikelySizes);

bool usesWarps(const Block &Tree);

} // namespace unwarp
