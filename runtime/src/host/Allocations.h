// The table of memory that kernels may use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace unwarp {

struct Context;

enum class MemoryKind : unsigned char {
  Device,
  Managed,
  Pinned,
  Registered,      ///< The program's own, after cudaHostRegister
  Pooled,          ///< From cudaMallocAsync
  Graph,           ///< From a graph's allocation node
  Mapped,          ///< From cuMemMap, another process or OpenGL
  Variable,        ///< `__device__` or `__constant__`
  ManagedVariable, ///< `__managed__`
};

struct Allocation {
  char *Base = nullptr;
  size_t Size = 0;
  MemoryKind Kind = MemoryKind::Device;
  /// As given to the call that made it.
  unsigned Flags = 0;
  /// Null for variables.
  Context *Owner = nullptr;
  /// For pooled memory, the kind that its pool stands in for.
  MemoryKind PoolKind = MemoryKind::Device;
  /// The table gives each another. Variables have 0.
  uint64_t Id = 0;
  /// CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, which every copy here satisfies.
  bool SynchronizesCopies = false;

  bool isHost() const {
    return Kind == MemoryKind::Pinned || Kind == MemoryKind::Registered ||
           PoolKind == MemoryKind::Pinned;
  }
  bool isManaged() const {
    return Kind == MemoryKind::Managed || Kind == MemoryKind::ManagedVariable ||
           PoolKind == MemoryKind::Managed;
  }
  /// How many bytes lie between `Address` and the end.
  size_t bytesFrom(const void *Address) const {
    return Base + Size - static_cast<const char *>(Address);
  }
};

/// The live allocation or device variable that holds the byte at `Address`.
std::optional<Allocation> findAllocation(const void *Address);

/// Fails only for registered memory, if it overlaps what is in the table. Memory of our own
/// replaces the ranges that the program freed while they were registered.
bool addAllocation(const Allocation &Added);
/// Removes the allocation that starts at `Base`, if it is of that kind.
std::optional<Allocation> removeAllocation(const void *Base, MemoryKind Kind);
void setSynchronizesCopies(const void *Base, bool Value);
std::vector<Allocation> allocationsOf(const Context &Owner);

} // namespace unwarp
