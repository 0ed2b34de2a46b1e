// thrust::cuda::par, and its forms with a stream or an allocator.
#ifndef UNWARP_THRUST_SYSTEM_CUDA_EXECUTION_POLICY_H
#define UNWARP_THRUST_SYSTEM_CUDA_EXECUTION_POLICY_H

#include <thrust/detail/allocator_aware_execution_policy.h>
#include <thrust/system/cuda/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

template <class Derived> class execute_on_stream_base : public execution_policy<Derived> {
public:
  constexpr execute_on_stream_base(cudaStream_t Handle = nullptr) : Stream(Handle) {}

  Derived on(cudaStream_t Handle) const {
    Derived Result = thrust::detail::derived_cast(*this);
    static_cast<execute_on_stream_base &>(Result).Stream = Handle;
    return Result;
  }

  friend cudaStream_t get_stream(execute_on_stream_base &Policy) { return Policy.Stream; }

private:
  cudaStream_t Stream;
};

struct execute_on_stream : execute_on_stream_base<execute_on_stream> {
  using execute_on_stream_base::execute_on_stream_base;
};

struct par_t : execution_policy<par_t>,
               thrust::detail::allocator_aware_execution_policy<execute_on_stream_base> {
  constexpr par_t() {}
  execute_on_stream on(cudaStream_t Stream) const { return Stream; }
};

inline constexpr par_t par, par_nosync;

} // namespace cuda_cub

namespace system::cuda {
using cuda_cub::par;
using cuda_cub::par_nosync;
namespace detail {
using cuda_cub::par_t;
} // namespace detail
} // namespace system::cuda
THRUST_NAMESPACE_END

#endif
