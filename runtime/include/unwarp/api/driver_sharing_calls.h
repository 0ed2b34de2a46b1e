/* Part of cuda.h: memory that other processes or OpenGL see too. */
#ifndef UNWARP_API_DRIVER_SHARING_CALLS_H
#define UNWARP_API_DRIVER_SHARING_CALLS_H

#include <unwarp/texture/driver_calls.h>

#define CU_IPC_HANDLE_SIZE 64

typedef struct CUipcMemHandle_st {
  char reserved[CU_IPC_HANDLE_SIZE];
} CUipcMemHandle;
typedef struct CUipcEventHandle_st {
  char reserved[CU_IPC_HANDLE_SIZE];
} CUipcEventHandle;

typedef enum CUipcMem_flags_enum { CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS = 1 } CUipcMem_flags;

typedef struct CUgraphicsResource_st *CUgraphicsResource;

typedef enum CUgraphicsRegisterFlags_enum {
  CU_GRAPHICS_REGISTER_FLAGS_NONE = 0,
  CU_GRAPHICS_REGISTER_FLAGS_READ_ONLY = 1,
  CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD = 2,
  CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST = 4,
  CU_GRAPHICS_REGISTER_FLAGS_TEXTURE_GATHER = 8
} CUgraphicsRegisterFlags;

typedef enum CUgraphicsMapResourceFlags_enum {
  CU_GRAPHICS_MAP_RESOURCE_FLAGS_NONE,
  CU_GRAPHICS_MAP_RESOURCE_FLAGS_READ_ONLY,
  CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD
} CUgraphicsMapResourceFlags;

typedef enum CUarray_cubemap_face_enum {
  CU_CUBEMAP_FACE_POSITIVE_X,
  CU_CUBEMAP_FACE_NEGATIVE_X,
  CU_CUBEMAP_FACE_POSITIVE_Y,
  CU_CUBEMAP_FACE_NEGATIVE_Y,
  CU_CUBEMAP_FACE_POSITIVE_Z,
  CU_CUBEMAP_FACE_NEGATIVE_Z
} CUarray_cubemap_face;

UNWARP_BEGIN_C

/* Sharing between processes */
CUresult cuIpcGetMemHandle(CUipcMemHandle *Handle, CUdeviceptr Pointer);
CUresult cuIpcOpenMemHandle(CUdeviceptr *Pointer, CUipcMemHandle Handle, unsigned Flags);
CUresult cuIpcCloseMemHandle(CUdeviceptr Pointer);
CUresult cuIpcGetEventHandle(CUipcEventHandle *Handle, CUevent Event);
CUresult cuIpcOpenEventHandle(CUevent *Event, CUipcEventHandle Handle);

/* Graphics resources */
CUresult cuGraphicsUnregisterResource(CUgraphicsResource Resource);
CUresult cuGraphicsResourceSetMapFlags(CUgraphicsResource Resource, unsigned Flags);
CUresult cuGraphicsMapResources(unsigned Count, CUgraphicsResource *Resources, CUstream Stream);
CUresult cuGraphicsUnmapResources(unsigned Count, CUgraphicsResource *Resources, CUstream Stream);
CUresult cuGraphicsResourceGetMappedPointer(CUdeviceptr *Pointer, size_t *Bytes,
                                            CUgraphicsResource Resource);
CUresult cuGraphicsSubResourceGetMappedArray(CUarray *Array, CUgraphicsResource Resource,
                                             unsigned Layer, unsigned Level);
CUresult cuGraphicsResourceGetMappedMipmappedArray(CUmipmappedArray *Mipmap,
                                                   CUgraphicsResource Resource);

UNWARP_END_C

#endif
