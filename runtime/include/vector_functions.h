/* make_int2 and its kin, for C and C++. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include <unwarp/api/enter.h>

#include <cuda_runtime_api.h>

#ifdef __cplusplus
#define UNWARP_MAKER inline __attribute__((always_inline))
#else
#define UNWARP_MAKER static __inline__ __attribute__((always_inline))
#endif

#define UNWARP_MAKE(name, parameters, ...)                                                         \
  UNWARP_MAKER name make_##name parameters {                                                       \
    name Made = {__VA_ARGS__};                                                                     \
    return Made;                                                                                   \
  }

#define UNWARP_MAKE_FAMILY(family, T)                                                              \
  UNWARP_MAKE(family##1, (T x), x)                                                                 \
  UNWARP_MAKE(family##2, (T x, T y), x, y)                                                         \
  UNWARP_MAKE(family##3, (T x, T y, T z), x, y, z)                                                 \
  UNWARP_MAKE(family##4, (T x, T y, T z, T w), x, y, z, w)

#define UNWARP_MAKE_WIDE_FAMILY(family, T)                                                         \
  UNWARP_MAKE(family##4_16a, (T x, T y, T z, T w), x, y, z, w)                                     \
  UNWARP_MAKE(family##4_32a, (T x, T y, T z, T w), x, y, z, w)

UNWARP_VECTOR_FAMILIES(UNWARP_MAKE_FAMILY)
UNWARP_WIDE_VECTOR_FAMILIES(UNWARP_MAKE_WIDE_FAMILY)

#undef UNWARP_MAKE_WIDE_FAMILY
#undef UNWARP_MAKE_FAMILY
#undef UNWARP_MAKE
#undef UNWARP_MAKER

#include <unwarp/api/leave.h>

#endif
