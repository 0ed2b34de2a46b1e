// The memory that --check keeps track of: the host's allocations until they are really released,
// the device's own heap and static variables, and whatever has been freed.
#pragma once

#include <unwarp/check.h>

#include <cstdint>
#include <optional>

namespace unwarp::check {

struct HeapBlock {
  enum class Source : unsigned char { Host, Malloc, New, Static };

  const char *Start;
  size_t Size;
  Source From;
  bool IsFreed = false;
  /// Where device code allocated it, or once it is freed, freed it. Null for the host.
  Site At{};
  /// Tells it from a later block at the same address.
  unsigned long long Serial = 0;
};

/// For the host's API, once a checked kernel is registered.
void noteAllocation(const char *Start, size_t Size);
/// Marks what lies in the range as freed, and calls `Release` some time later.
void releaseLater(char *Start, size_t Size, void (*Release)(char *, size_t));

/// The block that holds `Address`, or else one that ends or starts within `Reach` bytes of it.
std::optional<HeapBlock> findHeapBlock(const void *Address, size_t Reach = 0);

} // namespace unwarp::check
