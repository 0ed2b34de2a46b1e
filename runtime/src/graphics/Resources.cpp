// The runtime's calls on graphics resources. Mapping and unmapping happen during the call, on the
// thread whose context is current.

#include "check/Hooks.h"
#include "graphics/Resource.h"
#include "host/Streams.h"
#include "support/HandleTable.h"

#include <cuda_gl_interop.h>

#include <map>

using namespace unwarp;
using namespace unwarp::graphics;

namespace unwarp::graphics {

struct Registrations {
  /// Guards every resource too.
  std::recursive_mutex Mutex;
  std::map<GLuint, cudaGraphicsResource_t> BufferObjects;
};

} // namespace unwarp::graphics

namespace {

using ResourceTable = HandleTable<cudaGraphicsResource_t, Resource>;

constexpr unsigned AccessFlags =
    cudaGraphicsRegisterFlagsReadOnly | cudaGraphicsRegisterFlagsWriteDiscard;

auto lockResources() { return std::unique_lock(processWide<Registrations>().Mutex); }

cudaError_t enterOpenGL(const OpenGL *&GL) {
  UNWARP_TRY(enter());
  GL = currentOpenGL();
  return require(GL, cudaErrorInvalidGraphicsContext);
}

/// Calls `Use` on a resource that is mapped, or on one that is not.
template <class Function>
cudaError_t withResource(cudaGraphicsResource_t Handle, bool Mapped, Function Use) {
  UNWARP_TRY(enter());
  const auto Lock = lockResources();
  const std::shared_ptr<Resource> Found = ResourceTable::find(Handle);
  UNWARP_TRY(require(Found != nullptr, cudaErrorInvalidResourceHandle));
  UNWARP_TRY(
      require(Found->IsMapped == Mapped, Mapped ? cudaErrorNotMapped : cudaErrorAlreadyMapped));
  return Use(*Found);
}

template <class Function>
cudaError_t addResource(cudaGraphicsResource_t *Handle, unsigned Flags, unsigned Allowed,
                        Function Register) {
  const OpenGL *GL;
  std::shared_ptr<Resource> Made;
  UNWARP_TRY(enterOpenGL(GL));
  UNWARP_TRY(require(Handle && !(Flags & ~Allowed) && (Flags & AccessFlags) != AccessFlags));
  UNWARP_TRY(Register(*GL, Made));
  Made->Access = Flags & AccessFlags;
  return answer(Handle, ResourceTable::add(std::move(Made)));
}

cudaError_t unmapOne(const OpenGL &GL, cudaGraphicsResource_t Handle) {
  return withResource(Handle, /*Mapped=*/true, [&](Resource &Found) {
    const check::OpenMemory Open;
    Found.unmap(GL);
    Found.IsMapped = false;
    return cudaSuccess;
  });
}

cudaError_t findBufferObject(GLuint Buffer, cudaGraphicsResource_t &Found) {
  const auto Lock = lockResources();
  const auto &Known = processWide<Registrations>().BufferObjects;
  UNWARP_TRY(require(Known.contains(Buffer)));
  return answer(&Found, Known.at(Buffer));
}

} // namespace

cudaError_t cudaGLGetDevices(unsigned *Count, int *Ordinals, unsigned Room,
                             cudaGLDeviceList Which) {
  const OpenGL *GL;
  UNWARP_TRY(enterOpenGL(GL));
  UNWARP_TRY(require(Which >= cudaGLDeviceListAll && Which <= cudaGLDeviceListNextFrame &&
                     (Ordinals || !Room)));
  if (Room)
    Ordinals[0] = 0;
  return answer(Count, 1);
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *Handle, GLuint Buffer,
                                         unsigned Flags) {
  return addResource(Handle, Flags, AccessFlags, [&](const OpenGL &GL, auto &Made) {
    return registerBuffer(GL, Buffer, Made);
  });
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *Handle, GLuint Image, GLenum Target,
                                        unsigned Flags) {
  return addResource(
      Handle, Flags, 2 * cudaGraphicsRegisterFlagsTextureGather - 1,
      [&](const OpenGL &GL, auto &Made) { return registerImage(GL, Image, Target, Flags, Made); });
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t Handle) {
  return withResource(Handle, /*Mapped=*/false, [&](Resource &Found) {
    const OpenGL *GL;
    UNWARP_TRY(enterOpenGL(GL));
    Found.unregister(*GL);
    ResourceTable::remove(Handle);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t Handle, unsigned Flags) {
  UNWARP_TRY(require(Flags <= AccessFlags));
  return withResource(Handle, /*Mapped=*/false,
                      [&](Resource &Found) { return answer(&Found.Access, Flags); });
}

cudaError_t cudaGraphicsMapResources(int Count, cudaGraphicsResource_t *Handles,
                                     cudaStream_t Stream) {
  const OpenGL *GL;
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(require(Count > 0 && Handles));
  UNWARP_TRY(enterRunningStream(Stream, Target));
  UNWARP_TRY(enterOpenGL(GL));
  for (int Done = 0; Done < Count; ++Done) {
    const cudaError_t Error = withResource(Handles[Done], /*Mapped=*/false, [&](Resource &Found) {
      const check::OpenMemory Open;
      UNWARP_TRY(Found.map(*GL));
      return answer(&Found.IsMapped, true);
    });
    if (Error) {
      while (Done-- > 0)
        unmapOne(*GL, Handles[Done]);
      return Error;
    }
  }
  return cudaSuccess;
}

cudaError_t cudaGraphicsUnmapResources(int Count, cudaGraphicsResource_t *Handles,
                                       cudaStream_t Stream) {
  const OpenGL *GL;
  UNWARP_TRY(require(Count > 0 && Handles));
  UNWARP_TRY(enterOpenGL(GL));
  for (int Which = 0; Which < Count; ++Which)
    UNWARP_TRY(
        withResource(Handles[Which], /*Mapped=*/true, [](Resource &) { return cudaSuccess; }));
  UNWARP_TRY(cudaStreamSynchronize(Stream));
  for (int Which = 0; Which < Count; ++Which)
    UNWARP_TRY(unmapOne(*GL, Handles[Which]));
  return cudaSuccess;
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void **Pointer, size_t *Bytes,
                                                 cudaGraphicsResource_t Handle) {
  return withResource(Handle, /*Mapped=*/true,
                      [&](Resource &Found) { return Found.getPointer(Pointer, Bytes); });
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *Array, cudaGraphicsResource_t Handle,
                                                  unsigned Layer, unsigned Level) {
  return withResource(Handle, /*Mapped=*/true,
                      [&](Resource &Found) { return Found.getArray(Array, Layer, Level); });
}

cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t *Mipmap,
                                                        cudaGraphicsResource_t Handle) {
  return withResource(Handle, /*Mapped=*/true,
                      [&](Resource &Found) { return Found.getMipmap(Mipmap); });
}

cudaError_t cudaGLSetGLDevice(int Ordinal) { return cudaSetDevice(Ordinal); }

cudaError_t cudaGLRegisterBufferObject(GLuint Buffer) {
  cudaGraphicsResource_t Made;
  UNWARP_TRY(cudaGraphicsGLRegisterBuffer(&Made, Buffer, 0));
  const auto Lock = lockResources();
  // Programs delete a buffer without unregistering it, and OpenGL then gives its name again.
  if (auto Earlier = std::exchange(processWide<Registrations>().BufferObjects[Buffer], Made))
    return cudaGraphicsUnregisterResource(Earlier);
  return cudaSuccess;
}

cudaError_t cudaGLUnregisterBufferObject(GLuint Buffer) {
  cudaGraphicsResource_t Found;
  const auto Lock = lockResources();
  UNWARP_TRY(findBufferObject(Buffer, Found));
  UNWARP_TRY(cudaGraphicsUnregisterResource(Found));
  processWide<Registrations>().BufferObjects.erase(Buffer);
  return cudaSuccess;
}

cudaError_t cudaGLSetBufferObjectMapFlags(GLuint Buffer, unsigned Flags) {
  cudaGraphicsResource_t Found;
  UNWARP_TRY(findBufferObject(Buffer, Found));
  return cudaGraphicsResourceSetMapFlags(Found, Flags);
}

cudaError_t graphics::mapBufferObject(void **Pointer, size_t *Bytes, GLuint Buffer,
                                      cudaStream_t Stream) {
  cudaGraphicsResource_t Found;
  UNWARP_TRY(require(Pointer));
  UNWARP_TRY(findBufferObject(Buffer, Found));
  UNWARP_TRY(cudaGraphicsMapResources(1, &Found, Stream));
  return cudaGraphicsResourceGetMappedPointer(Pointer, Bytes, Found);
}

cudaError_t cudaGLMapBufferObjectAsync(void **Pointer, GLuint Buffer, cudaStream_t Stream) {
  return mapBufferObject(Pointer, nullptr, Buffer, Stream);
}

cudaError_t cudaGLUnmapBufferObjectAsync(GLuint Buffer, cudaStream_t Stream) {
  cudaGraphicsResource_t Found;
  UNWARP_TRY(findBufferObject(Buffer, Found));
  return cudaGraphicsUnmapResources(1, &Found, Stream);
}

cudaError_t cudaGLMapBufferObject(void **Pointer, GLuint Buffer) {
  return cudaGLMapBufferObjectAsync(Pointer, Buffer, nullptr);
}
cudaError_t cudaGLUnmapBufferObject(GLuint Buffer) {
  return cudaGLUnmapBufferObjectAsync(Buffer, nullptr);
}
