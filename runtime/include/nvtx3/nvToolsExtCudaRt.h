/* NVTX's names for the runtime's objects, which are hints. */
#ifndef UNWARP_NVTX3_NVTOOLSEXTCUDART_H
#define UNWARP_NVTX3_NVTOOLSEXTCUDART_H

#include <driver_types.h>
#include <nvtx3/nvToolsExt.h>

UNWARP_NVTX_NAMER(nvtxNameCudaDeviceA, int)
UNWARP_NVTX_NAMER(nvtxNameCudaStreamA, cudaStream_t)
UNWARP_NVTX_NAMER(nvtxNameCudaEventA, cudaEvent_t)
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
