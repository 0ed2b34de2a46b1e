// How Thrust reaches device memory, and when it has to wait for it.
#ifndef UNWARP_THRUST_MEMORY_H
#define UNWARP_THRUST_MEMORY_H

#include <stdlib.h>
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/detail/swap.h>
#include <thrust/iterator/iterator_traits.h>
#include <thrust/system/cuda/detail/execution_policy.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system/detail/bad_alloc.h>
#include <thrust/system/system_error.h>
#include <unwarp/parallel/loop.h>

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

using unwarp::parallel::WorkScope;

inline void throw_on_error(cudaError_t Error, const char *What) {
  if (Error == cudaSuccess)
    return;
  cudaGetLastError();
  throw thrust::system::system_error(Error, thrust::cuda_category(), What);
}

// Thrust's calls return when they are done, so each waits for its turn and then runs on its caller.
inline void awaitStream(cudaStream_t Stream) {
  // The empty task makes the stream wait for the default stream, as real work would.
  throw_on_error(unwarp::enqueue(Stream, [] {}), "cannot use the stream");
  throw_on_error(cudaStreamSynchronize(Stream), "earlier work on the device failed");
}

// The device's side has the empty form, so that kernels which use a device_ptr stay optimized.
template <class Derived> void awaitTurn([[maybe_unused]] execution_policy<Derived> &Policy) {
#ifndef __UNWARP_PARSE__
  if (!::unwarp::insideDeviceCode())
    awaitStream(unwarp::parallel::resolve(get_stream(thrust::detail::derived_cast(Policy))));
#endif
}

template <class Derived, class Pointer>
typename thrust::iterator_value<Pointer>::type get_value(execution_policy<Derived> &Policy,
                                                         Pointer From) {
  awaitTurn(Policy);
  return *thrust::raw_pointer_cast(From);
}

template <class Derived, class Target, class Source>
void assign_value(execution_policy<Derived> &Policy, Target To, Source From) {
  awaitTurn(Policy);
  *thrust::raw_pointer_cast(To) = *thrust::raw_pointer_cast(From);
}

template <class Derived, class First, class Second>
void iter_swap(execution_policy<Derived> &Policy, First A, Second B) {
  awaitTurn(Policy);
  using thrust::swap;
  swap(*thrust::raw_pointer_cast(A), *thrust::raw_pointer_cast(B));
}

inline void *allocated(cudaError_t Error, void *const &Memory) {
  if (Error == cudaSuccess)
    return Memory;
  cudaGetLastError();
  throw thrust::system::detail::bad_alloc(thrust::cuda_category().message(Error));
}

template <class Derived> void *malloc(execution_policy<Derived> &, size_t Bytes) {
  void *Memory = nullptr;
  return ::unwarp::insideDeviceCode() ? ::malloc(Bytes)
                                      : allocated(cudaMalloc(&Memory, Bytes), Memory);
}

template <class Derived, class Pointer> void free(execution_policy<Derived> &, Pointer Memory) {
  if (::unwarp::insideDeviceCode())
    ::free(thrust::raw_pointer_cast(Memory));
  else
    cudaFree(thrust::raw_pointer_cast(Memory));
}

} // namespace cuda_cub
THRUST_NAMESPACE_END

#endif
