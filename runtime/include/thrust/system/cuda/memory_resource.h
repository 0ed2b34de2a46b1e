// Device, managed and pinned memory for Thrust's containers.
#ifndef UNWARP_THRUST_SYSTEM_CUDA_MEMORY_RESOURCE_H
#define UNWARP_THRUST_SYSTEM_CUDA_MEMORY_RESOURCE_H

#include <thrust/mr/memory_resource.h>
#include <thrust/system/cuda/pointer.h>
#include <unwarp/thrust/memory.h>

THRUST_NAMESPACE_BEGIN
namespace system::cuda {
namespace detail {

template <cudaMemoryType Kind, class Pointer>
class Resource final : public mr::memory_resource<Pointer> {
public:
  Pointer do_allocate(size_t Bytes, size_t = THRUST_MR_DEFAULT_ALIGNMENT) override {
    void *Memory = nullptr;
    const cudaError_t Error = Kind == cudaMemoryTypeDevice ? cudaMalloc(&Memory, Bytes)
                              : Kind == cudaMemoryTypeHost ? cudaMallocHost(&Memory, Bytes)
                                                           : cudaMallocManaged(&Memory, Bytes);
    return Pointer(cuda_cub::allocated(Error, Memory));
  }

  // Destructors call this, so a failure stays the last error and is not thrown.
  void do_deallocate(Pointer Memory, size_t, size_t) override {
    if (Kind == cudaMemoryTypeHost)
      cudaFreeHost(Memory.get());
    else
      cudaFree(Memory.get());
  }
};

} // namespace detail

using memory_resource = detail::Resource<cudaMemoryTypeDevice, pointer<void>>;
using universal_memory_resource = detail::Resource<cudaMemoryTypeManaged, universal_pointer<void>>;
using universal_host_pinned_memory_resource =
    detail::Resource<cudaMemoryTypeHost, universal_pointer<void>>;

} // namespace system::cuda
THRUST_NAMESPACE_END

#endif
