// The texture and surface variables of CUDA 11 and earlier, and the C++ forms of their calls.
#ifndef UNWARP_TEXTURE_REFERENCES_H
#define UNWARP_TEXTURE_REFERENCES_H

#include <unwarp/texture/calls.h>
#include <unwarp/texture/descriptors.h>

// Today's programs use these two names for their own things. The translator qualifies them in the
// programs that mean the templates.
namespace unwarp {
namespace references {

template <class T, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct texture : textureReference {
  constexpr texture(int Normalized = 0, cudaTextureFilterMode Filter = cudaFilterModePoint,
                    cudaTextureAddressMode Address = cudaAddressModeClamp,
                    cudaChannelFormatDesc Format = cudaCreateChannelDesc<T>())
      : textureReference{Normalized,
                         Filter,
                         {Address, Address, Address},
                         Format,
                         0,
                         0,
                         cudaFilterModePoint,
                         0,
                         0,
                         0,
                         0,
                         Mode,
                         &texel::UnboundSampler} {}
};

template <class T, int Shape = cudaSurfaceType1D> struct surface : surfaceReference {
  constexpr surface(cudaChannelFormatDesc Format = cudaCreateChannelDesc<T>())
      : surfaceReference{Format, &texel::UnboundSurface} {}
  operator cudaSurfaceObject_t() const { return reinterpret_cast<cudaSurfaceObject_t>(__surface); }
};

} // namespace references
} // namespace unwarp

inline cudaError_t cudaBindTexture(size_t *Offset, const textureReference &Reference,
                                   const void *Memory, const cudaChannelFormatDesc &Format,
                                   size_t Bytes = UINT_MAX) {
  return cudaBindTexture(Offset, &Reference, Memory, &Format, Bytes);
}
inline cudaError_t cudaBindTexture(size_t *Offset, const textureReference &Reference,
                                   const void *Memory, size_t Bytes = UINT_MAX) {
  return cudaBindTexture(Offset, &Reference, Memory, &Reference.channelDesc, Bytes);
}
inline cudaError_t cudaBindTexture2D(size_t *Offset, const textureReference &Reference,
                                     const void *Memory, const cudaChannelFormatDesc &Format,
                                     size_t Width, size_t Height, size_t Pitch) {
  return cudaBindTexture2D(Offset, &Reference, Memory, &Format, Width, Height, Pitch);
}
inline cudaError_t cudaBindTexture2D(size_t *Offset, const textureReference &Reference,
                                     const void *Memory, size_t Width, size_t Height,
                                     size_t Pitch) {
  return cudaBindTexture2D(Offset, Reference, Memory, Reference.channelDesc, Width, Height, Pitch);
}
inline cudaError_t cudaUnbindTexture(const textureReference &Reference) {
  return cudaUnbindTexture(&Reference);
}
inline cudaError_t cudaGetTextureAlignmentOffset(size_t *Offset,
                                                 const textureReference &Reference) {
  return cudaGetTextureAlignmentOffset(Offset, &Reference);
}

#define UNWARP_BIND(name, Variable, Handle)                                                        \
  inline cudaError_t name(const Variable &Reference, Handle Array) {                               \
    return name(&Reference, Array, nullptr);                                                       \
  }                                                                                                \
  inline cudaError_t name(const Variable &Reference, Handle Array,                                 \
                          const cudaChannelFormatDesc &Format) {                                   \
    return name(&Reference, Array, &Format);                                                       \
  }
UNWARP_BIND(cudaBindTextureToArray, textureReference, cudaArray_const_t)
UNWARP_BIND(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
UNWARP_BIND(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef UNWARP_BIND

#endif
