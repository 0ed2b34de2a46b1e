// Only the first lane's result of a warp's reduction is used, so each step needs half the lanes of
// the one before.
#pragma once

#include "Analysis/BlockShape.h"
#include "IR/Kernel.h"

namespace unwarp {

/// Ends lane loops and shuffles after the last vector whose values are read. The tree must be
/// scheduled.
void trimLanes(Block &Tree, Kernel &K, const BlockShape &Shape);

} // namespace unwarp
