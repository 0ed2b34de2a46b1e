// The CPU overlaps the work on successive vectors only while that on each is short. A chain of math
// functions, each of which needs the one before, would leave it waiting.
#pragma once

#include "Analysis/BlockShape.h"
#include "IR/Kernel.h"

namespace unwarp {

/// Gives each link of such a chain a lane loop of its own. The tree must be scheduled.
void splitChains(Block &Tree, Kernel &K, const BlockShape &Shape);

} // namespace unwarp
