// Which allocations a kernel can index, as far as its arguments show.
#pragma once

#include "IR/Kernel.h"

namespace unwarp {

/// A pointer among the bytes of an argument.
struct IndexedPointer {
  unsigned ArgumentIndex;
  int64_t Offset;
  /// The size of the smallest element that an index may count.
  uint64_t SmallestElement;
};

/// Nothing if an index may lead into other memory that could be large.
std::optional<std::vector<IndexedPointer>> findIndexedPointers(const Block &Tree, const Kernel &K);

} // namespace unwarp
