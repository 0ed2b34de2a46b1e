// The 4-bit floating-point format E2M1, singly and in twos and fours.
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__

#include <unwarp/api/enter.h>

#include <cuda_fp6.h>

typedef __nv_fp8_storage_t __nv_fp4_storage_t;
typedef __nv_fp8_storage_t __nv_fp4x2_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef UNWARP_CXX11
#define __CUDA_FP4_TYPES_EXIST__
extern "C++" {
UNWARP_TINY_TYPES(fp4, e2m1, E2M1)

#define UNWARP_FP4_FORMAT (void(Format), unwarp::narrow::E2M1)
UNWARP_TINY_ENCODERS(fp4, fp4, bfloat16raw2, (UNWARP_FP4_FORMAT, true, Rounding),
                     __nv_fp4_interpretation_t Format, cudaRoundMode Rounding)
UNWARP_TINY_DECODERS(fp4, UNWARP_FP4_FORMAT)
#undef UNWARP_FP4_FORMAT
}
#endif

#include <unwarp/api/leave.h>

#endif
