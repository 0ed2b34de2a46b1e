// A burst of prefetches fills the CPU's queue of misses, and the work after it then waits.
#pragma once

#include "Analysis/BlockShape.h"
#include "IR/Kernel.h"

namespace unwarp {

/// Lets each vector of a lane loop make its own share of the prefetches that stand ahead of
/// it. The tree must be scheduled.
void spreadPrefetches(Block &Tree, Kernel &K, const BlockShape &Shape);

} // namespace unwarp
