/* Marks for an attached GPU profiler. There is none, so they are hints without effect. */
#ifndef __CUDA_PROFILER_API_H__
#define __CUDA_PROFILER_API_H__

#include <driver_types.h>

UNWARP_BEGIN_C
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
UNWARP_END_C

#endif
