// The running thread's place in its grid.
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include <vector_types.h>

#ifdef __cplusplus

// `__thread` needs no initialization guard, and the initial-exec model no call, on each access.
#define UNWARP_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

// Only the runtime changes them.
#ifdef __CUDACC__
#define UNWARP_INDEX extern UNWARP_THREAD_LOCAL const
#else
#define UNWARP_INDEX extern UNWARP_THREAD_LOCAL
#endif
UNWARP_INDEX uint3 threadIdx;
UNWARP_INDEX uint3 blockIdx;
UNWARP_INDEX dim3 blockDim;
UNWARP_INDEX dim3 gridDim;
#undef UNWARP_INDEX

static const int warpSize = 32;

#endif

#endif
