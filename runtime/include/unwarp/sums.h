// Atomic additions that a worker collects, to apply them when its blocks are done. Integers are
// summed by address. Floats round, so they are queued in order, unless fast math was asked for.
#ifndef UNWARP_SUMS_H
#define UNWARP_SUMS_H

#include <unwarp/atomic.h>
#include <unwarp/blocks.h>

namespace unwarp {

enum class SumType : uintptr_t { Int32 = 1, Int64, Float, Double };

struct PendingSum {
  static constexpr unsigned TypeShift = 60;
  // The address, with its SumType in the top bits; 0 if the slot is free.
  uintptr_t Key;
  alignas(8) char Total[8];

  template <class T> static UNWARP_INLINE uintptr_t keyOf(T *Address) {
    constexpr SumType Type = T(0.5) == T(0) ? (sizeof(T) == 4 ? SumType::Int32 : SumType::Int64)
                                            : (sizeof(T) == 4 ? SumType::Float : SumType::Double);
    return reinterpret_cast<uintptr_t>(Address) | static_cast<uintptr_t>(Type) << TypeShift;
  }

  // Neighbours keep apart, and so, mostly, do arrays that are aligned alike.
  static UNWARP_INLINE uintptr_t hash(uintptr_t Place, size_t Size) {
    return Place / Size + (Place >> 20) * 2531;
  }
};

template <class T> struct SumQueue {
  // A vector may go beyond it.
  static constexpr size_t Full = 1 << 15, Room = Full + 16;
  size_t Count;
  alignas(64) T *Addresses[Room];
  T Values[Room];
};

struct PendingSums {
  static constexpr unsigned Count = 1 << 14, MaxWatched = 16;
  // The ranges that the running block goes on to access: the start and the end of each.
  long Watched[2 * MaxWatched];
  size_t WatchedBounds = 0;
  // Addresses at which no access of up to 8 bytes meets those.
  ByteRange Unwatched;
  alignas(64) PendingSum Slots[Count];
  SumQueue<unsigned> Words;
  SumQueue<unsigned long> Longs;
  SumQueue<float> Floats;
  SumQueue<double> Doubles;

  // Integers of either sign share one.
  template <class T> UNWARP_INLINE auto &queueOf() {
    if constexpr (T(0.5) == T(0) && sizeof(T) == 4)
      return Words;
    else if constexpr (T(0.5) == T(0))
      return Longs;
    else if constexpr (sizeof(T) == 4)
      return Floats;
    else
      return Doubles;
  }
};

// The calling thread's, once it has started.
extern __thread PendingSums *workerSums __attribute__((tls_model("initial-exec")));
// With `Find`, workers take turns at plain additions, so the kernel must make no other atomics.
void startSums(FindMemory Find);
// Applies all that is pending, once the blocks are done.
void settleSums();
// Adds what the slot holds to memory, and starts it at zero for `Key`.
void claimSum(PendingSum &Slot, uintptr_t Key);
// Leaves the queues empty.
void applyQueues();

namespace lanes {

template <RunBlocks Run, bool OnlySums>
void withSums(const Grid &Launch, uint64_t First, uint64_t Last) {
  startSums(OnlySums ? Launch.Find : nullptr);
  Run(Launch, First, Last);
  settleSums();
}

template <class... Longs> UNWARP_INLINE void watch(Longs... Bounds) {
  size_t Count = 0;
  ((workerSums->Watched[Count++] = Bounds), ...);
  workerSums->WatchedBounds = Count;
  workerSums->Unwatched.Size = 0;
}

// Otherwise the addition is to be made at once.
template <class T> UNWARP_INLINE bool mayWait(T *Address) {
  const PendingSums &Sums = *workerSums;
  const auto Place = reinterpret_cast<long>(Address);
  for (size_t I = 0; I < Sums.WatchedBounds; I += 2)
    if (__builtin_expect(Place < Sums.Watched[I + 1] && Place + long{sizeof(T)} > Sums.Watched[I],
                         0))
      return false;
  return true;
}

template <class T> UNWARP_INLINE void addToSum(T *Address, T Value) {
  const uintptr_t Key = PendingSum::keyOf(Address);
  PendingSum &Slot =
      workerSums->Slots[PendingSum::hash(reinterpret_cast<uintptr_t>(Address), sizeof(T)) %
                        PendingSums::Count];
  if (__builtin_expect(Slot.Key != Key, 0))
    claimSum(Slot, Key);
  *reinterpret_cast<T *>(Slot.Total) += Value;
}

template <class T> UNWARP_INLINE void addToQueue(T *Address, T Value, bool AtOnce = false) {
  auto &Queue = workerSums->queueOf<T>();
  Queue.Addresses[Queue.Count] = (decltype(+Queue.Values))Address;
  Queue.Values[Queue.Count] = Value;
  if (__builtin_expect(++Queue.Count >= Queue.Full || AtOnce, 0))
    applyQueues();
}

template <class T> UNWARP_INLINE void addWhenSafe(T *Address, T Value) {
  addToQueue(Address, Value, !mayWait(Address));
}

} // namespace lanes
} // namespace unwarp

#endif
