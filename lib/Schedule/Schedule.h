#pragma once

#include "Analysis/BlockShape.h"
#include "Analysis/Uniformity.h"
#include "IR/Kernel.h"

namespace unwarp {

/// Turns the program of one thread into the program of a block: control flow outside, under masks
/// or lane bounds, and RowLoop and LaneLoop inside. Returns the level of every register.
Uniformity schedule(Block &Tree, Kernel &K, const BlockShape &Shape);

} // namespace unwarp
