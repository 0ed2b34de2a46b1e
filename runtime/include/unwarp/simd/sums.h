// Queues a vector of atomic additions: see unwarp/sums.h.
#ifndef UNWARP_SIMD_SUMS_H
#define UNWARP_SIMD_SUMS_H

#include <unwarp/simd/memory.h>
#include <unwarp/sums.h>

namespace unwarp::simd {
namespace {

template <class T> UNWARP_SIMD_CALLED void addInOrderByLane(Ulongs Addresses, Vector<T> Values, unsigned Bits) {
  for (const int Place : SetBits{Bits})
    lanes::addWhenSafe(get<T *>(&Addresses, Place), get<T>(&Values, Place));
}

template <class T> UNWARP_SIMD void addInOrder(Ulongs Addresses, Vector<T> Values, Mask Active = mask(true)) {
  PendingSums &Sums = *workerSums;
  const Longs Places = longs(Addresses);
  Mask Queued = Active;
  for (size_t I = 0; I < Sums.WatchedBounds; I += 2)
    Queued = Queued & !(less(Places, longs(Sums.Watched[I + 1])) & greater(Places, longs(Sums.Watched[I] - long{sizeof(T)})));
  if (bits(Queued) != AllBits)
    return addInOrderByLane<T>(Addresses, Values, bits(Active));
  SumQueue<T> &Queue = Sums.queueOf<T>();
  const size_t Count = Queue.Count;
  store(Queue.Addresses + Count, Addresses);
  store(Queue.Values + Count, Values);
  if ((Queue.Count = Count + Width) >= Queue.Full)
    applyQueues();
}

} // namespace
} // namespace unwarp::simd

#endif
