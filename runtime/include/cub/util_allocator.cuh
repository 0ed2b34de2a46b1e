// CUB's caching allocator. Allocation is cheap here, so it keeps no cache.
#ifndef UNWARP_CUB_UTIL_ALLOCATOR_CUH
#define UNWARP_CUB_UTIL_ALLOCATOR_CUH

#include "util_debug.cuh"
#include "util_type.cuh"

namespace cub {

struct CachingDeviceAllocator {
  static constexpr unsigned INVALID_BIN = ~0u;
  static constexpr size_t INVALID_SIZE = ~size_t(0);

  CachingDeviceAllocator(bool = false, bool = false) {}
  CachingDeviceAllocator(unsigned, unsigned, unsigned = INVALID_BIN, size_t = INVALID_SIZE,
                         bool = false, bool = false) {}

  cudaError_t DeviceAllocate(void **Pointer, size_t Bytes, cudaStream_t = nullptr) {
    return cudaMalloc(Pointer, Bytes);
  }
  cudaError_t DeviceAllocate(int, void **Pointer, size_t Bytes, cudaStream_t = nullptr) {
    return cudaMalloc(Pointer, Bytes);
  }
  cudaError_t DeviceFree(void *Pointer) { return cudaFree(Pointer); }
  cudaError_t DeviceFree(int, void *Pointer) { return cudaFree(Pointer); }
  cudaError_t SetMaxCachedBytes(size_t) { return cudaSuccess; }
  cudaError_t FreeAllCached() { return cudaSuccess; }
};

} // namespace cub

#endif
