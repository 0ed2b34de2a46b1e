// Shuffles, votes, matches and reductions. The forms without a mask, which old programs use, act on
// the lanes that are active.
#ifndef UNWARP_THREADS_WARP_H
#define UNWARP_THREADS_WARP_H

#include <unwarp/atomic.h>
#include <unwarp/threads/collectives.h>

UNWARP_INLINE void __syncwarp(unsigned Mask = unwarp::warp::AllLanes) {
  unwarp::primitive::warpSync(Mask);
}
UNWARP_INLINE unsigned __activemask() { return unwarp::primitive::activeMask(); }

UNWARP_INLINE unsigned __ballot_sync(unsigned Mask, int Predicate) {
  return unwarp::primitive::ballot(Mask, Predicate != 0);
}
UNWARP_INLINE int __any_sync(unsigned Mask, int Predicate) {
  return __ballot_sync(Mask, Predicate) != 0;
}
UNWARP_INLINE int __all_sync(unsigned Mask, int Predicate) {
  return __ballot_sync(Mask, !Predicate) == 0;
}
UNWARP_INLINE int __uni_sync(unsigned Mask, int Predicate) {
  int Any = __any_sync(Mask, Predicate);
  return __all_sync(Mask, Predicate) == Any;
}

UNWARP_OVERRIDABLE unsigned __ballot(int Predicate) {
  return __ballot_sync(__activemask(), Predicate);
}
UNWARP_OVERRIDABLE int __any(int Predicate) { return __any_sync(__activemask(), Predicate); }
UNWARP_OVERRIDABLE int __all(int Predicate) { return __all_sync(__activemask(), Predicate); }

#define UNWARP_SHUFFLE(T, name, Operand, source)                                                   \
  UNWARP_OVERRIDABLE T name##_sync(unsigned Mask, T Value, Operand Lanes, int Width = 32) {        \
    return unwarp::warp::shuffle(Mask, Value,                                                      \
                                 unwarp::warp::source(unsigned(Lanes), unsigned(Width)));          \
  }                                                                                                \
  UNWARP_OVERRIDABLE T name(T Value, Operand Lanes, int Width = 32) {                              \
    return name##_sync(__activemask(), Value, Lanes, Width);                                       \
  }

#define UNWARP_EXCHANGES(T)                                                                        \
  UNWARP_SHUFFLE(T, __shfl, int, laneAt)                                                           \
  UNWARP_SHUFFLE(T, __shfl_up, unsigned, laneBelow)                                                \
  UNWARP_SHUFFLE(T, __shfl_down, unsigned, laneAbove)                                              \
  UNWARP_SHUFFLE(T, __shfl_xor, int, laneAcross)                                                   \
  UNWARP_OVERRIDABLE unsigned __match_any_sync(unsigned Mask, T Value) {                           \
    return unwarp::primitive::match(Mask, unwarp::warp::bitsOf(Value));                            \
  }                                                                                                \
  UNWARP_OVERRIDABLE unsigned __match_all_sync(unsigned Mask, T Value, int *Same) {                \
    unsigned Lanes = unwarp::warp::matchAll(Mask, Value);                                          \
    *Same = Lanes != 0;                                                                            \
    return Lanes;                                                                                  \
  }

UNWARP_EXCHANGES(int)
UNWARP_EXCHANGES(unsigned)
UNWARP_EXCHANGES(long)
UNWARP_EXCHANGES(unsigned long)
UNWARP_EXCHANGES(long long)
UNWARP_EXCHANGES(unsigned long long)
UNWARP_EXCHANGES(float)
UNWARP_EXCHANGES(double)
#undef UNWARP_EXCHANGES
#undef UNWARP_SHUFFLE

namespace unwarp {
namespace warp {

template <AtomicOp Op> struct Combining {
  template <class T> UNWARP_INLINE T operator()(T A, T B) const { return combine<Op>(A, B); }
};

// Mask may name lanes that have exited.
template <AtomicOp Op, class T> UNWARP_INLINE T reduce(unsigned Mask, T Value) {
  Combining<Op> Combine;
  unsigned Members = primitive::ballot(Mask, true);
  if (Members == AllLanes)
    return reduceSegment<32>(AllLanes, Value, Combine);
  return reduceLanes(Members, Value, Combine);
}

} // namespace warp
} // namespace unwarp

#define UNWARP_REDUCE(T, name, Op)                                                                 \
  UNWARP_OVERRIDABLE T name(unsigned Mask, T Value) {                                              \
    return unwarp::warp::reduce<unwarp::AtomicOp::Op>(Mask, Value);                                \
  }

UNWARP_REDUCE(int, __reduce_add_sync, Add)
UNWARP_REDUCE(int, __reduce_min_sync, Min)
UNWARP_REDUCE(int, __reduce_max_sync, Max)
UNWARP_REDUCE(unsigned, __reduce_add_sync, Add)
UNWARP_REDUCE(unsigned, __reduce_min_sync, Min)
UNWARP_REDUCE(unsigned, __reduce_max_sync, Max)
UNWARP_REDUCE(unsigned, __reduce_and_sync, And)
UNWARP_REDUCE(unsigned, __reduce_or_sync, Or)
UNWARP_REDUCE(unsigned, __reduce_xor_sync, Xor)
#undef UNWARP_REDUCE

#endif
