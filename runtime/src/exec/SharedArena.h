// The shared memory of one resident block.
#pragma once

#include "support/Mapping.h"

#include <unwarp/launch.h>

#include <span>
#include <vector>

namespace unwarp {

class SharedArena {
public:
  struct Placed {
    /// Null for the dynamic array, which comes first.
    const SharedVariable *Variable;
    char *Address;
    size_t Size;
  };

  static constexpr size_t Capacity = size_t{1} << 20;

  SharedArena() = default;
  SharedArena(const SharedArena &) = delete;
  SharedArena &operator=(const SharedArena &) = delete;
  ~SharedArena();

  /// Starts a new layout. With `Spaced`, an index that is out of bounds lands in no variable.
  void reset(size_t DynamicSize, bool Spaced);

  /// Variables get their places on first use. Null if the arena is full.
  void *find(const SharedVariable *Variable) {
    for (const Placed &Each : Layout)
      if (Each.Variable == Variable)
        return Each.Address;
    return Variable ? place(Variable, Variable->Size, Variable->Alignment) : nullptr;
  }

  std::span<const Placed> layout() const { return Layout; }
  char *data() const { return Memory.data(); }
  bool contains(const void *Address) const {
    return uintptr_t(Address) - uintptr_t(Memory.data()) < Memory.size();
  }

private:
  void *place(const SharedVariable *Variable, size_t Size, size_t Alignment);

  Mapping Memory;
  std::vector<Placed> Layout;
  size_t Used = 0, Gap = 0;
};

} // namespace unwarp
