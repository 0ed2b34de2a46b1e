// Calls that cannot be inlined, and so rule out lane loops.
#pragma once

#include "IR/Kernel.h"

namespace unwarp {

/// A call through a pointer, a recursive one, or the address of a function, that constants have not
/// resolved.
std::optional<Remark> findIndirection(const Block &Tree, const Kernel &Owner);

} // namespace unwarp
