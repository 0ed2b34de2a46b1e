/* NVTX's names for the driver's objects, which are hints. */
#ifndef UNWARP_NVTX3_NVTOOLSEXTCUDA_H
#define UNWARP_NVTX3_NVTOOLSEXTCUDA_H

#include <cuda.h>
#include <nvtx3/nvToolsExt.h>

UNWARP_NVTX_NAMER(nvtxNameCuDeviceA, CUdevice)
UNWARP_NVTX_NAMER(nvtxNameCuContextA, CUcontext)
UNWARP_NVTX_NAMER(nvtxNameCuStreamA, CUstream)
UNWARP_NVTX_NAMER(nvtxNameCuEventA, CUevent)

#endif
