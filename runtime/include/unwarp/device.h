// The device functions through which threads meet: barriers, fences, warp functions and atomics.
#ifndef UNWARP_DEVICE_H
#define UNWARP_DEVICE_H

#include <unwarp/threads/atomics.h>
#include <unwarp/threads/block.h>
#include <unwarp/threads/cluster.h>
#include <unwarp/threads/scoped_atomics.h>
#include <unwarp/threads/warp.h>

// CCCL names these under -rdc. They have no definitions, so a kernel that calls one fails to link.
#ifdef __CUDACC_RDC__
#include <driver_types.h>
#include <vector_types.h>

extern "C" void *cudaGetParameterBuffer(size_t Alignment, size_t Bytes);
extern "C" cudaError_t cudaLaunchDevice(void *Kernel, void *Parameters, dim3 Grid, dim3 Block,
                                        unsigned SharedBytes, cudaStream_t Stream);
#endif

#endif
