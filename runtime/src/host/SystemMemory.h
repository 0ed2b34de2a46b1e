// How much memory the machine, or the container, can give this process.
#pragma once

#include <cstddef>

namespace unwarp {

struct MemoryInfo {
  size_t Free, Total;
};

/// Asks the system anew at each call.
MemoryInfo systemMemory();

} // namespace unwarp
