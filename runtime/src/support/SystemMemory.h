// What memory the machine, or the container, can give this process.
#pragma once

#include <cstddef>

namespace unwarp {

struct MemoryInfo {
  size_t Free, Total;
};

inline constexpr size_t HugePage = 2 << 20;

/// Has the whole huge pages within the range backed as such, where they have not been touched yet.
void preferHugePages(void *Start, size_t Size);

/// Asks the system anew at each call.
MemoryInfo systemMemory();

} // namespace unwarp
