/* The driver API's arrays, textures and surfaces. Part of cuda.h. */
#ifndef UNWARP_TEXTURE_DRIVER_CALLS_H
#define UNWARP_TEXTURE_DRIVER_CALLS_H

#include <unwarp/api/base.h>
#include <unwarp/api/driver_api_types.h>

#define CUDA_ARRAY3D_LAYERED 0x01
#define CUDA_ARRAY3D_SURFACE_LDST 0x02
#define CUDA_ARRAY3D_CUBEMAP 0x04
#define CUDA_ARRAY3D_TEXTURE_GATHER 0x08

#define CU_TRSA_OVERRIDE_FORMAT 0x01
#define CU_TRSF_READ_AS_INTEGER 0x01
#define CU_TRSF_NORMALIZED_COORDINATES 0x02
#define CU_TRSF_SRGB 0x10
#define CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION 0x20
#define CU_TRSF_SEAMLESS_CUBEMAP 0x40
#define CU_PARAM_TR_DEFAULT (-1)

typedef struct CUmipmappedArray_st *CUmipmappedArray;
typedef struct CUtexref_st *CUtexref;
typedef struct CUsurfref_st *CUsurfref;
typedef unsigned long long CUtexObject, CUsurfObject;

typedef enum CUarray_format_enum {
  CU_AD_FORMAT_UNSIGNED_INT8 = 0x01,
  CU_AD_FORMAT_UNSIGNED_INT16,
  CU_AD_FORMAT_UNSIGNED_INT32,
  CU_AD_FORMAT_SIGNED_INT8 = 0x08,
  CU_AD_FORMAT_SIGNED_INT16,
  CU_AD_FORMAT_SIGNED_INT32,
  CU_AD_FORMAT_HALF = 0x10,
  CU_AD_FORMAT_FLOAT = 0x20
} CUarray_format;

typedef enum CUaddress_mode_enum {
  CU_TR_ADDRESS_MODE_WRAP,
  CU_TR_ADDRESS_MODE_CLAMP,
  CU_TR_ADDRESS_MODE_MIRROR,
  CU_TR_ADDRESS_MODE_BORDER
} CUaddress_mode;

typedef enum CUfilter_mode_enum { CU_TR_FILTER_MODE_POINT, CU_TR_FILTER_MODE_LINEAR } CUfilter_mode;

typedef enum CUresourcetype_enum {
  CU_RESOURCE_TYPE_ARRAY,
  CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
  CU_RESOURCE_TYPE_LINEAR,
  CU_RESOURCE_TYPE_PITCH2D
} CUresourcetype;

#define UNWARP_VIEW_FORMATS(type, bits)                                                            \
  CU_RES_VIEW_FORMAT_##type##_1X##bits, CU_RES_VIEW_FORMAT_##type##_2X##bits,                      \
      CU_RES_VIEW_FORMAT_##type##_4X##bits
typedef enum CUresourceViewFormat_enum {
  CU_RES_VIEW_FORMAT_NONE,
  UNWARP_VIEW_FORMATS(UINT, 8),
  UNWARP_VIEW_FORMATS(SINT, 8),
  UNWARP_VIEW_FORMATS(UINT, 16),
  UNWARP_VIEW_FORMATS(SINT, 16),
  UNWARP_VIEW_FORMATS(UINT, 32),
  UNWARP_VIEW_FORMATS(SINT, 32),
  UNWARP_VIEW_FORMATS(FLOAT, 16),
  UNWARP_VIEW_FORMATS(FLOAT, 32)
} CUresourceViewFormat;
#undef UNWARP_VIEW_FORMATS

typedef struct CUDA_ARRAY_DESCRIPTOR_st {
  size_t Width, Height;
  CUarray_format Format;
  unsigned NumChannels;
} CUDA_ARRAY_DESCRIPTOR;

typedef struct CUDA_ARRAY3D_DESCRIPTOR_st {
  size_t Width, Height, Depth;
  CUarray_format Format;
  unsigned NumChannels, Flags;
} CUDA_ARRAY3D_DESCRIPTOR;

typedef struct CUDA_RESOURCE_DESC_st {
  CUresourcetype resType;
  union {
    struct {
      CUarray hArray;
    } array;
    struct {
      CUmipmappedArray hMipmappedArray;
    } mipmap;
    struct {
      CUdeviceptr devPtr;
      CUarray_format format;
      unsigned numChannels;
      size_t sizeInBytes;
    } linear;
    struct {
      CUdeviceptr devPtr;
      CUarray_format format;
      unsigned numChannels;
      size_t width, height, pitchInBytes;
    } pitch2D;
    struct {
      int reserved[32];
    } reserved;
  } res;
  unsigned flags;
} CUDA_RESOURCE_DESC;

typedef struct CUDA_TEXTURE_DESC_st {
  CUaddress_mode addressMode[3];
  CUfilter_mode filterMode;
  unsigned flags, maxAnisotropy;
  CUfilter_mode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp, borderColor[4];
  int reserved[12];
} CUDA_TEXTURE_DESC;

typedef struct CUDA_RESOURCE_VIEW_DESC_st {
  CUresourceViewFormat format;
  size_t width, height, depth;
  unsigned firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
  unsigned reserved[16];
} CUDA_RESOURCE_VIEW_DESC;

typedef struct CUDA_ARRAY_MEMORY_REQUIREMENTS_st {
  size_t size, alignment;
  unsigned reserved[4];
} CUDA_ARRAY_MEMORY_REQUIREMENTS;

UNWARP_BEGIN_C

/* Arrays */
CUresult cuArrayCreate(CUarray *Array, const CUDA_ARRAY_DESCRIPTOR *Shape);
CUresult cuArray3DCreate(CUarray *Array, const CUDA_ARRAY3D_DESCRIPTOR *Shape);
CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *Shape, CUarray Array);
CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *Shape, CUarray Array);
CUresult cuArrayDestroy(CUarray Array);
CUresult cuMipmappedArrayCreate(CUmipmappedArray *Mipmap, const CUDA_ARRAY3D_DESCRIPTOR *Shape,
                                unsigned Levels);
CUresult cuMipmappedArrayGetLevel(CUarray *Array, CUmipmappedArray Mipmap, unsigned Level);
CUresult cuMipmappedArrayDestroy(CUmipmappedArray Mipmap);
CUresult cuArrayGetPlane(CUarray *Plane, CUarray Array, unsigned Index);
CUresult cuArrayGetMemoryRequirements(CUDA_ARRAY_MEMORY_REQUIREMENTS *Needs, CUarray Array,
                                      CUdevice Device);
CUresult cuMipmappedArrayGetMemoryRequirements(CUDA_ARRAY_MEMORY_REQUIREMENTS *Needs,
                                               CUmipmappedArray Mipmap, CUdevice Device);
CUresult cuMemcpyHtoA(CUarray To, size_t Offset, const void *From, size_t Bytes);
CUresult cuMemcpyHtoAAsync(CUarray To, size_t Offset, const void *From, size_t Bytes,
                           CUstream Stream);
CUresult cuMemcpyAtoH(void *To, CUarray From, size_t Offset, size_t Bytes);
CUresult cuMemcpyAtoHAsync(void *To, CUarray From, size_t Offset, size_t Bytes, CUstream Stream);
CUresult cuMemcpyDtoA(CUarray To, size_t Offset, CUdeviceptr From, size_t Bytes);
CUresult cuMemcpyAtoD(CUdeviceptr To, CUarray From, size_t Offset, size_t Bytes);
CUresult cuMemcpyAtoA(CUarray To, size_t ToOffset, CUarray From, size_t FromOffset, size_t Bytes);

/* Objects */
CUresult cuTexObjectCreate(CUtexObject *Object, const CUDA_RESOURCE_DESC *Resource,
                           const CUDA_TEXTURE_DESC *Settings, const CUDA_RESOURCE_VIEW_DESC *View);
CUresult cuTexObjectDestroy(CUtexObject Object);
CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *Resource, CUtexObject Object);
CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *Settings, CUtexObject Object);
CUresult cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC *View, CUtexObject Object);
CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t *Width, CUarray_format Format, unsigned Channels,
                                            CUdevice Device);
CUresult cuSurfObjectCreate(CUsurfObject *Object, const CUDA_RESOURCE_DESC *Resource);
CUresult cuSurfObjectDestroy(CUsurfObject Object);
CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *Resource, CUsurfObject Object);

/* The references of CUDA 11 and earlier */
CUresult cuModuleGetTexRef(CUtexref *Reference, CUmodule Module, const char *Name);
CUresult cuTexRefSetArray(CUtexref Reference, CUarray Array, unsigned Flags);
CUresult cuTexRefSetAddress(size_t *Offset, CUtexref Reference, CUdeviceptr Memory, size_t Bytes);
CUresult cuTexRefSetAddress2D(CUtexref Reference, const CUDA_ARRAY_DESCRIPTOR *Shape,
                              CUdeviceptr Memory, size_t Pitch);
CUresult cuTexRefSetFormat(CUtexref Reference, CUarray_format Format, int Channels);
CUresult cuTexRefSetAddressMode(CUtexref Reference, int Dimension, CUaddress_mode Mode);
CUresult cuTexRefSetFilterMode(CUtexref Reference, CUfilter_mode Mode);
CUresult cuTexRefSetFlags(CUtexref Reference, unsigned Flags);
CUresult cuTexRefSetMipmappedArray(CUtexref Reference, CUmipmappedArray Mipmap, unsigned Flags);
CUresult cuTexRefSetMipmapFilterMode(CUtexref Reference, CUfilter_mode Mode);
CUresult cuTexRefSetMipmapLevelBias(CUtexref Reference, float Bias);
CUresult cuTexRefSetMipmapLevelClamp(CUtexref Reference, float Least, float Most);
CUresult cuTexRefSetMaxAnisotropy(CUtexref Reference, unsigned Most);
CUresult cuTexRefGetAddressMode(CUaddress_mode *Mode, CUtexref Reference, int Dimension);
CUresult cuTexRefGetFilterMode(CUfilter_mode *Mode, CUtexref Reference);
CUresult cuTexRefGetFormat(CUarray_format *Format, int *Channels, CUtexref Reference);
CUresult cuTexRefGetFlags(unsigned *Flags, CUtexref Reference);
CUresult cuTexRefGetMipmapFilterMode(CUfilter_mode *Mode, CUtexref Reference);
CUresult cuTexRefGetMipmapLevelBias(float *Bias, CUtexref Reference);
CUresult cuTexRefGetMipmapLevelClamp(float *Least, float *Most, CUtexref Reference);
CUresult cuTexRefGetMaxAnisotropy(int *Most, CUtexref Reference);
CUresult cuParamSetTexRef(CUfunction Function, int Unit, CUtexref Reference);
CUresult cuModuleGetSurfRef(CUsurfref *Reference, CUmodule Module, const char *Name);
CUresult cuSurfRefSetArray(CUsurfref Reference, CUarray Array, unsigned Flags);

UNWARP_END_C

#endif
