// Memory for the runtime's own records of allocations. The search for leaks skips it, so that only
// the program's pointers count.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <new>

namespace unwarp {

/// Precedes such memory.
struct UnscannedHeader {
  static constexpr uint64_t Mark = 0x9d5c'17e2'a4b8'63f1;
  /// The second depends on the first, so that a stray copy of the mark hides nothing.
  uint64_t Size, Seal;

  bool isValid() const { return Seal == (Size ^ Mark) && Size < Mark / 2; }
};

/// Zeros, or null.
inline void *allocateUnscanned(size_t Size) {
  auto *Header = static_cast<UnscannedHeader *>(std::calloc(1, sizeof(UnscannedHeader) + Size));
  if (!Header)
    return nullptr;
  *Header = {Size, Size ^ UnscannedHeader::Mark};
  return Header + 1;
}

inline void freeUnscanned(void *Memory) {
  constexpr size_t LargestRecord = 1024;
  if (!Memory)
    return;
  UnscannedHeader *Header = static_cast<UnscannedHeader *>(Memory) - 1;
  explicit_bzero(Header, sizeof *Header + (Header->Size <= LargestRecord ? Header->Size : 0));
  std::free(Header);
}

template <class T> struct UnscannedAllocator {
  using value_type = T;

  UnscannedAllocator() = default;
  template <class Other> UnscannedAllocator(const UnscannedAllocator<Other> &) {}
  bool operator==(const UnscannedAllocator &) const = default;

  T *allocate(size_t Count) {
    if (void *Memory = allocateUnscanned(Count * sizeof(T)))
      return static_cast<T *>(Memory);
    throw std::bad_alloc();
  }
  void deallocate(T *Memory, size_t) { freeUnscanned(Memory); }
};

template <class Key, class Value>
using UnscannedMap =
    std::map<Key, Value, std::less<Key>, UnscannedAllocator<std::pair<const Key, Value>>>;

} // namespace unwarp
