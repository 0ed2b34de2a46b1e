// Prefix scans over tiles and coalesced groups.
#ifndef UNWARP_COOPERATIVE_GROUPS_SCAN_H
#define UNWARP_COOPERATIVE_GROUPS_SCAN_H

#include <cooperative_groups.h>

#if defined(__cplusplus) && defined(__CUDACC__)
#include <unwarp/threads/operators.h>

namespace cooperative_groups::__v1 {

template <class Group, class T, class Op = plus<T>>
UNWARP_INLINE T inclusive_scan(const Group &Members, T Value, Op &&Combine = Op()) {
  return Members.scan(Value, Combine);
}

template <class Group, class T, class Op = plus<T>>
UNWARP_INLINE T exclusive_scan(const Group &Members, T Value, Op &&Combine = Op()) {
  T Below = Members.fromRankBelow(Members.scan(Value, Combine));
  return Members.thread_rank() == 0 ? T() : Below;
}

namespace details {

// Adds the last thread's Scanned to Target, and gives all threads what was there before.
template <class Group, class Atomic, class T, class Op>
UNWARP_INLINE T reserve(const Group &Members, Atomic &Target, T Scanned, Op &Combine) {
  unsigned Last = Members.num_threads() - 1;
  if (Members.thread_rank() == Last)
    Scanned = updateAtomic(Target, Scanned, Combine, 0);
  return Members.shfl(Scanned, Last);
}

} // namespace details

template <class Group, class Atomic, class T, class Op = plus<T>>
UNWARP_INLINE T inclusive_scan_update(const Group &Members, Atomic &&Target, T Value,
                                      Op &&Combine = Op()) {
  T Scanned = Members.scan(Value, Combine);
  return Combine(details::reserve(Members, Target, Scanned, Combine), Scanned);
}

template <class Group, class Atomic, class T, class Op = plus<T>>
UNWARP_INLINE T exclusive_scan_update(const Group &Members, Atomic &&Target, T Value,
                                      Op &&Combine = Op()) {
  T Scanned = Members.scan(Value, Combine);
  T Old = details::reserve(Members, Target, Scanned, Combine);
  T Below = Members.fromRankBelow(Scanned);
  return Members.thread_rank() == 0 ? Old : T(Combine(Old, Below));
}

} // namespace cooperative_groups::__v1
#endif

#endif
