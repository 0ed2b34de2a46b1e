/* The driver API's form of cuda_profiler_api.h. */
#ifndef UNWARP_CUDA_PROFILER_H
#define UNWARP_CUDA_PROFILER_H

#include <cuda.h>

UNWARP_BEGIN_C
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);
UNWARP_END_C

#endif
