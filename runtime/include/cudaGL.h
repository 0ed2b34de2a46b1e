/* The driver API's side of cuda_gl_interop.h. */
#ifndef CUDAGL_H
#define CUDAGL_H

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif

#include <unwarp/api/enter.h>

#include <cuda.h>

typedef enum CUGLDeviceList_enum {
  CU_GL_DEVICE_LIST_ALL = 1,
  CU_GL_DEVICE_LIST_CURRENT_FRAME,
  CU_GL_DEVICE_LIST_NEXT_FRAME
} CUGLDeviceList;

typedef enum CUGLmap_flags_enum {
  CU_GL_MAP_RESOURCE_FLAGS_NONE,
  CU_GL_MAP_RESOURCE_FLAGS_READ_ONLY,
  CU_GL_MAP_RESOURCE_FLAGS_WRITE_DISCARD
} CUGLmap_flags;

UNWARP_BEGIN_C

/* Objects of OpenGL */
CUresult cuGLGetDevices(unsigned *Count, CUdevice *Devices, unsigned Room, CUGLDeviceList Which);
CUresult cuGraphicsGLRegisterBuffer(CUgraphicsResource *Resource, unsigned Buffer, unsigned Flags);
CUresult cuGraphicsGLRegisterImage(CUgraphicsResource *Resource, unsigned Image, unsigned Target,
                                   unsigned Flags);
CUresult cuGLInit(void);
CUresult cuGLCtxCreate(CUcontext *Context, unsigned Flags, CUdevice Device);
CUresult cuGLRegisterBufferObject(unsigned Buffer);
CUresult cuGLUnregisterBufferObject(unsigned Buffer);
CUresult cuGLSetBufferObjectMapFlags(unsigned Buffer, unsigned Flags);
CUresult cuGLMapBufferObject(CUdeviceptr *Pointer, size_t *Bytes, unsigned Buffer);
CUresult cuGLMapBufferObjectAsync(CUdeviceptr *Pointer, size_t *Bytes, unsigned Buffer,
                                  CUstream Stream);
CUresult cuGLUnmapBufferObject(unsigned Buffer);
CUresult cuGLUnmapBufferObjectAsync(unsigned Buffer, CUstream Stream);

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
