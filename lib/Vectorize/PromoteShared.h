// The steps of a tree scan go through shared memory at ever longer strides. Kept apart, the results
// of each step lie side by side, and the next one needs only to permute them.
#pragma once

#include "Analysis/BlockShape.h"
#include "Analysis/Uniformity.h"
#include "IR/Kernel.h"
#include "Vectorize/Routing.h"

namespace unwarp {

/// Replaces a shared array by a register for each store, if every lane's index into it is a
/// constant and that costs less. The tree must be scheduled.
void promoteShared(Block &Tree, Uniformity &Levels, Kernel &K, const BlockShape &Shape);

/// From all the vectors of a Permute's registers to those of its target.
Routing routeOf(const Stmt &Permute, const BlockShape &Shape);

} // namespace unwarp
