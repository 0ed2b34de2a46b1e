/* Part of cuda_runtime_api.h: memory that other processes or OpenGL see too. */
#ifndef UNWARP_API_SHARING_CALLS_H
#define UNWARP_API_SHARING_CALLS_H

#include <texture_types.h>

#define CUDA_IPC_HANDLE_SIZE 64
#define cudaIpcMemLazyEnablePeerAccess 0x01

typedef struct cudaIpcMemHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcMemHandle_t;
typedef struct cudaIpcEventHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcEventHandle_t;

typedef struct cudaGraphicsResource *cudaGraphicsResource_t;

enum cudaGraphicsRegisterFlags {
  cudaGraphicsRegisterFlagsNone = 0,
  cudaGraphicsRegisterFlagsReadOnly = 1,
  cudaGraphicsRegisterFlagsWriteDiscard = 2,
  cudaGraphicsRegisterFlagsSurfaceLoadStore = 4,
  cudaGraphicsRegisterFlagsTextureGather = 8
};

enum cudaGraphicsMapFlags {
  cudaGraphicsMapFlagsNone,
  cudaGraphicsMapFlagsReadOnly,
  cudaGraphicsMapFlagsWriteDiscard
};

enum cudaGraphicsCubeFace {
  cudaGraphicsCubeFacePositiveX,
  cudaGraphicsCubeFaceNegativeX,
  cudaGraphicsCubeFacePositiveY,
  cudaGraphicsCubeFaceNegativeY,
  cudaGraphicsCubeFacePositiveZ,
  cudaGraphicsCubeFaceNegativeZ
};

UNWARP_BEGIN_C

/* Sharing between processes */
cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *Handle, void *Pointer);
cudaError_t cudaIpcOpenMemHandle(void **Pointer, cudaIpcMemHandle_t Handle, unsigned Flags);
cudaError_t cudaIpcCloseMemHandle(void *Pointer);
cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *Handle, cudaEvent_t Event);
cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *Event, cudaIpcEventHandle_t Handle);

/* Graphics resources */
cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t Resource);
cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t Resource, unsigned Flags);
cudaError_t cudaGraphicsMapResources(int Count, cudaGraphicsResource_t *Resources,
                                     cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaGraphicsUnmapResources(int Count, cudaGraphicsResource_t *Resources,
                                       cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaGraphicsResourceGetMappedPointer(void **Pointer, size_t *Bytes,
                                                 cudaGraphicsResource_t Resource);
cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *Array,
                                                  cudaGraphicsResource_t Resource, unsigned Layer,
                                                  unsigned Level);
cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t *Mipmap,
                                                        cudaGraphicsResource_t Resource);

UNWARP_END_C

#endif
