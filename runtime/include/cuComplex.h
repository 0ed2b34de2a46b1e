/* Complex numbers in both precisions, for C and C++, host and device. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <unwarp/api/enter.h>

#include <math.h>
#include <vector_types.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#ifdef __cplusplus
#define UNWARP_COMPLEX_INLINE inline
#else
#define UNWARP_COMPLEX_INLINE static __inline__
#endif

#define UNWARP_COMPLEX(Complex, T, f)                                                              \
  UNWARP_COMPLEX_INLINE Complex make_##Complex(T Real, T Imaginary) {                              \
    Complex Made = {Real, Imaginary};                                                              \
    return Made;                                                                                   \
  }                                                                                                \
  UNWARP_COMPLEX_INLINE T cuCreal##f(Complex A) { return A.x; }                                    \
  UNWARP_COMPLEX_INLINE T cuCimag##f(Complex A) { return A.y; }                                    \
  UNWARP_COMPLEX_INLINE T cuCabs##f(Complex A) { return hypot##f(A.x, A.y); }                      \
  UNWARP_COMPLEX_INLINE Complex cuConj##f(Complex A) { return make_##Complex(A.x, -A.y); }         \
  UNWARP_COMPLEX_INLINE Complex cuCadd##f(Complex A, Complex B) {                                  \
    return make_##Complex(A.x + B.x, A.y + B.y);                                                   \
  }                                                                                                \
  UNWARP_COMPLEX_INLINE Complex cuCsub##f(Complex A, Complex B) {                                  \
    return make_##Complex(A.x - B.x, A.y - B.y);                                                   \
  }                                                                                                \
  UNWARP_COMPLEX_INLINE Complex cuCmul##f(Complex A, Complex B) {                                  \
    return make_##Complex(A.x * B.x - A.y * B.y, A.x * B.y + A.y * B.x);                           \
  }                                                                                                \
  UNWARP_COMPLEX_INLINE Complex cuCfma##f(Complex A, Complex B, Complex C) {                       \
    return make_##Complex(A.x * B.x + C.x - A.y * B.y, A.x * B.y + C.y + A.y * B.x);               \
  }                                                                                                \
  /* Both operands are scaled first, so that the divisor's square cannot overflow. */              \
  UNWARP_COMPLEX_INLINE Complex cuCdiv##f(Complex A, Complex B) {                                  \
    const T Scale = 1 / (fabs##f(B.x) + fabs##f(B.y));                                             \
    const Complex Conjugate = make_##Complex(B.x * Scale, -B.y * Scale);                           \
    const Complex Product = cuCmul##f(make_##Complex(A.x * Scale, A.y * Scale), Conjugate);        \
    const T Inverse = 1 / (Conjugate.x * Conjugate.x + Conjugate.y * Conjugate.y);                 \
    return make_##Complex(Product.x * Inverse, Product.y * Inverse);                               \
  }

UNWARP_COMPLEX(cuFloatComplex, float, f)
UNWARP_COMPLEX(cuDoubleComplex, double, )

UNWARP_COMPLEX_INLINE cuComplex make_cuComplex(float Real, float Imaginary) {
  return make_cuFloatComplex(Real, Imaginary);
}
UNWARP_COMPLEX_INLINE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex A) {
  return make_cuDoubleComplex(A.x, A.y);
}
UNWARP_COMPLEX_INLINE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex A) {
  return make_cuFloatComplex((float)A.x, (float)A.y);
}

#undef UNWARP_COMPLEX
#undef UNWARP_COMPLEX_INLINE

#include <unwarp/api/leave.h>

#endif
