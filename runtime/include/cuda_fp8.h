// The 8-bit floating-point formats E4M3, E5M2 and E8M0, singly and in twos and fours.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include <unwarp/api/enter.h>

#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef UNWARP_CXX11
#define __CUDA_FP8_TYPES_EXIST__
extern "C++" {
#include <unwarp/narrow/tiny.h>

UNWARP_TINY_TYPES(fp8, e4m3, E4M3)
UNWARP_TINY_TYPES(fp8, e5m2, E5M2)
UNWARP_TINY_TYPES(fp8, e8m0, E8M0)

#define UNWARP_FP8_FORMAT (Format == __NV_E5M2 ? unwarp::narrow::E5M2 : unwarp::narrow::E4M3)
UNWARP_TINY_ENCODERS(fp8, fp8, bfloat16raw2,
                     (UNWARP_FP8_FORMAT, Saturation == __NV_SATFINITE, cudaRoundNearest),
                     __nv_saturation_t Saturation, __nv_fp8_interpretation_t Format)
UNWARP_TINY_DECODERS(fp8, UNWARP_FP8_FORMAT)
#undef UNWARP_FP8_FORMAT

UNWARP_TINY_ENCODERS(e8m0, fp8, bfloat162raw,
                     (unwarp::narrow::E8M0, Saturation == __NV_SATFINITE, Rounding),
                     __nv_saturation_t Saturation, cudaRoundMode Rounding)
UNWARP_INLINE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t X) {
  return __nv_bfloat16(unwarp::narrow::decodeTiny(X, unwarp::narrow::E8M0));
}
UNWARP_INLINE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t X) {
  return {__nv_cvt_e8m0_to_bf16raw(X & 0xff).x, __nv_cvt_e8m0_to_bf16raw(X >> 8).x};
}
}
#endif

#include <unwarp/api/leave.h>

#endif
