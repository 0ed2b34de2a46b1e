// The running thread's place in its grid.
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include <vector_types.h>

#ifdef __cplusplus

// `__thread` needs no initialization guard, and the initial-exec model no call, on each access.
#define UNWARP_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

extern UNWARP_THREAD_LOCAL uint3 threadIdx;
extern UNWARP_THREAD_LOCAL uint3 blockIdx;
extern UNWARP_THREAD_LOCAL dim3 blockDim;
extern UNWARP_THREAD_LOCAL dim3 gridDim;

static const int warpSize = 32;

#if defined(__CUDACC_DEBUG__) && !defined(__UNWARP_PARSE__)
// A debugger knows the types of those variables only in a file that uses them, and with Clang
// only in one that names them in using-declarations.
__attribute__((used)) static unsigned unwarpDescribeToDebugger() {
  using ::blockDim, ::blockIdx, ::gridDim, ::threadIdx;
  return threadIdx.x + blockIdx.x + blockDim.x + gridDim.x + warpSize;
}
#endif

#endif

#endif
