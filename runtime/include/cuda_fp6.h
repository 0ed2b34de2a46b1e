// The 6-bit floating-point formats E2M3 and E3M2, singly and in twos and fours.
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__

#include <unwarp/api/enter.h>

#include <cuda_fp8.h>

typedef __nv_fp8_storage_t __nv_fp6_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp6x2_storage_t;
typedef __nv_fp8x4_storage_t __nv_fp6x4_storage_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef UNWARP_CXX11
#define __CUDA_FP6_TYPES_EXIST__
extern "C++" {
UNWARP_TINY_TYPES(fp6, e2m3, E2M3)
UNWARP_TINY_TYPES(fp6, e3m2, E3M2)

#define UNWARP_FP6_FORMAT (Format == __NV_E3M2 ? unwarp::narrow::E3M2 : unwarp::narrow::E2M3)
UNWARP_TINY_ENCODERS(fp6, fp6, bfloat16raw2, (UNWARP_FP6_FORMAT, true, Rounding),
                     __nv_fp6_interpretation_t Format, cudaRoundMode Rounding)
UNWARP_TINY_DECODERS(fp6, UNWARP_FP6_FORMAT)
#undef UNWARP_FP6_FORMAT
}
#endif

#include <unwarp/api/leave.h>

#endif
