// Queues a vector of atomic additions: see unwarp/sums.h.
#ifndef UNWARP_SIMD_SUMS_H
#define UNWARP_SIMD_SUMS_H

#include <unwarp/simd/memory.h>
#include <unwarp/sums.h>

namespace unwarp::simd {
namespace {

template <class T> UNWARP_SIMD void queueAll(Ulongs Addresses, Vector<T> Values) {
  SumQueue<T> &Queue = workerSums->queueOf<T>();
  const size_t Count = Queue.Count;
  store(Queue.Addresses + Count, Addresses);
  store(Queue.Values + Count, Values);
  if ((Queue.Count = Count + Width) >= Queue.Full)
    applyQueues();
}

// Finds the unwatched range around the first address, for this vector and those that follow.
template <class T>
UNWARP_SIMD_CALLED void addWithCare(Ulongs Addresses, Vector<T> Values, unsigned Bits) {
  PendingSums &Sums = *workerSums;
  if (Bits == AllBits) {
    const long First = get<long>((const Longs *)&Addresses, 0);
    long Low = 0, High = __LONG_MAX__;
    for (size_t I = 0; I < Sums.WatchedBounds; I += 2)
      if (Sums.Watched[I + 1] <= First)
        Low = Sums.Watched[I + 1] > Low ? Sums.Watched[I + 1] : Low;
      else
        High = Sums.Watched[I] < High ? Sums.Watched[I] : High;
    Sums.Unwatched = {uintptr_t(Low), High < Low + 8 ? 0 : size_t(High - Low - 7)};
    if (!any(greaterEqual(Addresses - Sums.Unwatched.First, ulongs(Sums.Unwatched.Size))))
      return queueAll<T>(Addresses, Values);
  }
  for (const int Place : SetBits{Bits})
    lanes::addWhenSafe(get<T *>(&Addresses, Place), get<T>(&Values, Place));
}

template <class T>
UNWARP_SIMD void addInOrder(Ulongs Addresses, Vector<T> Values, Mask Active = mask(true)) {
  const ByteRange &Unwatched = workerSums->Unwatched;
  if (bits(Active & less(Addresses - Unwatched.First, ulongs(Unwatched.Size))) == AllBits)
    queueAll<T>(Addresses, Values);
  else
    addWithCare<T>(Addresses, Values, bits(Active));
}

} // namespace
} // namespace unwarp::simd

#endif
