// An object of OpenGL that a program has registered.
#pragma once

#include "graphics/OpenGL.h"
#include "host/Status.h"

#include <cuda_runtime_api.h>

#include <memory>

namespace unwarp::graphics {

/// Its calls leave the context's state as they found it.
class Resource {
public:
  virtual ~Resource() = default;

  /// Gives CUDA what OpenGL's commands so far have made of the object.
  virtual cudaError_t map(const OpenGL &GL) = 0;
  /// Gives it back. CUDA's work on it is done.
  virtual void unmap(const OpenGL &GL) = 0;
  virtual void unregister(const OpenGL &GL) = 0;

  virtual cudaError_t getPointer(void ** /*Pointer*/, size_t * /*Bytes*/) {
    return fail(cudaErrorNotMappedAsPointer);
  }
  virtual cudaError_t getMipmap(cudaMipmappedArray_t * /*Mipmap*/) {
    return fail(cudaErrorNotMappedAsArray);
  }
  virtual cudaError_t getArray(cudaArray_t * /*Array*/, unsigned /*Layer*/, unsigned /*Level*/) {
    return fail(cudaErrorNotMappedAsArray);
  }

  /// One of cudaGraphicsMapFlags.
  unsigned Access = cudaGraphicsMapFlagsNone;
  bool IsMapped = false;
};

cudaError_t registerBuffer(const OpenGL &GL, GLuint Name, std::shared_ptr<Resource> &Made);
cudaError_t registerImage(const OpenGL &GL, GLuint Name, GLenum Target, unsigned Flags,
                          std::shared_ptr<Resource> &Made);

/// The old calls name a buffer by OpenGL's name.
cudaError_t mapBufferObject(void **Pointer, size_t *Bytes, GLuint Buffer, cudaStream_t Stream);

} // namespace unwarp::graphics
