#pragma once

#include "IR/Kernel.h"

namespace unwarp {

/// Replaces Scope and Exit by If statements. What follows an exit moves into the other arm of its
/// branch where it can; elsewhere a flag, named by `Flags[Label]`, skips it and ends the loops.
void removeExits(Block &Tree, llvm::ArrayRef<const Variable *> Flags, Kernel &Owner);

} // namespace unwarp
