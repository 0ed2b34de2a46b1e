// The class over cuda_awbarrier_primitives.h.
#ifndef UNWARP_CUDA_AWBARRIER_H
#define UNWARP_CUDA_AWBARRIER_H

#include <cuda_awbarrier_primitives.h>

#if defined(__cplusplus) && defined(__CUDACC__)
namespace nvcuda::experimental {

class awbarrier {
public:
  struct arrival_token {
    __mbarrier_token_t Token;
    uint32_t pending_count() const { return __mbarrier_token_pending_count(Token); }
  };

  awbarrier() = default;
  awbarrier(const awbarrier &) = delete;
  awbarrier &operator=(const awbarrier &) = delete;

  static constexpr uint32_t max() { return __mbarrier_maximum_count(); }
  arrival_token arrive() { return {__mbarrier_arrive(&State)}; }
  arrival_token arrive_and_drop() { return {__mbarrier_arrive_and_drop(&State)}; }
  void wait(arrival_token Arrival) {
    while (!__mbarrier_test_wait(&State, Arrival.Token)) {
    }
  }
  void arrive_and_wait() { wait(arrive()); }
  bool try_wait(arrival_token Arrival, uint32_t Nanoseconds) {
    return __mbarrier_try_wait(&State, Arrival.Token, Nanoseconds);
  }
  bool try_wait_parity(bool Parity, uint32_t Nanoseconds) {
    return __mbarrier_try_wait_parity(&State, Parity, Nanoseconds);
  }
  // A cycle takes a nanosecond.
  bool timed_wait(arrival_token Arrival, uint32_t Cycles) { return try_wait(Arrival, Cycles); }
  bool timed_wait_parity(bool Parity, uint32_t Cycles) { return try_wait_parity(Parity, Cycles); }

  // Not CUDA's.
  __mbarrier_t State;
};

inline void init(awbarrier *Barrier, uint32_t Count) { __mbarrier_init(&Barrier->State, Count); }
inline void inval(awbarrier *Barrier) { __mbarrier_inval(&Barrier->State); }

} // namespace nvcuda::experimental
#endif

#endif
