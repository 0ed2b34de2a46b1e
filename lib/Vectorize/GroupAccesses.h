#pragma once

#include "Analysis/BlockShape.h"
#include "Analysis/Uniformity.h"
#include "IR/Kernel.h"

namespace unwarp {

/// In the vector loops of a scheduled tree, puts the loads or stores that would each be a gather or
/// a scatter, but that lie side by side, into a Group. The result is like that of widenIndices.
uint64_t groupAccesses(Block &Tree, Uniformity &Levels, Kernel &K, const BlockShape &Shape);

} // namespace unwarp
