// nvcc's __nv_atomic functions. Every order and scope gets the strongest.
#ifndef UNWARP_THREADS_SCOPED_ATOMICS_H
#define UNWARP_THREADS_SCOPED_ATOMICS_H

#include <unwarp/primitives.h>
#include <unwarp/threads/atomics.h>

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace unwarp::scoped {

template <class T> struct Unqualified {
  using Type = T;
};
template <class T> struct Unqualified<const T> : Unqualified<T> {};
template <class T> struct Unqualified<volatile T> : Unqualified<T> {};
template <class T> struct Unqualified<const volatile T> : Unqualified<T> {};
template <class T> using Plain = typename Unqualified<T>::Type;

template <class T> UNWARP_INLINE auto bitsAt(T *Address) {
  static_assert(sizeof(T) <= 8, "larger atomics need compute capability 9.0");
  if constexpr (sizeof(T) == 8)
    return (unsigned long long *)Address;
  else if constexpr (sizeof(T) == 4)
    return (unsigned *)Address;
  else if constexpr (sizeof(T) == 2)
    return (unsigned short *)Address;
  else
    return (unsigned char *)Address;
}

template <class Operation> UNWARP_INLINE auto inOrder(int Order, Operation Apply) {
  if (Order >= __NV_ATOMIC_RELEASE)
    primitive::fence();
  const auto Result = Apply();
  if (Order != __NV_ATOMIC_RELAXED && Order != __NV_ATOMIC_RELEASE)
    primitive::fence();
  return Result;
}

} // namespace unwarp::scoped

#define UNWARP_ORDER int Order, int /*Scope*/ = __NV_THREAD_SCOPE_SYSTEM
#define UNWARP_FETCH(name, Op, operand)                                                            \
  template <class T>                                                                               \
  UNWARP_INLINE unwarp::scoped::Plain<T> __nv_atomic_fetch_##name(                                 \
      T *Address, unwarp::scoped::Plain<T> Value, UNWARP_ORDER) {                                  \
    using Plain = decltype(Value);                                                                 \
    return unwarp::scoped::inOrder(Order, [&] {                                                    \
      return unwarp::update<unwarp::AtomicOp::Op>(const_cast<Plain *>(Address), Plain(operand));   \
    });                                                                                            \
  }                                                                                                \
  template <class T>                                                                               \
  UNWARP_INLINE void __nv_atomic_##name(T *Address, unwarp::scoped::Plain<T> Value,                \
                                        UNWARP_ORDER) {                                            \
    __nv_atomic_fetch_##name(Address, Value, Order);                                               \
  }
UNWARP_FETCH(add, Add, Value)
UNWARP_FETCH(sub, Add, -Value)
UNWARP_FETCH(and, And, Value)
UNWARP_FETCH(or, Or, Value)
UNWARP_FETCH(xor, Xor, Value)
UNWARP_FETCH(min, Min, Value)
UNWARP_FETCH(max, Max, Value)
#undef UNWARP_FETCH

template <class T>
UNWARP_INLINE void __nv_atomic_load(T *Address, unwarp::scoped::Plain<T> *Result, UNWARP_ORDER) {
  using namespace unwarp::scoped;
  *bitsAt(Result) =
      inOrder(Order, [&] { return unwarp::update<unwarp::AtomicOp::Or>(bitsAt(Address), {}); });
}

template <class T>
UNWARP_INLINE void __nv_atomic_exchange(T *Address, const unwarp::scoped::Plain<T> *Value,
                                        unwarp::scoped::Plain<T> *Old, UNWARP_ORDER) {
  using namespace unwarp::scoped;
  *bitsAt(Old) = inOrder(Order, [&] {
    return unwarp::update<unwarp::AtomicOp::Exchange>(bitsAt(Address), *bitsAt(Value));
  });
}

template <class T>
UNWARP_INLINE void __nv_atomic_store(T *Address, const unwarp::scoped::Plain<T> *Value,
                                     UNWARP_ORDER) {
  using namespace unwarp::scoped;
  inOrder(Order, [&] {
    return unwarp::update<unwarp::AtomicOp::Exchange>(bitsAt(Address), *bitsAt(Value));
  });
}

template <class T>
UNWARP_INLINE bool __nv_atomic_compare_exchange(T *Address, unwarp::scoped::Plain<T> *Expected,
                                                const unwarp::scoped::Plain<T> *Value,
                                                bool /*Weak*/, int IfEqual, UNWARP_ORDER) {
  using namespace unwarp::scoped;
  const auto Wanted = *bitsAt(Expected);
  const auto Seen = inOrder(Order == __NV_ATOMIC_RELAXED ? IfEqual : __NV_ATOMIC_SEQ_CST, [&] {
    return unwarp::updateIfEqual(bitsAt(Address), Wanted, *bitsAt(Value));
  });
  if (Seen != Wanted)
    *bitsAt(Expected) = Seen;
  return Seen == Wanted;
}

template <class T>
UNWARP_INLINE unwarp::scoped::Plain<T> __nv_atomic_load_n(T *Address, UNWARP_ORDER) {
  unwarp::scoped::Plain<T> Result;
  __nv_atomic_load(Address, &Result, Order);
  return Result;
}
template <class T>
UNWARP_INLINE void __nv_atomic_store_n(T *Address, unwarp::scoped::Plain<T> Value, UNWARP_ORDER) {
  __nv_atomic_store(Address, &Value, Order);
}
template <class T>
UNWARP_INLINE unwarp::scoped::Plain<T>
__nv_atomic_exchange_n(T *Address, unwarp::scoped::Plain<T> Value, UNWARP_ORDER) {
  __nv_atomic_exchange(Address, &Value, &Value, Order);
  return Value;
}
template <class T>
UNWARP_INLINE bool __nv_atomic_compare_exchange_n(T *Address, unwarp::scoped::Plain<T> *Expected,
                                                  unwarp::scoped::Plain<T> Value, bool Weak,
                                                  int IfEqual, UNWARP_ORDER) {
  return __nv_atomic_compare_exchange(Address, Expected, &Value, Weak, IfEqual, Order);
}

UNWARP_INLINE void __nv_atomic_thread_fence(UNWARP_ORDER) {
  if (Order != __NV_ATOMIC_RELAXED)
    unwarp::primitive::fence();
}
#undef UNWARP_ORDER

#endif
