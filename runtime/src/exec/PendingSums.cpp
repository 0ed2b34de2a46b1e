#include "support/PerThread.h"

#include <unwarp/atomic.h>
#include <unwarp/sums.h>

#include <cstring>
#include <memory>
#include <vector>

namespace unwarp {
namespace {

struct SumTable {
  std::unique_ptr<PendingSums> Sums = std::make_unique<PendingSums>();
  std::vector<PendingSum *> Claimed;
  /// Totals that have lost their slots.
  std::vector<PendingSum> Evicted;
};

constexpr uintptr_t AddressBits = (uintptr_t{1} << PendingSum::TypeShift) - 1;

template <class T> void addTotal(const PendingSum &Slot) {
  T Total;
  std::memcpy(&Total, Slot.Total, sizeof Total);
  primitive::atomic<AtomicOp::Add>(reinterpret_cast<T *>(Slot.Key & AddressBits), Total);
}

void settle(const PendingSum &Slot) {
  switch (static_cast<SumType>(Slot.Key >> PendingSum::TypeShift)) {
  case SumType::Int32:
    return addTotal<uint32_t>(Slot);
  case SumType::Int64:
    return addTotal<uint64_t>(Slot);
  case SumType::Float:
    return addTotal<float>(Slot);
  default:
    return addTotal<double>(Slot);
  }
}

/// A locked addition waits for memory with nothing else in flight, so all are fetched first.
#ifdef __x86_64__
__attribute__((target("prfchw")))
#endif
void settleAll(std::vector<PendingSum> &Sums) {
  for (const PendingSum &Sum : Sums)
    __builtin_prefetch(reinterpret_cast<void *>(Sum.Key & AddressBits), 1);
  for (const PendingSum &Sum : Sums)
    settle(Sum);
  Sums.clear();
}

void evict(const PendingSum &Slot, SumTable &Table) {
  constexpr size_t Batch = 128;
  Table.Evicted.push_back(Slot);
  if (Table.Evicted.size() == Batch)
    settleAll(Table.Evicted);
}

} // namespace

constinit __thread PendingSums *workerSums = nullptr;

void startSums() {
  SumTable &Table = perThread<SumTable>();
  for (PendingSum *Slot : Table.Claimed)
    Slot->Key = 0;
  Table.Claimed.clear();
  Table.Evicted.clear();
  workerSums = Table.Sums.get();
}

void finishSums() {
  SumTable &Table = perThread<SumTable>();
  for (const PendingSum *Slot : Table.Claimed)
    evict(*Slot, Table);
  settleAll(Table.Evicted);
}

void claimSum(PendingSum &Slot, uintptr_t Key) {
  SumTable &Table = perThread<SumTable>();
  if (Slot.Key == 0)
    Table.Claimed.push_back(&Slot);
  else
    evict(Slot, Table);
  // Only the negative zero leaves every number as it is.
  const auto Type = static_cast<SumType>(Key >> PendingSum::TypeShift);
  const uint64_t Zero = Type == SumType::Float    ? uint64_t{1} << 31
                        : Type == SumType::Double ? uint64_t{1} << 63
                                                  : 0;
  Slot.Key = Key;
  std::memcpy(Slot.Total, &Zero, sizeof Zero);
}

} // namespace unwarp
