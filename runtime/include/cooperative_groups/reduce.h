// Reductions over tiles and coalesced groups.
#ifndef UNWARP_COOPERATIVE_GROUPS_REDUCE_H
#define UNWARP_COOPERATIVE_GROUPS_REDUCE_H

#include <cooperative_groups.h>

#if defined(__cplusplus) && defined(__CUDACC__)
#include <unwarp/threads/operators.h>

namespace cooperative_groups::__v1 {

template <class Group, class T, class Op>
UNWARP_INLINE T reduce(const Group &Members, T Value, Op &&Combine) {
  return Members.reduce(Value, Combine);
}

template <class Group, class Atomic, class T, class Op>
UNWARP_INLINE void reduce_update_async(const Group &Members, Atomic &&Target, T Value,
                                       Op &&Combine) {
  T Total = Members.reduce(Value, Combine);
  if (Members.thread_rank() == 0)
    details::updateAtomic(Target, Total, Combine, 0);
}

template <class Group, class Atomic, class T, class Op>
UNWARP_INLINE auto reduce_store_async(const Group &Members, Atomic &&Target, T Value, Op &&Combine)
    -> decltype(Target.store(Value)) {
  T Total = Members.reduce(Value, Combine);
  if (Members.thread_rank() == 0)
    Target.store(Total);
}

template <class Group, class Stored, class T, class Op>
UNWARP_INLINE void reduce_store_async(const Group &Members, Stored *Target, T Value, Op &&Combine) {
  T Total = Members.reduce(Value, Combine);
  if (Members.thread_rank() == 0)
    *Target = Total;
}

} // namespace cooperative_groups::__v1
#endif

#endif
