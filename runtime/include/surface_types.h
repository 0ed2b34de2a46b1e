/* The types that describe surfaces. */
#ifndef __SURFACE_TYPES_H__
#define __SURFACE_TYPES_H__

#include <texture_types.h>

#define cudaSurfaceType1D cudaTextureType1D
#define cudaSurfaceType2D cudaTextureType2D
#define cudaSurfaceType3D cudaTextureType3D
#define cudaSurfaceTypeCubemap cudaTextureTypeCubemap
#define cudaSurfaceType1DLayered cudaTextureType1DLayered
#define cudaSurfaceType2DLayered cudaTextureType2DLayered
#define cudaSurfaceTypeCubemapLayered cudaTextureTypeCubemapLayered

typedef unsigned long long cudaSurfaceObject_t;

enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum cudaSurfaceFormatMode { cudaFormatModeForced, cudaFormatModeAuto };

/* The base of the `surface<>` variables of CUDA 11 and earlier. */
struct surfaceReference {
  struct cudaChannelFormatDesc channelDesc;
  const void *__surface;
};

#endif
