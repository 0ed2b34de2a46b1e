// The memory that --check keeps track of: the host's allocations until they are really released,
// the device's own heap and static variables, and whatever has been freed.
#pragma once

#include "check/CallStacks.h"

#include <cstdint>
#include <optional>

namespace unwarp::check {

struct HeapBlock {
  enum class Source : unsigned char {
    Host,
    Malloc,
    New,
    Static,
    Scratch, ///< A library's own, outside any kernel
  };

  const char *Start;
  size_t Size;
  Source From;
  bool IsFreed = false;
  /// Where device code allocated it, or once it is freed, freed it. Null for the host.
  Site At{};
  /// The same for the host.
  const CallStack *Stack = nullptr;
};

/// For the host's API.
void trackAllocation(const char *Start, size_t Size, const CallStack *From);

/// The block that holds `Address`, or else one that ends or starts within `Reach` bytes of it.
std::optional<HeapBlock> findHeapBlock(const void *Address, size_t Reach = 0);

} // namespace unwarp::check
