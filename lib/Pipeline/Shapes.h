#pragma once

#include "Pipeline/Plan.h"

namespace unwarp {

/// The shapes to make versions for, the likeliest first. The last one fits every launch, or if it
/// is the only one, every usual launch.
std::vector<BlockShape> chooseShapes(const Block &Tree, llvm::ArrayRef<BlockSize> LikelySizes,
                                     Target::Id Machine, unsigned MaxVersions);

/// The shape with its lanes along threadIdx.y, if the kernel allows that.
std::optional<BlockShape> transposed(const Block &Tree, const BlockShape &Shape);

/// Accesses that are contiguous across lanes, less those that are not, with those
/// in loops counting for more. The tree's indices must have been widened.
int64_t contiguity(const Block &Tree, Kernel &K, const BlockShape &Shape);

bool usesWarps(const Block &Tree);

} // namespace unwarp
