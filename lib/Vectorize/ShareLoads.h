// In a tiled product, every row of threads takes the same records apart.
#pragma once

#include "Analysis/Uniformity.h"
#include "IR/Kernel.h"

namespace unwarp {

/// Moves the groups of loads that are the same in each row to a lane loop ahead of the loop over
/// rows. The tree must be scheduled, and its accesses grouped.
void shareLoads(Block &Tree, const Uniformity &Levels, Kernel &K);

} // namespace unwarp
