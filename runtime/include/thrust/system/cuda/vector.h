// Vectors in device and managed memory.
#ifndef UNWARP_THRUST_SYSTEM_CUDA_VECTOR_H
#define UNWARP_THRUST_SYSTEM_CUDA_VECTOR_H

#include <thrust/detail/vector_base.h>
#include <thrust/system/cuda/memory.h>

THRUST_NAMESPACE_BEGIN
namespace system::cuda {

template <class T, class Allocator = allocator<T>>
using vector = thrust::detail::vector_base<T, Allocator>;
template <class T, class Allocator = universal_allocator<T>>
using universal_vector = thrust::detail::vector_base<T, Allocator>;

} // namespace system::cuda
THRUST_NAMESPACE_END

#endif
