// The C form of a barrier whose arrival and wait are separate steps.
#ifndef UNWARP_CUDA_AWBARRIER_PRIMITIVES_H
#define UNWARP_CUDA_AWBARRIER_PRIMITIVES_H

#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#if defined(__cplusplus) && defined(__CUDACC__)
#include <unwarp/threads/mbarrier.h>

#define UNWARP_STATE reinterpret_cast<unwarp::mbarrier::State *>(Barrier)
constexpr uint32_t __mbarrier_maximum_count() { return (1u << 14) - 1; }
UNWARP_INLINE void __mbarrier_init(__mbarrier_t *Barrier, uint32_t Count) {
  unwarp::mbarrier::initialize(UNWARP_STATE, Count);
}
UNWARP_INLINE void __mbarrier_inval(__mbarrier_t *Barrier) { __mbarrier_init(Barrier, 0); }
UNWARP_INLINE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *Barrier) {
  return unwarp::mbarrier::arrive(UNWARP_STATE, 1);
}
UNWARP_INLINE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *Barrier) {
  return unwarp::mbarrier::arriveAndDrop(UNWARP_STATE, 1);
}
UNWARP_INLINE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t Token) {
  return unwarp::mbarrier::pendingCount(Token);
}
UNWARP_INLINE bool __mbarrier_test_wait(__mbarrier_t *Barrier, __mbarrier_token_t Token) {
  return unwarp::mbarrier::isPast(UNWARP_STATE, Token);
}
UNWARP_INLINE bool __mbarrier_test_wait_parity(__mbarrier_t *Barrier, bool Parity) {
  return unwarp::mbarrier::isPastParity(UNWARP_STATE, Parity);
}
#undef UNWARP_STATE

namespace unwarp::mbarrier {
template <class Test> UNWARP_INLINE bool passesWithin(uint32_t Nanoseconds, Test Passes) {
  for (const unsigned long long Start = nanosecondClock(); nanosecondClock() - Start < Nanoseconds;)
    if (Passes())
      return true;
  return Passes();
}
} // namespace unwarp::mbarrier

UNWARP_INLINE bool __mbarrier_try_wait(__mbarrier_t *Barrier, __mbarrier_token_t Token,
                                       uint32_t Nanoseconds) {
  return unwarp::mbarrier::passesWithin(Nanoseconds,
                                        [&] { return __mbarrier_test_wait(Barrier, Token); });
}
UNWARP_INLINE bool __mbarrier_try_wait_parity(__mbarrier_t *Barrier, bool Parity,
                                              uint32_t Nanoseconds) {
  return unwarp::mbarrier::passesWithin(
      Nanoseconds, [&] { return __mbarrier_test_wait_parity(Barrier, Parity); });
}
#endif

#endif
