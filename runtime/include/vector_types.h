/* CUDA's vector types, with its sizes and alignments, for C and C++. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include <unwarp/api/enter.h>

#include <host_defines.h>

/* Applies X(family, element type) to each family of vectors. */
#define UNWARP_VECTOR_FAMILIES(X)                                                                  \
  X(char, signed char)                                                                             \
  X(uchar, unsigned char)                                                                          \
  X(short, short)                                                                                  \
  X(ushort, unsigned short)                                                                        \
  X(int, int)                                                                                      \
  X(uint, unsigned int)                                                                            \
  X(float, float)                                                                                  \
  UNWARP_WIDE_VECTOR_FAMILIES(X)

/* The families whose four-element type also comes with an alignment in its name. */
#define UNWARP_WIDE_VECTOR_FAMILIES(X)                                                             \
  X(long, long)                                                                                    \
  X(ulong, unsigned long)                                                                          \
  X(longlong, long long)                                                                           \
  X(ulonglong, unsigned long long)                                                                 \
  X(double, double)

#define UNWARP_VECTOR_TYPE(name, T, alignment, ...)                                                \
  struct __attribute__((aligned(alignment))) name {                                                \
    T __VA_ARGS__;                                                                                 \
  };                                                                                               \
  typedef struct name name;

#define UNWARP_VECTOR_FAMILY(family, T)                                                            \
  UNWARP_VECTOR_TYPE(family##1, T, sizeof(T), x)                                                   \
  UNWARP_VECTOR_TYPE(family##2, T, 2 * sizeof(T), x, y)                                            \
  UNWARP_VECTOR_TYPE(family##3, T, sizeof(T), x, y, z)                                             \
  UNWARP_VECTOR_TYPE(family##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16, x, y, z, w)

#define UNWARP_WIDE_VECTOR_FAMILY(family, T)                                                       \
  UNWARP_VECTOR_TYPE(family##4_16a, T, 16, x, y, z, w)                                             \
  UNWARP_VECTOR_TYPE(family##4_32a, T, 32, x, y, z, w)

UNWARP_VECTOR_FAMILIES(UNWARP_VECTOR_FAMILY)
UNWARP_WIDE_VECTOR_FAMILIES(UNWARP_WIDE_VECTOR_FAMILY)

#undef UNWARP_WIDE_VECTOR_FAMILY
#undef UNWARP_VECTOR_FAMILY
#undef UNWARP_VECTOR_TYPE

struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  UNWARP_CONSTEXPR dim3(unsigned int X = 1, unsigned int Y = 1, unsigned int Z = 1)
      : x(X), y(Y), z(Z) {}
  UNWARP_CONSTEXPR dim3(uint3 V) : x(V.x), y(V.y), z(V.z) {}
  UNWARP_CONSTEXPR operator uint3() const { return uint3{x, y, z}; }
#endif
};
typedef struct dim3 dim3;

#include <unwarp/api/leave.h>

#endif
