// Reports a failed call on stderr.
#ifndef UNWARP_CUB_UTIL_DEBUG_CUH
#define UNWARP_CUB_UTIL_DEBUG_CUH

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

namespace cub {

inline cudaError_t Debug(cudaError_t Error, [[maybe_unused]] const char *File,
                         [[maybe_unused]] int Line) {
#if defined(CUB_STDERR) || defined(DEBUG) || defined(_DEBUG)
  if (Error != cudaSuccess)
    fprintf(stderr, "%s:%d: CUDA error %d: %s\n", File, Line, Error, cudaGetErrorString(Error));
#endif
  return Error;
}

} // namespace cub

#define _CubLog(...) printf(__VA_ARGS__)
#define CubDebug(call) ::cub::Debug(static_cast<cudaError_t>(call), __FILE__, __LINE__)
#define CubDebugExit(call)                                                                         \
  if (CubDebug(call)) {                                                                            \
    exit(1);                                                                                       \
  }

#endif
