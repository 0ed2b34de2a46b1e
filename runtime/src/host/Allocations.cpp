#include "host/Allocations.h"

#include "check/Hooks.h"
#include "exec/Registry.h"
#include "support/ProcessWide.h"
#include "support/Unscanned.h"

#include <unwarp/blocks.h>

#include <mutex>

namespace unwarp {

struct AllocationTable {
  std::mutex Mutex;
  UnscannedMap<const char *, Allocation> ByBase;
  uint64_t LastId = 0;

  /// The last allocation that starts at or before `Address`.
  const Allocation *before(const char *Address) const {
    auto Next = ByBase.upper_bound(Address);
    return Next == ByBase.begin() ? nullptr : &std::prev(Next)->second;
  }
};

std::optional<Allocation> findAllocation(const void *Address) {
  const auto *Byte = static_cast<const char *>(Address);
  {
    AllocationTable &Table = processWide<AllocationTable>();
    std::lock_guard Lock(Table.Mutex);
    if (const Allocation *Found = Table.before(Byte); Found && Byte < Found->Base + Found->Size)
      return *Found;
  }
  std::optional<Variable> Found = findVariable(Address);
  if (!Found)
    return std::nullopt;
  return Allocation{static_cast<char *>(Found->Address), Found->Size,
                    Found->Space == VariableSpace::Managed ? MemoryKind::ManagedVariable
                                                           : MemoryKind::Variable};
}

size_t sizeOfAllocation(const void *Address) {
  if (!Address)
    return 0;
  // Programs map ranges side by side, and use them as one.
  const std::optional<Allocation> Found = findAllocation(Address);
  return Found && Found->Kind != MemoryKind::Mapped && Found->Kind != MemoryKind::Registered
             ? Found->Size
             : SIZE_MAX;
}

bool liesFarBelowMemory(const void *Address, size_t Distance) {
  constexpr uintptr_t MaxReach = uintptr_t{64} << 32;
  if (!Address || findAllocation(Address))
    return false;
  const auto *Byte = static_cast<const char *>(Address);
  AllocationTable &Table = processWide<AllocationTable>();
  std::lock_guard Lock(Table.Mutex);
  const Allocation *Last = Table.before(Byte + MaxReach);
  return Last && Last->Base + Last->Size > Byte + Distance;
}

bool addAllocation(const Allocation &Added) {
  AllocationTable &Table = processWide<AllocationTable>();
  std::unique_lock Lock(Table.Mutex);
  while (const Allocation *Other = Table.before(Added.Base + Added.Size - 1)) {
    if (Other->Base + Other->Size <= Added.Base)
      break;
    if (Added.Kind == MemoryKind::Registered)
      return false;
    Table.ByBase.extract(Other->Base);
  }
  Table.ByBase.emplace(Added.Base, Added).first->second.Id = ++Table.LastId;
  Lock.unlock();
  if (check::isOn())
    check::noteAllocation(Added);
  return true;
}

std::optional<Allocation> removeAllocation(const void *Base, MemoryKind Kind) {
  AllocationTable &Table = processWide<AllocationTable>();
  std::unique_lock Lock(Table.Mutex);
  auto Found = Table.ByBase.find(static_cast<const char *>(Base));
  if (Found == Table.ByBase.end() || Found->second.Kind != Kind)
    return std::nullopt;
  const Allocation Removed = Table.ByBase.extract(Found).mapped();
  Lock.unlock();
  if (check::isOn())
    check::noteRemoval(Removed);
  return Removed;
}

void setSynchronizesCopies(const void *Base, bool Value) {
  AllocationTable &Table = processWide<AllocationTable>();
  std::lock_guard Lock(Table.Mutex);
  if (auto Found = Table.ByBase.find(static_cast<const char *>(Base)); Found != Table.ByBase.end())
    Found->second.SynchronizesCopies = Value;
}

std::vector<Allocation> allocationsOf(const Context &Owner) {
  AllocationTable &Table = processWide<AllocationTable>();
  std::lock_guard Lock(Table.Mutex);
  std::vector<Allocation> Owned;
  for (const auto &[Base, Known] : Table.ByBase)
    if (Known.Owner == &Owner)
      Owned.push_back(Known);
  return Owned;
}

} // namespace unwarp
