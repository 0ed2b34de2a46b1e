// Pointers that carry the device's tag.
#ifndef UNWARP_THRUST_SYSTEM_CUDA_POINTER_H
#define UNWARP_THRUST_SYSTEM_CUDA_POINTER_H

#include <thrust/detail/pointer.h>
#include <thrust/detail/reference.h>
#include <thrust/system/cuda/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system::cuda {

template <class T> using reference = tagged_reference<T, tag>;
template <class T> using pointer = thrust::pointer<T, tag, reference<T>>;
template <class T>
using universal_pointer = thrust::pointer<T, tag, typename std::add_lvalue_reference<T>::type>;

} // namespace system::cuda
THRUST_NAMESPACE_END

#endif
