/* IEEE 754's half precision. C sees only the raw structs. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include <unwarp/api/enter.h>

#include <cuda_runtime.h>
#include <string.h>

typedef struct {
  unsigned short x;
} __half_raw;
typedef struct __attribute__((aligned(4))) {
  unsigned short x, y;
} __half2_raw;

#ifdef UNWARP_CXX11
#define __CUDA_FP16_TYPES_EXIST__
extern "C++" {
#include <unwarp/narrow/encoding.h>

#define UNWARP_TYPE __half
#define UNWARP_RAW __half_raw
#define UNWARP_PAIR __half2
#define UNWARP_PAIR_RAW __half2_raw
#define UNWARP_NAME(before, after) before##half##after
#define UNWARP_FORMAT(function) unwarp::narrow::function##Half
#define UNWARP_IS_HALF true
#define UNWARP_COMPUTES UNWARP_UNFLUSHED
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define UNWARP_EXPLICIT explicit
#else
#define UNWARP_EXPLICIT
#endif
#if defined(__CUDA_FP16_DISABLE_IMPLICIT_INTEGER_CONVERTS_FOR_HOST_COMPILERS__) &&                 \
    !defined(__CUDACC__)
#define UNWARP_EXPLICIT_INTEGERS explicit
#else
#define UNWARP_EXPLICIT_INTEGERS UNWARP_EXPLICIT
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define UNWARP_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define UNWARP_PAIR_OPERATORS
#endif
#include <unwarp/narrow/scalar.inc>

#include <unwarp/narrow/pair.inc>

UNWARP_INLINE __half2 __half2half2(__half A) { return {A, A}; }
}

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#endif

#include <unwarp/api/leave.h>

#endif
