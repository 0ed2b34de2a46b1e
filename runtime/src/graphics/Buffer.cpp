// Kernels work on OpenGL's own mapping of a buffer, which a software renderer makes without a copy.

#include "graphics/Resource.h"
#include "host/Allocations.h"
#include "host/Context.h"
#include "host/Heap.h"

namespace unwarp::graphics {
namespace {

/// Binds a buffer where drawing does not look. OpenGL ES has no way to do without.
class BoundBuffer {
public:
  BoundBuffer(const OpenGL &GL, GLuint Name, GLenum Target = GL_COPY_READ_BUFFER)
      : GL(GL), Target(Target), Binding(GL, GL.BindBuffer, Target, Target, Name) {}

  GLint64 get(GLenum Property) const {
    GLint64 Value = 0;
    GL.GetBufferParameteri64v(Target, Property, &Value);
    return Value;
  }

private:
  const OpenGL &GL;
  GLenum Target;
  ScopedState<GLuint> Binding;
};

class Buffer final : public Resource {
public:
  Buffer(const OpenGL &GL, GLuint Name)
      : Name(Name), MayBeImmutable(GL.hasExtension("GL_ARB_buffer_storage") ||
                                   GL.hasExtension("GL_EXT_buffer_storage")) {}

  cudaError_t map(const OpenGL &GL) override {
    UNWARP_TRY(require(GL.IsBuffer(Name), cudaErrorMapBufferObjectFailed));
    const BoundBuffer Original(GL, Name);
    Bytes = Original.get(GL_BUFFER_SIZE);
    const bool IsBusy = Original.get(GL_BUFFER_MAPPED);
    UNWARP_TRY(require(!IsBusy || (Original.get(GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT),
                       cudaErrorAlreadyMapped));
    UNWARP_TRY(require(Bytes, cudaErrorMapBufferObjectFailed));
    if (IsBusy ||
        (MayBeImmutable && (Original.get(GL_BUFFER_STORAGE_FLAGS) & ReadWrite) != ReadWrite))
      makeCopy(GL);
    else
      deleteCopy(GL);
    const BoundBuffer Mapped(GL, Copy ? Copy : Name);
    // Whatever the flags say, a GPU keeps the contents and lets kernels read and write them.
    Memory = GL.MapBufferRange(GL_COPY_READ_BUFFER, 0, Bytes, ReadWrite);
    UNWARP_TRY(require(Memory, cudaErrorMapBufferObjectFailed));
    addAllocation({static_cast<char *>(Memory), Bytes, MemoryKind::Mapped, 0, &currentContext()});
    addForeignBlock(Bytes);
    return cudaSuccess;
  }

  void unmap(const OpenGL &GL) override {
    removeAllocation(Memory, MemoryKind::Mapped);
    removeForeignBlock(Bytes);
    if (!GL.IsBuffer(Name))
      return deleteCopy(GL);
    const BoundBuffer Mapped(GL, Copy ? Copy : Name);
    GL.UnmapBuffer(GL_COPY_READ_BUFFER);
    if (Copy) {
      const BoundBuffer Original(GL, Name, GL_COPY_WRITE_BUFFER);
      GL.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, Bytes);
    }
  }

  void unregister(const OpenGL &GL) override { deleteCopy(GL); }

  cudaError_t getPointer(void **Pointer, size_t *Size) override {
    if (Pointer)
      *Pointer = Memory;
    if (Size)
      *Size = Bytes;
    return cudaSuccess;
  }

private:
  static constexpr GLbitfield ReadWrite = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;

  /// Copies the buffer that is bound for reading.
  void makeCopy(const OpenGL &GL) {
    if (!Copy)
      GL.GenBuffers(1, &Copy);
    const BoundBuffer Made(GL, Copy, GL_COPY_WRITE_BUFFER);
    if (size_t(Made.get(GL_BUFFER_SIZE)) != Bytes)
      GL.BufferData(GL_COPY_WRITE_BUFFER, Bytes, nullptr, GL_STREAM_READ);
    GL.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, Bytes);
  }

  void deleteCopy(const OpenGL &GL) {
    GL.DeleteBuffers(1, &Copy);
    Copy = 0;
  }

  const GLuint Name;
  const bool MayBeImmutable;
  /// Stands in for a buffer that OpenGL will not map.
  GLuint Copy = 0;
  void *Memory = nullptr;
  size_t Bytes = 0;
};

} // namespace

cudaError_t registerBuffer(const OpenGL &GL, GLuint Name, std::shared_ptr<Resource> &Made) {
  UNWARP_TRY(require(GL.IsBuffer(Name), cudaErrorInvalidResourceHandle));
  UNWARP_TRY(require(BoundBuffer(GL, Name).get(GL_BUFFER_SIZE), cudaErrorMemoryAllocation));
  Made = std::make_shared<Buffer>(GL, Name);
  return cudaSuccess;
}

} // namespace unwarp::graphics
