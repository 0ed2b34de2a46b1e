/* Lets kernels use OpenGL's buffers and images. */
#ifndef __CUDA_GL_INTEROP_H__
#define __CUDA_GL_INTEROP_H__

/* Many programs include this and draw nothing, so it does without OpenGL's types. */
#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif

#include <unwarp/api/enter.h>

#include <cuda_runtime_api.h>

enum cudaGLDeviceList {
  cudaGLDeviceListAll = 1,
  cudaGLDeviceListCurrentFrame,
  cudaGLDeviceListNextFrame
};

enum cudaGLMapFlags { cudaGLMapFlagsNone, cudaGLMapFlagsReadOnly, cudaGLMapFlagsWriteDiscard };

UNWARP_BEGIN_C

/* OpenGL */
cudaError_t cudaGLGetDevices(unsigned *Count, int *Ordinals, unsigned Room,
                             enum cudaGLDeviceList Which);
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *Resource, unsigned Buffer,
                                         unsigned Flags);
cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *Resource, unsigned Image,
                                        unsigned Target, unsigned Flags);
cudaError_t cudaGLSetGLDevice(int Ordinal);
cudaError_t cudaGLRegisterBufferObject(unsigned Buffer);
cudaError_t cudaGLUnregisterBufferObject(unsigned Buffer);
cudaError_t cudaGLSetBufferObjectMapFlags(unsigned Buffer, unsigned Flags);
cudaError_t cudaGLMapBufferObject(void **Pointer, unsigned Buffer);
cudaError_t cudaGLMapBufferObjectAsync(void **Pointer, unsigned Buffer, cudaStream_t Stream);
cudaError_t cudaGLUnmapBufferObject(unsigned Buffer);
cudaError_t cudaGLUnmapBufferObjectAsync(unsigned Buffer, cudaStream_t Stream);

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
