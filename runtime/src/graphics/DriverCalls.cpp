// The driver API's graphics resources are the runtime's.

#include "driver/Call.h"
#include "graphics/Resource.h"

#include <cudaGL.h>
#include <cuda_gl_interop.h>

using namespace unwarp;

namespace {

template <class T> T forRuntime(T Same) { return Same; }
auto forRuntime(CUgraphicsResource Handle) {
  return reinterpret_cast<cudaGraphicsResource_t>(Handle);
}
auto forRuntime(CUgraphicsResource *Handles) {
  return reinterpret_cast<cudaGraphicsResource_t *>(Handles);
}
auto forRuntime(CUdeviceptr *Place) { return reinterpret_cast<void **>(Place); }
auto forRuntime(CUarray *Place) { return reinterpret_cast<cudaArray_t *>(Place); }
auto forRuntime(CUmipmappedArray *Place) { return reinterpret_cast<cudaMipmappedArray_t *>(Place); }

template <class Function, class... Arguments> CUresult relay(Function Call, Arguments... All) {
  return inContext([&] { return Call(forRuntime(All)...); });
}

} // namespace

CUresult cuGLGetDevices(unsigned *Count, CUdevice *Devices, unsigned Room, CUGLDeviceList Which) {
  return afterInit([&] {
    // It is asked before there is a context, and must not leave one current.
    Context *Current = ThisThread.Current;
    const cudaError_t Error = cudaGLGetDevices(Count, Devices, Room, cudaGLDeviceList(Which));
    ThisThread.Current = Current;
    return Error;
  });
}

CUresult cuGraphicsGLRegisterBuffer(CUgraphicsResource *Resource, GLuint Buffer, unsigned Flags) {
  return relay(cudaGraphicsGLRegisterBuffer, Resource, Buffer, Flags);
}
CUresult cuGraphicsGLRegisterImage(CUgraphicsResource *Resource, GLuint Image, GLenum Target,
                                   unsigned Flags) {
  return relay(cudaGraphicsGLRegisterImage, Resource, Image, Target, Flags);
}
CUresult cuGraphicsUnregisterResource(CUgraphicsResource Resource) {
  return relay(cudaGraphicsUnregisterResource, Resource);
}
CUresult cuGraphicsResourceSetMapFlags(CUgraphicsResource Resource, unsigned Flags) {
  return relay(cudaGraphicsResourceSetMapFlags, Resource, Flags);
}
CUresult cuGraphicsMapResources(unsigned Count, CUgraphicsResource *Resources, CUstream Stream) {
  return relay(cudaGraphicsMapResources, Count, Resources, Stream);
}
CUresult cuGraphicsUnmapResources(unsigned Count, CUgraphicsResource *Resources, CUstream Stream) {
  return relay(cudaGraphicsUnmapResources, Count, Resources, Stream);
}
CUresult cuGraphicsResourceGetMappedPointer(CUdeviceptr *Pointer, size_t *Bytes,
                                            CUgraphicsResource Resource) {
  return relay(cudaGraphicsResourceGetMappedPointer, Pointer, Bytes, Resource);
}
CUresult cuGraphicsSubResourceGetMappedArray(CUarray *Array, CUgraphicsResource Resource,
                                             unsigned Layer, unsigned Level) {
  return relay(cudaGraphicsSubResourceGetMappedArray, Array, Resource, Layer, Level);
}
CUresult cuGraphicsResourceGetMappedMipmappedArray(CUmipmappedArray *Mipmap,
                                                   CUgraphicsResource Resource) {
  return relay(cudaGraphicsResourceGetMappedMipmappedArray, Mipmap, Resource);
}

// There is nothing to set up.
CUresult cuGLInit() { return relay(enter); }
CUresult cuGLCtxCreate(CUcontext *Context, unsigned Flags, CUdevice Device) {
  return cuCtxCreate_v2(Context, Flags, Device);
}
CUresult cuGLRegisterBufferObject(GLuint Buffer) {
  return relay(cudaGLRegisterBufferObject, Buffer);
}
CUresult cuGLUnregisterBufferObject(GLuint Buffer) {
  return relay(cudaGLUnregisterBufferObject, Buffer);
}
CUresult cuGLSetBufferObjectMapFlags(GLuint Buffer, unsigned Flags) {
  return relay(cudaGLSetBufferObjectMapFlags, Buffer, Flags);
}
CUresult cuGLMapBufferObject(CUdeviceptr *Pointer, size_t *Bytes, GLuint Buffer) {
  return cuGLMapBufferObjectAsync(Pointer, Bytes, Buffer, nullptr);
}
CUresult cuGLMapBufferObjectAsync(CUdeviceptr *Pointer, size_t *Bytes, GLuint Buffer,
                                  CUstream Stream) {
  return relay(graphics::mapBufferObject, Pointer, Bytes, Buffer, Stream);
}
CUresult cuGLUnmapBufferObject(GLuint Buffer) { return relay(cudaGLUnmapBufferObject, Buffer); }
CUresult cuGLUnmapBufferObjectAsync(GLuint Buffer, CUstream Stream) {
  return relay(cudaGLUnmapBufferObjectAsync, Buffer, Stream);
}
