// Orders the statements of several threads so that each load's uses are together.
#pragma once

#include "IR/Stmt.h"

namespace unwarp {

/// Keeps the order within each sequence. No sequence may depend on another.
Block mergeByLoads(std::vector<Block> Sequences);

} // namespace unwarp
