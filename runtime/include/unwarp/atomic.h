// Atomic read-modify-write on arithmetic types. The lowering knows these by name, and drops the
// lock where the address is in shared memory.
#ifndef UNWARP_ATOMIC_H
#define UNWARP_ATOMIC_H

#include <unwarp/attributes.h>

namespace unwarp {

enum class AtomicOp { Add, Min, Max, And, Or, Xor, Exchange, Increment, Decrement };

// The value that Op leaves in memory.
template <AtomicOp Op, class T> UNWARP_INLINE T combine(T Old, T Value) {
  if constexpr (Op == AtomicOp::Add)
    return Old + Value;
  else if constexpr (Op == AtomicOp::Min)
    return Value < Old ? Value : Old;
  else if constexpr (Op == AtomicOp::Max)
    return Value > Old ? Value : Old;
  else if constexpr (Op == AtomicOp::And)
    return Old & Value;
  else if constexpr (Op == AtomicOp::Or)
    return Old | Value;
  else if constexpr (Op == AtomicOp::Xor)
    return Old ^ Value;
  else if constexpr (Op == AtomicOp::Exchange)
    return Value;
  else if constexpr (Op == AtomicOp::Increment)
    return Old >= Value ? 0 : Old + 1;
  else
    return Old == 0 || Old > Value ? Value : Old - 1;
}

namespace primitive {

// Both return the old value. One that would leave memory as it is only reads it, and takes no lock.
template <class T> UNWARP_INLINE T compareAndSwap(T *Address, T Expected, T Value) {
  T Old;
  __atomic_load(Address, &Old, __ATOMIC_SEQ_CST);
  if (__builtin_memcmp(&Old, &Expected, sizeof(T)) != 0 ||
      __builtin_memcmp(&Old, &Value, sizeof(T)) == 0)
    return Old;
  __atomic_compare_exchange(Address, &Expected, &Value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return Expected;
}

template <AtomicOp Op, class T> UNWARP_INLINE T atomic(T *Address, T Value) {
  if constexpr (Op == AtomicOp::Add && T(0.5) == T(0)) {
    return __atomic_fetch_add(Address, Value, __ATOMIC_SEQ_CST);
  } else {
    T Old, New;
    __atomic_load(Address, &Old, __ATOMIC_SEQ_CST);
    do
      New = combine<Op>(Old, Value);
    while (
        __builtin_memcmp(&Old, &New, sizeof(T)) != 0 &&
        !__atomic_compare_exchange(Address, &Old, &New, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    return Old;
  }
}

} // namespace primitive
} // namespace unwarp

#endif
