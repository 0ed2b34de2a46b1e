// Frees allocations of any kind.
#pragma once

#include "host/Context.h"

namespace unwarp {

/// The context must be idle.
void freeMemoryOf(const Context &Owner);

} // namespace unwarp
