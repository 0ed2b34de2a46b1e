/* The runtime's calls for arrays, textures and surfaces. */
#ifndef UNWARP_TEXTURE_CALLS_H
#define UNWARP_TEXTURE_CALLS_H

#include <channel_descriptor.h>
#include <surface_types.h>

UNWARP_BEGIN_C

/* Arrays */
cudaError_t cudaMallocArray(cudaArray_t *Array, const struct cudaChannelFormatDesc *Format,
                            size_t Width, size_t Height UNWARP_DEFAULT(0),
                            unsigned Flags UNWARP_DEFAULT(0));
cudaError_t cudaMalloc3DArray(cudaArray_t *Array, const struct cudaChannelFormatDesc *Format,
                              struct cudaExtent Extent, unsigned Flags UNWARP_DEFAULT(0));
cudaError_t cudaFreeArray(cudaArray_t Array);
cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *Format, struct cudaExtent *Extent,
                             unsigned *Flags, cudaArray_t Array);
cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *Format, cudaArray_const_t Array);
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *Mipmap,
                                     const struct cudaChannelFormatDesc *Format,
                                     struct cudaExtent Extent, unsigned Levels,
                                     unsigned Flags UNWARP_DEFAULT(0));
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *Array, cudaMipmappedArray_const_t Mipmap,
                                       unsigned Level);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t Mipmap);
cudaError_t cudaArrayGetPlane(cudaArray_t *Plane, cudaArray_t Array, unsigned Index);
cudaError_t cudaArrayGetMemoryRequirements(struct cudaArrayMemoryRequirements *Needs,
                                           cudaArray_t Array, int Ordinal);
cudaError_t cudaMipmappedArrayGetMemoryRequirements(struct cudaArrayMemoryRequirements *Needs,
                                                    cudaMipmappedArray_t Mipmap, int Ordinal);

/* Copies. X and Width count bytes. */
cudaError_t cudaMemcpy2DToArray(cudaArray_t To, size_t X, size_t Y, const void *From, size_t Pitch,
                                size_t Width, size_t Height, enum cudaMemcpyKind Kind);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t To, size_t X, size_t Y, const void *From,
                                     size_t Pitch, size_t Width, size_t Height,
                                     enum cudaMemcpyKind Kind,
                                     cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaMemcpy2DFromArray(void *To, size_t Pitch, cudaArray_const_t From, size_t X,
                                  size_t Y, size_t Width, size_t Height, enum cudaMemcpyKind Kind);
cudaError_t cudaMemcpy2DFromArrayAsync(void *To, size_t Pitch, cudaArray_const_t From, size_t X,
                                       size_t Y, size_t Width, size_t Height,
                                       enum cudaMemcpyKind Kind,
                                       cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t
cudaMemcpy2DArrayToArray(cudaArray_t To, size_t ToX, size_t ToY, cudaArray_const_t From,
                         size_t FromX, size_t FromY, size_t Width, size_t Height,
                         enum cudaMemcpyKind Kind UNWARP_DEFAULT(cudaMemcpyDeviceToDevice));
cudaError_t cudaMemcpyToArray(cudaArray_t To, size_t X, size_t Y, const void *From, size_t Bytes,
                              enum cudaMemcpyKind Kind);
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t To, size_t X, size_t Y, const void *From,
                                   size_t Bytes, enum cudaMemcpyKind Kind,
                                   cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaMemcpyFromArray(void *To, cudaArray_const_t From, size_t X, size_t Y, size_t Bytes,
                                enum cudaMemcpyKind Kind);
cudaError_t cudaMemcpyFromArrayAsync(void *To, cudaArray_const_t From, size_t X, size_t Y,
                                     size_t Bytes, enum cudaMemcpyKind Kind,
                                     cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t
cudaMemcpyArrayToArray(cudaArray_t To, size_t ToX, size_t ToY, cudaArray_const_t From, size_t FromX,
                       size_t FromY, size_t Bytes,
                       enum cudaMemcpyKind Kind UNWARP_DEFAULT(cudaMemcpyDeviceToDevice));

/* Objects */
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *Object,
                                    const struct cudaResourceDesc *Resource,
                                    const struct cudaTextureDesc *Settings,
                                    const struct cudaResourceViewDesc *View);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t Object);
cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *Resource,
                                             cudaTextureObject_t Object);
cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *Settings,
                                            cudaTextureObject_t Object);
cudaError_t cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc *View,
                                                 cudaTextureObject_t Object);
cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *Width,
                                                 const struct cudaChannelFormatDesc *Format,
                                                 int Ordinal);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *Object,
                                    const struct cudaResourceDesc *Resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t Object);
cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *Resource,
                                             cudaSurfaceObject_t Object);

/* The references of CUDA 11 and earlier */
cudaError_t cudaBindTexture(size_t *Offset, const struct textureReference *Reference,
                            const void *Memory, const struct cudaChannelFormatDesc *Format,
                            size_t Bytes UNWARP_DEFAULT(UINT_MAX));
cudaError_t cudaBindTexture2D(size_t *Offset, const struct textureReference *Reference,
                              const void *Memory, const struct cudaChannelFormatDesc *Format,
                              size_t Width, size_t Height, size_t Pitch);
cudaError_t cudaBindTextureToArray(const struct textureReference *Reference,
                                   cudaArray_const_t Array,
                                   const struct cudaChannelFormatDesc *Format);
cudaError_t cudaBindTextureToMipmappedArray(const struct textureReference *Reference,
                                            cudaMipmappedArray_const_t Mipmap,
                                            const struct cudaChannelFormatDesc *Format);
cudaError_t cudaUnbindTexture(const struct textureReference *Reference);
cudaError_t cudaGetTextureAlignmentOffset(size_t *Offset, const struct textureReference *Reference);
cudaError_t cudaGetTextureReference(const struct textureReference **Reference, const void *Symbol);
cudaError_t cudaBindSurfaceToArray(const struct surfaceReference *Reference,
                                   cudaArray_const_t Array,
                                   const struct cudaChannelFormatDesc *Format);
cudaError_t cudaGetSurfaceReference(const struct surfaceReference **Reference, const void *Symbol);

UNWARP_END_C

#endif
