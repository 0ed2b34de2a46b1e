/* The upper half of a float. C sees only the raw structs. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include <unwarp/api/enter.h>

#include <cuda_fp16.h>

typedef struct {
  unsigned short x;
} __nv_bfloat16_raw;
typedef struct __attribute__((aligned(4))) {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef UNWARP_CXX11
#define __CUDA_BF16_TYPES_EXIST__
extern "C++" {
#include <unwarp/narrow/encoding.h>

#define UNWARP_TYPE __nv_bfloat16
#define UNWARP_RAW __nv_bfloat16_raw
#define UNWARP_PAIR __nv_bfloat162
#define UNWARP_PAIR_RAW __nv_bfloat162_raw
#define UNWARP_NAME(before, after) before##bfloat16##after
#define UNWARP_FORMAT(function) unwarp::narrow::function##Bfloat
#define UNWARP_IS_HALF false
#define UNWARP_COMPUTES UNWARP_NEEDS_SUBNORMALS
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define UNWARP_EXPLICIT explicit
#else
#define UNWARP_EXPLICIT
#endif
#if defined(__CUDA_BF16_DISABLE_IMPLICIT_INTEGER_CONVERTS_FOR_HOST_COMPILERS__) &&                 \
    !defined(__CUDACC__)
#define UNWARP_EXPLICIT_INTEGERS explicit
#else
#define UNWARP_EXPLICIT_INTEGERS UNWARP_EXPLICIT
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define UNWARP_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define UNWARP_PAIR_OPERATORS
#endif
#include <unwarp/narrow/scalar.inc>

#include <unwarp/narrow/pair.inc>

UNWARP_INLINE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 A) { return {A, A}; }
}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#endif

#include <unwarp/api/leave.h>

#endif
