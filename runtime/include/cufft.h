/* cuFFT. Link with -lcufft. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include <unwarp/api/enter.h>

#include <cuComplex.h>
#include <driver_types.h>
#include <library_types.h>

#define CUFFTAPI
#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION (CUFFT_VER_MAJOR * 1000 + CUFFT_VER_MINOR * 100 + CUFFT_VER_PATCH)

#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1
#define CUFFT_PLAN_NULL (-1)

UNWARP_BEGIN_C

typedef enum cufftResult_t {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE,
  CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED,
  CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE,
  CUFFT_NVJITLINK_FAILURE,
  CUFFT_NVSHMEM_FAILURE
} cufftResult,
    cufftResult_t;

typedef enum cufftType_t {
  CUFFT_R2C = 0x2a,
  CUFFT_C2R = 0x2c,
  CUFFT_C2C = 0x29,
  CUFFT_D2Z = 0x6a,
  CUFFT_Z2D = 0x6c,
  CUFFT_Z2Z = 0x69
} cufftType,
    cufftType_t;

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

cufftResult cufftGetVersion(int *Version);
cufftResult cufftGetProperty(libraryPropertyType Type, int *Value);

cufftResult cufftCreate(cufftHandle *Handle);
cufftResult cufftDestroy(cufftHandle Handle);
cufftResult cufftSetStream(cufftHandle Handle, cudaStream_t Stream);

/* Each shape of transform can be planned at once, planned for a handle, or asked its work size. */
#define UNWARP_CUFFT_SHAPE(name, ...)                                                              \
  cufftResult cufftPlan##name(cufftHandle *Handle, __VA_ARGS__);                                   \
  cufftResult cufftMakePlan##name(cufftHandle Handle, __VA_ARGS__, size_t *WorkSize);              \
  cufftResult cufftGetSize##name(cufftHandle Handle, __VA_ARGS__, size_t *WorkSize);               \
  cufftResult cufftEstimate##name(__VA_ARGS__, size_t *WorkSize);
UNWARP_CUFFT_SHAPE(1d, int X, cufftType Type, int Batch)
UNWARP_CUFFT_SHAPE(2d, int X, int Y, cufftType Type)
UNWARP_CUFFT_SHAPE(3d, int X, int Y, int Z, cufftType Type)
UNWARP_CUFFT_SHAPE(Many, int Rank, int *Sizes, int *InShape, int InStride, int InDistance,
                   int *OutShape, int OutStride, int OutDistance, cufftType Type, int Batch)
#undef UNWARP_CUFFT_SHAPE

cufftResult cufftMakePlanMany64(cufftHandle Handle, int Rank, long long *Sizes, long long *InShape,
                                long long InStride, long long InDistance, long long *OutShape,
                                long long OutStride, long long OutDistance, cufftType Type,
                                long long Batch, size_t *WorkSize);
cufftResult cufftGetSizeMany64(cufftHandle Handle, int Rank, long long *Sizes, long long *InShape,
                               long long InStride, long long InDistance, long long *OutShape,
                               long long OutStride, long long OutDistance, cufftType Type,
                               long long Batch, size_t *WorkSize);

/* Plans need no work area from the program. */
cufftResult cufftGetSize(cufftHandle Handle, size_t *WorkSize);
cufftResult cufftSetWorkArea(cufftHandle Handle, void *Area);
cufftResult cufftSetAutoAllocation(cufftHandle Handle, int Enable);

cufftResult cufftExecC2C(cufftHandle Handle, cufftComplex *In, cufftComplex *Out, int Direction);
cufftResult cufftExecR2C(cufftHandle Handle, cufftReal *In, cufftComplex *Out);
cufftResult cufftExecC2R(cufftHandle Handle, cufftComplex *In, cufftReal *Out);
cufftResult cufftExecZ2Z(cufftHandle Handle, cufftDoubleComplex *In, cufftDoubleComplex *Out,
                         int Direction);
cufftResult cufftExecD2Z(cufftHandle Handle, cufftDoubleReal *In, cufftDoubleComplex *Out);
cufftResult cufftExecZ2D(cufftHandle Handle, cufftDoubleComplex *In, cufftDoubleReal *Out);

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
