#include "support/PerThread.h"
#include "target/Processor.h"

#include <unwarp/atomic.h>
#include <unwarp/sums.h>

#include <array>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

namespace unwarp {
namespace {

struct SumTable {
  std::unique_ptr<PendingSums> Sums = std::make_unique<PendingSums>();
  std::vector<PendingSum *> Claimed;
  /// Totals that have lost their slots.
  std::vector<PendingSum> Evicted;

  /// The queued additions to one address, linked in order.
  struct Chain {
    uint16_t First, Last;
  };
  static constexpr uint16_t End = UINT16_MAX;
  std::vector<Chain> Chains;
  std::array<uint16_t, PendingSums::Count> Next{};
  /// By an address's hash, the last chain that was started there. It may be of an earlier queue.
  std::array<uint16_t, PendingSums::Count> Newest{};
};

constexpr uintptr_t AddressBits = (uintptr_t{1} << PendingSum::TypeShift) - 1;

template <class T> T *addressOf(const PendingSum &Slot) {
  return reinterpret_cast<T *>(Slot.Key & AddressBits);
}

SumType typeOf(const PendingSum &Slot) {
  return static_cast<SumType>(Slot.Key >> PendingSum::TypeShift);
}

template <class T> T totalOf(const PendingSum &Slot) {
  T Total;
  std::memcpy(&Total, Slot.Total, sizeof Total);
  return Total;
}

template <class T> void addTotal(const PendingSum &Slot) {
  primitive::atomic<AtomicOp::Add>(addressOf<T>(Slot), totalOf<T>(Slot));
}

template <class T> void addChain(uint16_t First, const SumTable &Table) {
  const PendingSum *Queue = Table.Sums->Queue;
  addAtomically(addressOf<T>(Queue[First]), [&](auto Add) {
    for (uint16_t Link = First; Link != SumTable::End; Link = Table.Next[Link])
      Add(totalOf<T>(Queue[Link]));
  });
}

/// An address whose hash is taken from it gets a second chain, which comes after its first.
void linkQueue(size_t Count, SumTable &Table) {
  const PendingSum *Queue = Table.Sums->Queue;
  Table.Chains.clear();
  for (uint16_t Link = 0; Link < Count; ++Link) {
    const uintptr_t Key = Queue[Link].Key;
    uint16_t &Newest =
        Table.Newest[PendingSum::hash(Key & AddressBits, sizeof(float)) % PendingSums::Count];
    Table.Next[Link] = SumTable::End;
    if (Newest < Table.Chains.size() && Queue[Table.Chains[Newest].First].Key == Key) {
      Table.Next[std::exchange(Table.Chains[Newest].Last, Link)] = Link;
    } else {
      Newest = static_cast<uint16_t>(Table.Chains.size());
      Table.Chains.push_back({Link, Link});
    }
  }
}

void settle(const PendingSum &Slot) {
  switch (typeOf(Slot)) {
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

/// A locked addition waits for memory with nothing else in flight, so its line is fetched ahead.
void prefetch(const PendingSum &Sum) { processor::prefetchToWrite(addressOf<char>(Sum)); }

void settleAll(std::vector<PendingSum> &Sums) {
  for (const PendingSum &Sum : Sums)
    prefetch(Sum);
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
  workerSums->Queued = 0;
}

void applyQueue() {
  constexpr size_t Ahead = 16;
  if (workerSums->Queued == 0)
    return;
  SumTable &Table = perThread<SumTable>();
  const PendingSum *Queue = workerSums->Queue;
  linkQueue(std::exchange(workerSums->Queued, 0), Table);
  for (size_t I = 0; I < Table.Chains.size(); ++I) {
    if (I + Ahead < Table.Chains.size())
      prefetch(Queue[Table.Chains[I + Ahead].First]);
    const uint16_t First = Table.Chains[I].First;
    typeOf(Queue[First]) == SumType::Float ? addChain<float>(First, Table)
                                           : addChain<double>(First, Table);
  }
}

void settleSums() {
  applyQueue();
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
