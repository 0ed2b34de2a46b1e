// Questions about the current device.
#ifndef UNWARP_CUB_UTIL_DEVICE_CUH
#define UNWARP_CUB_UTIL_DEVICE_CUH

#include "util_debug.cuh"
#include "util_type.cuh"

namespace cub {

inline int CurrentDevice() {
  int Device = -1;
  return CubDebug(cudaGetDevice(&Device)) ? -1 : Device;
}

inline int DeviceCount() {
  int Count = -1;
  return CubDebug(cudaGetDeviceCount(&Count)) ? -1 : Count;
}

inline cudaError_t SmVersion(int &Version, int Device = CurrentDevice()) {
  cudaDeviceProp Properties;
  const cudaError_t Error = cudaGetDeviceProperties(&Properties, Device);
  if (Error == cudaSuccess)
    Version = Properties.major * 100 + Properties.minor * 10;
  return CubDebug(Error);
}

#ifdef __CUDA_ARCH_LIST__
static inline cudaError_t PtxVersion(int &Version, int /*Device*/ = 0) {
  Version = __CUDA_ARCH_LIST__;
  return cudaSuccess;
}
#endif

static inline cudaError_t SyncStream(cudaStream_t Stream) {
  return CubDebug(cudaStreamSynchronize(Stream));
}

template <class Kernel>
cudaError_t MaxSmOccupancy(int &Blocks, Kernel Launched, int Threads, int SharedBytes = 0) {
  return CubDebug(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, Launched, Threads, SharedBytes));
}

} // namespace cub

#endif
