// The stock operators of cooperative groups' reductions and scans.
#ifndef UNWARP_THREADS_OPERATORS_H
#define UNWARP_THREADS_OPERATORS_H

#include <unwarp/attributes.h>

namespace cooperative_groups::__v1 {

// `less` and `greater` give a value, not a truth. `update` applies the same to a cuda::atomic.
#define UNWARP_OPERATOR(name, result, fetch)                                                       \
  template <class T> struct name {                                                                 \
    UNWARP_INLINE T operator()(T A, T B) const { return result; }                                  \
    template <class Atomic> static UNWARP_INLINE T update(Atomic &Target, T Value) {               \
      return Target.fetch(Value);                                                                  \
    }                                                                                              \
  };

UNWARP_OPERATOR(plus, A + B, fetch_add)
UNWARP_OPERATOR(less, B < A ? B : A, fetch_min)
UNWARP_OPERATOR(greater, A < B ? B : A, fetch_max)
UNWARP_OPERATOR(bit_and, A &B, fetch_and)
UNWARP_OPERATOR(bit_or, A | B, fetch_or)
UNWARP_OPERATOR(bit_xor, A ^ B, fetch_xor)
#undef UNWARP_OPERATOR

namespace details {

// Both return the old value. The last argument prefers the first, for stock operators.
template <class Atomic, class T, class Op>
UNWARP_INLINE auto updateAtomic(Atomic &Target, T Value, Op &, int)
    -> decltype(Op::update(Target, Value)) {
  return Op::update(Target, Value);
}

template <class Atomic, class T, class Op>
UNWARP_INLINE T updateAtomic(Atomic &Target, T Value, Op &Combine, long) {
  T Old = Target.load();
  while (!Target.compare_exchange_weak(Old, Combine(Old, Value))) {
  }
  return Old;
}

} // namespace details
} // namespace cooperative_groups::__v1

#endif
