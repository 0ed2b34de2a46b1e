// The allocator of pinned memory that Thrust had until CUDA 12.
#pragma once

#include <new>
#include <thrust/system/cuda/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system::cuda::experimental {

template <class T> struct pinned_allocator {
  using value_type = T;

  pinned_allocator() = default;
  template <class U> pinned_allocator(const pinned_allocator<U> &) {}

  T *allocate(size_t Count) {
    T *Memory = nullptr;
    if (Count > max_size() || cudaMallocHost(&Memory, Count * sizeof(T)) != cudaSuccess)
      throw std::bad_alloc();
    return Memory;
  }
  void deallocate(T *Memory, size_t) { cudaFreeHost(Memory); }
  size_t max_size() const { return ~size_t(0) / sizeof(T); }

  bool operator==(const pinned_allocator &) const { return true; }
  bool operator!=(const pinned_allocator &) const { return false; }
};

} // namespace system::cuda::experimental

namespace cuda {
namespace experimental = system::cuda::experimental;
} // namespace cuda
THRUST_NAMESPACE_END
