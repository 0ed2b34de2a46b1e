// CUDA's atomic functions. One address space serves the block, the device and the system alike.
#ifndef UNWARP_THREADS_ATOMICS_H
#define UNWARP_THREADS_ATOMICS_H

#include <unwarp/atomic.h>
#include <unwarp/launch.h>
#include <vector_types.h>

namespace unwarp {

// An atomic that changes nothing may be polling, so a fiber lets the others run.
template <class T>
UNWARP_FALLBACK_ONLY UNWARP_INLINE void afterAtomic(const T *Address, T Old, bool Changed) {
  if (!Changed) {
    uint64_t Seen = 0;
    __builtin_memcpy(&Seen, &Old, sizeof Old);
    polled(Address, sizeof Old, Seen);
  }
}

template <AtomicOp Op, class T> UNWARP_INLINE T update(T *Address, T Value) {
  T Old = primitive::atomic<Op>(Address, Value);
  afterAtomic(Address, Old, combine<Op>(Old, Value) != Old);
  return Old;
}

template <class T> UNWARP_INLINE T updateIfEqual(T *Address, T Expected, T Value) {
  T Old = primitive::compareAndSwap(Address, Expected, Value);
  afterAtomic(Address, Old, Old == Expected && Old != Value);
  return Old;
}

} // namespace unwarp

#define UNWARP_UPDATE(name, T, Op, sign)                                                           \
  UNWARP_OVERRIDABLE T name(T *Address, T Value) {                                                 \
    return unwarp::update<unwarp::AtomicOp::Op>(Address, sign Value);                              \
  }

#define UNWARP_SWAP(name, T)                                                                       \
  UNWARP_OVERRIDABLE T name(T *Address, T Expected, T Value) {                                     \
    return unwarp::updateIfEqual(Address, Expected, Value);                                        \
  }

#define UNWARP_ORDER_AND_BITS(scope, T)                                                            \
  UNWARP_UPDATE(atomicMin##scope, T, Min, )                                                        \
  UNWARP_UPDATE(atomicMax##scope, T, Max, )                                                        \
  UNWARP_UPDATE(atomicAnd##scope, T, And, )                                                        \
  UNWARP_UPDATE(atomicOr##scope, T, Or, )                                                          \
  UNWARP_UPDATE(atomicXor##scope, T, Xor, )

#define UNWARP_INTEGER_ATOMICS(scope, T)                                                           \
  UNWARP_ORDER_AND_BITS(scope, T)                                                                  \
  UNWARP_UPDATE(atomicAdd##scope, T, Add, )                                                        \
  UNWARP_UPDATE(atomicExch##scope, T, Exchange, )                                                  \
  UNWARP_SWAP(atomicCAS##scope, T)

// The vector forms are atomic in each component.
#define UNWARP_ATOMICS(scope)                                                                      \
  UNWARP_INTEGER_ATOMICS(scope, int)                                                               \
  UNWARP_INTEGER_ATOMICS(scope, unsigned)                                                          \
  UNWARP_INTEGER_ATOMICS(scope, unsigned long long)                                                \
  UNWARP_ORDER_AND_BITS(scope, long long)                                                          \
  UNWARP_UPDATE(atomicSub##scope, int, Add, -)                                                     \
  UNWARP_UPDATE(atomicSub##scope, unsigned, Add, -)                                                \
  UNWARP_UPDATE(atomicInc##scope, unsigned, Increment, )                                           \
  UNWARP_UPDATE(atomicDec##scope, unsigned, Decrement, )                                           \
  UNWARP_UPDATE(atomicExch##scope, float, Exchange, )                                              \
  UNWARP_UPDATE(atomicAdd##scope, float, Add, )                                                    \
  UNWARP_UPDATE(atomicAdd##scope, double, Add, )                                                   \
  UNWARP_SWAP(atomicCAS##scope, unsigned short)                                                    \
  UNWARP_OVERRIDABLE float2 atomicAdd##scope(float2 *Address, float2 Value) {                      \
    return {atomicAdd(&Address->x, Value.x), atomicAdd(&Address->y, Value.y)};                     \
  }                                                                                                \
  UNWARP_OVERRIDABLE float4 atomicAdd##scope(float4 *Address, float4 Value) {                      \
    return {atomicAdd(&Address->x, Value.x), atomicAdd(&Address->y, Value.y),                      \
            atomicAdd(&Address->z, Value.z), atomicAdd(&Address->w, Value.w)};                     \
  }

UNWARP_ATOMICS()
UNWARP_ATOMICS(_block)
UNWARP_ATOMICS(_system)
#undef UNWARP_ATOMICS
#undef UNWARP_INTEGER_ATOMICS
#undef UNWARP_ORDER_AND_BITS
#undef UNWARP_SWAP
#undef UNWARP_UPDATE

#endif
