/* Part of cuda.h: what only devices beyond compute capability 8.0 have, and green contexts. */
#ifndef UNWARP_API_DRIVER_NEWER_CALLS_H
#define UNWARP_API_DRIVER_NEWER_CALLS_H

#define CU_TENSOR_MAP_NUM_QWORDS 16

typedef struct CUtensorMap_st {
  __attribute__((aligned(128))) cuuint64_t opaque[CU_TENSOR_MAP_NUM_QWORDS];
} CUtensorMap;

typedef enum CUtensorMapDataType_enum {
  CU_TENSOR_MAP_DATA_TYPE_UINT8,
  CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32,
  CU_TENSOR_MAP_DATA_TYPE_UINT64,
  CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN16B,
  CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B
} CUtensorMapDataType;

typedef enum CUtensorMapInterleave_enum {
  CU_TENSOR_MAP_INTERLEAVE_NONE,
  CU_TENSOR_MAP_INTERLEAVE_16B,
  CU_TENSOR_MAP_INTERLEAVE_32B
} CUtensorMapInterleave;

typedef enum CUtensorMapSwizzle_enum {
  CU_TENSOR_MAP_SWIZZLE_NONE,
  CU_TENSOR_MAP_SWIZZLE_32B,
  CU_TENSOR_MAP_SWIZZLE_64B,
  CU_TENSOR_MAP_SWIZZLE_128B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B_FLIP_8B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B
} CUtensorMapSwizzle;

typedef enum CUtensorMapL2promotion_enum {
  CU_TENSOR_MAP_L2_PROMOTION_NONE,
  CU_TENSOR_MAP_L2_PROMOTION_L2_64B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_256B
} CUtensorMapL2promotion;

typedef enum CUtensorMapFloatOOBfill_enum {
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
} CUtensorMapFloatOOBfill;

typedef enum CUtensorMapIm2ColWideMode_enum {
  CU_TENSOR_MAP_IM2COL_WIDE_MODE_W,
  CU_TENSOR_MAP_IM2COL_WIDE_MODE_W128
} CUtensorMapIm2ColWideMode;

typedef struct CUgreenCtx_st *CUgreenCtx;
typedef struct CUdevResourceDesc_st *CUdevResourceDesc;
typedef enum { CU_GREEN_CTX_DEFAULT_STREAM = 1 } CUgreenCtxCreate_flags;
typedef enum { CU_DEV_RESOURCE_TYPE_INVALID, CU_DEV_RESOURCE_TYPE_SM } CUdevResourceType;

typedef struct CUdevSmResource_st {
  unsigned smCount, minSmPartitionSize, smCoscheduledAlignment;
} CUdevSmResource;

typedef struct CUdevResource_st {
  CUdevResourceType type;
  unsigned char _internal_padding[92];
  __extension__ union {
    CUdevSmResource sm;
    unsigned char _oversize[48];
  };
} CUdevResource;

UNWARP_BEGIN_C

/* Features of newer devices */
CUresult cuTensorMapEncodeTiled(CUtensorMap *Map, CUtensorMapDataType Type, cuuint32_t Rank,
                                void *Pointer, const cuuint64_t *Sizes, const cuuint64_t *Strides,
                                const cuuint32_t *Box, const cuuint32_t *Steps,
                                CUtensorMapInterleave Interleave, CUtensorMapSwizzle Swizzle,
                                CUtensorMapL2promotion Promotion, CUtensorMapFloatOOBfill Fill);
CUresult cuTensorMapEncodeIm2col(CUtensorMap *Map, CUtensorMapDataType Type, cuuint32_t Rank,
                                 void *Pointer, const cuuint64_t *Sizes, const cuuint64_t *Strides,
                                 const int *Lower, const int *Upper, cuuint32_t Channels,
                                 cuuint32_t Pixels, const cuuint32_t *Steps,
                                 CUtensorMapInterleave Interleave, CUtensorMapSwizzle Swizzle,
                                 CUtensorMapL2promotion Promotion, CUtensorMapFloatOOBfill Fill);
CUresult cuTensorMapEncodeIm2colWide(CUtensorMap *Map, CUtensorMapDataType Type, cuuint32_t Rank,
                                     void *Pointer, const cuuint64_t *Sizes,
                                     const cuuint64_t *Strides, int Lower, int Upper,
                                     cuuint32_t Channels, cuuint32_t Pixels,
                                     const cuuint32_t *Steps, CUtensorMapInterleave Interleave,
                                     CUtensorMapIm2ColWideMode Mode, CUtensorMapSwizzle Swizzle,
                                     CUtensorMapL2promotion Promotion,
                                     CUtensorMapFloatOOBfill Fill);
CUresult cuTensorMapReplaceAddress(CUtensorMap *Map, void *Pointer);
CUresult cuOccupancyMaxActiveClusters(int *Clusters, CUfunction Function,
                                      const CUlaunchConfig *Config);
CUresult cuOccupancyMaxPotentialClusterSize(int *Blocks, CUfunction Function,
                                            const CUlaunchConfig *Config);
CUresult cuMulticastCreate(CUmemGenericAllocationHandle *Group,
                           const CUmulticastObjectProp *Properties);
CUresult cuMulticastAddDevice(CUmemGenericAllocationHandle Group, CUdevice Device);
CUresult cuMulticastBindMem(CUmemGenericAllocationHandle Group, size_t GroupOffset,
                            CUmemGenericAllocationHandle Memory, size_t Offset, size_t Bytes,
                            unsigned long long Flags);
CUresult cuMulticastBindAddr(CUmemGenericAllocationHandle Group, size_t GroupOffset,
                             CUdeviceptr Pointer, size_t Bytes, unsigned long long Flags);
CUresult cuMulticastUnbind(CUmemGenericAllocationHandle Group, CUdevice Device, size_t GroupOffset,
                           size_t Bytes);
CUresult cuMulticastGetGranularity(size_t *Bytes, const CUmulticastObjectProp *Properties,
                                   CUmulticastGranularity_flags Option);
CUresult cuDeviceGetDevResource(CUdevice Device, CUdevResource *Resource, CUdevResourceType Type);
CUresult cuCtxGetDevResource(CUcontext Context, CUdevResource *Resource, CUdevResourceType Type);
CUresult cuDevResourceGenerateDesc(CUdevResourceDesc *Described, CUdevResource *Resources,
                                   unsigned Count);
CUresult cuGreenCtxCreate(CUgreenCtx *Green, CUdevResourceDesc Resources, CUdevice Device,
                          unsigned Flags);
CUresult cuGreenCtxDestroy(CUgreenCtx Green);
CUresult cuGreenCtxGetId(CUgreenCtx Green, unsigned long long *Id);
CUresult cuGreenCtxStreamCreate(CUstream *Stream, CUgreenCtx Green, unsigned Flags, int Priority);
CUresult cuCtxFromGreenCtx(CUcontext *Context, CUgreenCtx Green);

UNWARP_END_C

#endif
