// Programs that lock-step loops would get wrong, because their threads must run independently.
// Convergence.h has those that depend on the block's shape.
#pragma once

#include "IR/Kernel.h"

namespace unwarp {

/// A call through a pointer, a recursive one, or the address of a function, that constants have not
/// resolved.
std::optional<Remark> findIndirection(const Block &Tree, const Kernel &Owner);

} // namespace unwarp
