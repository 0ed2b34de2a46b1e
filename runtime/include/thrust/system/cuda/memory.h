// Allocators of device and managed memory.
#ifndef UNWARP_THRUST_SYSTEM_CUDA_MEMORY_H
#define UNWARP_THRUST_SYSTEM_CUDA_MEMORY_H

#include <thrust/memory.h>
#include <thrust/mr/allocator.h>
#include <thrust/system/cuda/memory_resource.h>

THRUST_NAMESPACE_BEGIN
namespace system::cuda {

template <class T> using allocator = mr::stateless_resource_allocator<T, memory_resource>;
template <class T>
using universal_allocator = mr::stateless_resource_allocator<T, universal_memory_resource>;

template <class T = void> pointer<T> malloc(size_t Count) {
  tag System;
  return pointer<T>(static_cast<T *>(cuda_cub::malloc(
      System, Count * sizeof(typename std::conditional<std::is_void<T>::value, char, T>::type))));
}

inline void free(pointer<void> Memory) {
  tag System;
  cuda_cub::free(System, Memory);
}

} // namespace system::cuda
THRUST_NAMESPACE_END

#endif
