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

// Whether device code that is running here would find the address in global memory.
bool isInGlobalMemory(const void *Address) noexcept;

UNWARP_INLINE bool isSubnormal(float Value) {
  return (__builtin_bit_cast(unsigned, Value) & 0x7fffffff) - 1 < 0x7fffff;
}
UNWARP_INLINE bool isSubnormal(double) { return false; }

template <class T> UNWARP_INLINE T flushSubnormal(T Value) {
  return isSubnormal(Value) ? __builtin_copysignf(0, float(Value)) : Value;
}

// Keeps the host compiler from fusing the product that made an operand with the atomic's addition.
template <class T> UNWARP_INLINE T rounded(T Operand) {
#ifndef __UNWARP_PARSE__
  if constexpr (T(0.5) != T(0))
    __asm__("" : "+r"(Operand));
#endif
  return Operand;
}

// No generic lambda, since C++11 files get here through cuda_fp16.h.
template <class T> struct OneTerm {
  T Term;
  template <class Adder> UNWARP_INLINE void operator()(Adder Add) const { Add(rounded(Term)); }
};

// Makes the additions that ForEachTerm passes to its argument as one atomic, and returns the old
// value. The adder of a GPU's global memory flushes subnormal floats, and that of shared memory
// does not.
template <class T, class Terms> UNWARP_INLINE T addAtomically(T *Address, Terms ForEachTerm) {
  T Old, New;
  __atomic_load(Address, &Old, __ATOMIC_SEQ_CST);
  do {
    bool AnySubnormal = isSubnormal(New = Old);
    ForEachTerm([&](T Term) {
      New += Term;
      AnySubnormal |= int(isSubnormal(Term)) | int(isSubnormal(New));
    });
    if (__builtin_expect(AnySubnormal, 0) && isInGlobalMemory(Address)) {
      New = flushSubnormal(Old);
      ForEachTerm([&](T Term) { New = flushSubnormal(New + flushSubnormal(Term)); });
    }
  } while (
      __builtin_memcmp(&Old, &New, sizeof(T)) != 0 &&
      !__atomic_compare_exchange(Address, &Old, &New, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  return Old;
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
  } else if constexpr (Op == AtomicOp::Add && __is_same(T, float)) {
    return addAtomically(Address, OneTerm<T>{Value});
  } else {
    T Old, New;
    __atomic_load(Address, &Old, __ATOMIC_SEQ_CST);
    do
      New = combine<Op>(Old, rounded(Value));
    while (
        __builtin_memcmp(&Old, &New, sizeof(T)) != 0 &&
        !__atomic_compare_exchange(Address, &Old, &New, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    return Old;
  }
}

} // namespace primitive
} // namespace unwarp

#endif
