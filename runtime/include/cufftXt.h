/* cuFFT's callbacks, and its plans by data type. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include <unwarp/api/enter.h>

#include <cufft.h>

UNWARP_BEGIN_C

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX,
  CUFFT_CB_LD_COMPLEX_DOUBLE,
  CUFFT_CB_LD_REAL,
  CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX,
  CUFFT_CB_ST_COMPLEX_DOUBLE,
  CUFFT_CB_ST_REAL,
  CUFFT_CB_ST_REAL_DOUBLE,
  CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

#define UNWARP_CUFFT_CALLBACKS(letter, T)                                                          \
  typedef T (*cufftCallbackLoad##letter)(void *In, size_t Offset, void *Context, void *Shared);    \
  typedef void (*cufftCallbackStore##letter)(void *Out, size_t Offset, T Element, void *Context,   \
                                             void *Shared);
UNWARP_CUFFT_CALLBACKS(C, cufftComplex)
UNWARP_CUFFT_CALLBACKS(Z, cufftDoubleComplex)
UNWARP_CUFFT_CALLBACKS(R, cufftReal)
UNWARP_CUFFT_CALLBACKS(D, cufftDoubleReal)
#undef UNWARP_CUFFT_CALLBACKS

cufftResult cufftXtSetCallback(cufftHandle Handle, void **Function, cufftXtCallbackType Type,
                               void **Context);
cufftResult cufftXtSetCallbackSharedSize(cufftHandle Handle, cufftXtCallbackType Type,
                                         size_t Bytes);
cufftResult cufftXtClearCallback(cufftHandle Handle, cufftXtCallbackType Type);

cufftResult cufftXtMakePlanMany(cufftHandle Handle, int Rank, long long *Sizes, long long *InShape,
                                long long InStride, long long InDistance, cudaDataType InType,
                                long long *OutShape, long long OutStride, long long OutDistance,
                                cudaDataType OutType, long long Batch, size_t *WorkSize,
                                cudaDataType ComputeType);
cufftResult cufftXtGetSizeMany(cufftHandle Handle, int Rank, long long *Sizes, long long *InShape,
                               long long InStride, long long InDistance, cudaDataType InType,
                               long long *OutShape, long long OutStride, long long OutDistance,
                               cudaDataType OutType, long long Batch, size_t *WorkSize,
                               cudaDataType ComputeType);
cufftResult cufftXtExec(cufftHandle Handle, void *In, void *Out, int Direction);

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
