// Where lane loops keep what is too large for the stack.
#pragma once

#include "support/Mapping.h"

#include <cstdint>

namespace unwarp {

class WorkerMemory {
public:
  /// See workerMemory.
  void *reserve(size_t Size);
  bool contains(const void *Address) const {
    return uintptr_t(Address) - uintptr_t(Memory.data()) < Memory.size();
  }

private:
  Mapping Memory;
  size_t Largest = 0;
};

} // namespace unwarp
