#include "Solitude.h"
#include "support/PerThread.h"
#include "target/Processor.h"

#include <unwarp/math.h>
#include <unwarp/sums.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

namespace unwarp {
namespace {

constexpr uint32_t EndOfChain = UINT32_MAX;

/// The queued additions to one address, linked in order.
struct Chain {
  uint32_t First, Last;
};

struct SumTable {
  std::unique_ptr<PendingSums> Sums = std::make_unique_for_overwrite<PendingSums>();
  bool IsCleared = false;
  std::vector<PendingSum *> Claimed;

  /// Null unless every atomic of the running grid goes through the queues.
  FindMemory Find = nullptr;
  /// The allocations that the queues have led to.
  std::vector<ByteRange> Seen;

  std::vector<Chain> Chains;
  std::vector<uint32_t> Next;
  /// By an address's hash, the last chain that was started there. It may be of an earlier queue.
  std::array<uint32_t, PendingSums::Count> Newest{};
};

/// An address whose hash is taken from it gets a second chain, which comes after its first.
template <class T> void linkChains(T *const *Addresses, size_t Count, SumTable &Table) {
  Table.Chains.clear();
  Table.Next.assign(Count, EndOfChain);
  for (uint32_t Link = 0; Link < Count; ++Link) {
    uint32_t &Newest =
        Table.Newest[PendingSum::hash(uintptr_t(Addresses[Link]), sizeof(T)) % PendingSums::Count];
    if (Newest < Table.Chains.size() && Addresses[Table.Chains[Newest].First] == Addresses[Link]) {
      Table.Next[std::exchange(Table.Chains[Newest].Last, Link)] = Link;
    } else {
      Newest = static_cast<uint32_t>(Table.Chains.size());
      Table.Chains.push_back({Link, Link});
    }
  }
}

/// One locked instruction for each address. Each waits for memory with nothing else in flight, so
/// its line is fetched ahead.
template <class T>
void addLocked(T *const *Addresses, const T *Values, size_t Count, SumTable &Table) {
  constexpr size_t Ahead = 16;
  linkChains(Addresses, Count, Table);
  for (size_t I = 0; I < Table.Chains.size(); ++I) {
    if (I + Ahead < Table.Chains.size())
      processor::prefetchToWrite(
          reinterpret_cast<char *>(Addresses[Table.Chains[I + Ahead].First]));
    const uint32_t First = Table.Chains[I].First;
    const auto ForEachTerm = [&](auto Add) {
      for (uint32_t Link = First; Link != EndOfChain; Link = Table.Next[Link])
        Add(Values[Link]);
    };
    if constexpr (std::is_floating_point_v<T>) {
      addAtomically(Addresses[First], ForEachTerm);
    } else {
      T Total = 0;
      ForEachTerm([&](T Term) { Total += Term; });
      primitive::atomic<AtomicOp::Add>(Addresses[First], Total);
    }
  }
}

/// Empty unless the address is in a private allocation.
ByteRange privateAround(const void *Address, SumTable &Table) {
  auto Known =
      std::ranges::find_if(Table.Seen, [&](const ByteRange &Each) { return Each.holds(Address); });
  const ByteRange Found = Known == Table.Seen.end() ? Table.Find(Address) : *Known;
  if (Known == Table.Seen.end() && Found.Size != 0)
    Table.Seen.push_back(Found);
  return Found.IsPrivate ? Found : ByteRange();
}

/// Has the CPU add as a GPU's global memory does, which flushes floats and not doubles.
class AdderMode {
public:
  explicit AdderMode(bool Flushes) { math::setProcessorFlushing(Flushes); }
  AdderMode(const AdderMode &) = delete;
  AdderMode &operator=(const AdderMode &) = delete;
  ~AdderMode() { math::setProcessorFlushing(Flushed); }

private:
  volatile float Tiny = 0x1p-140F;
  bool Flushed = Tiny * 2 == 0;
};

/// Does those in private allocations, and moves the others to the front. Returns how many those
/// are.
template <class T> size_t addPrivate(SumQueue<T> &Queue, size_t Count, SumTable &Table) {
  const UpdateLock Lock;
  const AdderMode Mode(std::is_same_v<T, float>);
  size_t Left = 0;
  for (size_t Next = 0; Next < Count;) {
    const ByteRange Around = privateAround(Queue.Addresses[Next], Table);
    const size_t First = Next;
    if (!Around.holds(Queue.Addresses[Next])) {
      Queue.Addresses[Left] = Queue.Addresses[Next];
      Queue.Values[Left++] = Queue.Values[Next++];
    } else if (Lock.isExclusive()) {
#pragma GCC unroll 8
      for (; Next < Count; ++Next) {
        if (!Around.holds(Queue.Addresses[Next]))
          break;
        *Queue.Addresses[Next] += Queue.Values[Next];
      }
    } else {
      while (Next < Count && Around.holds(Queue.Addresses[Next]))
        ++Next;
      addLocked(Queue.Addresses + First, Queue.Values + First, Next - First, Table);
    }
  }
  return Left;
}

template <class T> void queueTotal(const PendingSum &Slot) {
  constexpr uintptr_t AddressBits = (uintptr_t{1} << PendingSum::TypeShift) - 1;
  T Total;
  std::memcpy(&Total, Slot.Total, sizeof Total);
  lanes::addToQueue(reinterpret_cast<T *>(Slot.Key & AddressBits), Total);
}

void evict(const PendingSum &Slot) {
  switch (static_cast<SumType>(Slot.Key >> PendingSum::TypeShift)) {
  case SumType::Int32:
    return queueTotal<unsigned>(Slot);
  case SumType::Int64:
    return queueTotal<unsigned long>(Slot);
  case SumType::Float:
    return queueTotal<float>(Slot);
  default:
    return queueTotal<double>(Slot);
  }
}

template <class T> void apply(SumQueue<T> &Queue) {
  size_t Count = std::exchange(Queue.Count, 0);
  if (Count == 0)
    return;
  SumTable &Table = perThread<SumTable>();
  if (Table.Find)
    Count = addPrivate(Queue, Count, Table);
  addLocked(Queue.Addresses, Queue.Values, Count, Table);
}

} // namespace

constinit __thread PendingSums *workerSums = nullptr;

void startSums(FindMemory Find) {
  SumTable &Table = perThread<SumTable>();
  workerSums = Table.Sums.get();
  if (!std::exchange(Table.IsCleared, true))
    std::ranges::fill(workerSums->Slots, PendingSum());
  for (PendingSum *Slot : Table.Claimed)
    Slot->Key = 0;
  Table.Claimed.clear();
  Table.Find = Find;
  Table.Seen.clear();
  workerSums->Words.Count = workerSums->Longs.Count = workerSums->Floats.Count =
      workerSums->Doubles.Count = 0;
}

void applyQueues() {
  apply(workerSums->Words);
  apply(workerSums->Longs);
  apply(workerSums->Floats);
  apply(workerSums->Doubles);
}

void settleSums() {
  for (const PendingSum *Slot : perThread<SumTable>().Claimed)
    evict(*Slot);
  applyQueues();
}

void claimSum(PendingSum &Slot, uintptr_t Key) {
  if (Slot.Key == 0)
    perThread<SumTable>().Claimed.push_back(&Slot);
  else
    evict(Slot);
  // Only the negative zero leaves every number as it is.
  const auto Type = static_cast<SumType>(Key >> PendingSum::TypeShift);
  const uint64_t Zero = Type == SumType::Float    ? uint64_t{1} << 31
                        : Type == SumType::Double ? uint64_t{1} << 63
                                                  : 0;
  Slot.Key = Key;
  std::memcpy(Slot.Total, &Zero, sizeof Zero);
}

} // namespace unwarp
