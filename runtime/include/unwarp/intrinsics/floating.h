// Floating-point intrinsics: approximations, rounding modes, conversions and reinterpretations.
#ifndef UNWARP_INTRINSICS_FLOATING_H
#define UNWARP_INTRINSICS_FLOATING_H

#include <math_functions.h>
#include <unwarp/math/rounding.h>
#include <vector_types.h>

// The GNU C library declares these names, and leaves them undefined.
#define UNWARP_APPROXIMATION(name)                                                                 \
  extern "C" UNWARP_INLINE float __##name(float X) noexcept { return unwarp::math::fast::name(X); }
// clang-format off
UNWARP_APPROXIMATION(cosf)
UNWARP_APPROXIMATION(exp10f)
UNWARP_APPROXIMATION(expf)
UNWARP_APPROXIMATION(log10f)
UNWARP_APPROXIMATION(log2f)
UNWARP_APPROXIMATION(logf)
UNWARP_APPROXIMATION(sinf)
UNWARP_APPROXIMATION(tanf)
// clang-format on
#undef UNWARP_APPROXIMATION

extern "C" {
UNWARP_INLINE float __tanhf(float X) noexcept { return unwarp::math::fast::tanhf(X); }
UNWARP_INLINE float __powf(float X, float Y) noexcept { return unwarp::math::fast::powf(X, Y); }
UNWARP_INLINE void __sincosf(float X, float *Sine, float *Cosine) noexcept {
  unwarp::math::fast::sincosf(X, Sine, Cosine);
}
}

UNWARP_INLINE float __fdividef(float X, float Y) { return unwarp::math::fast::fdividef(X, Y); }
UNWARP_INLINE float __frsqrt_rn(float X) { return unwarp::rounding::nearestReciprocalRoot(X); }
UNWARP_INLINE float __saturatef(float X) { return unwarp::math::saturate(X); }
UNWARP_REPLACEABLE float saturate(float X) { return __saturatef(X); }

#define UNWARP_ARITHMETIC(suffix, Mode, T, prefix, fma)                                            \
  UNWARP_INLINE T prefix##add_##suffix(T A, T B) { return unwarp::rounding::add(A, B, Mode); }     \
  UNWARP_INLINE T prefix##sub_##suffix(T A, T B) { return unwarp::rounding::add(A, -B, Mode); }    \
  UNWARP_INLINE T prefix##mul_##suffix(T A, T B) {                                                 \
    return unwarp::rounding::multiply(A, B, Mode);                                                 \
  }                                                                                                \
  UNWARP_INLINE T prefix##div_##suffix(T A, T B) { return unwarp::rounding::divide(A, B, Mode); }  \
  UNWARP_INLINE T prefix##rcp_##suffix(T X) { return unwarp::rounding::divide(T(1), X, Mode); }    \
  UNWARP_INLINE T prefix##sqrt_##suffix(T X) { return unwarp::rounding::squareRoot(X, Mode); }     \
  UNWARP_INLINE T fma##_##suffix(T A, T B, T C) {                                                  \
    return unwarp::rounding::multiplyAdd(A, B, C, Mode);                                           \
  }
#define UNWARP_IEEE_FMA(suffix, Mode, T)                                                           \
  UNWARP_NEEDS_SUBNORMALS UNWARP_INLINE T __fmaf_ieee_##suffix(T A, T B, T C) {                    \
    return unwarp::rounding::multiplyAdd(A, B, C, Mode);                                           \
  }
#define UNWARP_PAIRWISE(suffix, Mode, T)                                                           \
  UNWARP_OVERRIDABLE T __fadd2_##suffix(T A, T B) {                                                \
    return {__fadd_##suffix(A.x, B.x), __fadd_##suffix(A.y, B.y)};                                 \
  }                                                                                                \
  UNWARP_OVERRIDABLE T __fmul2_##suffix(T A, T B) {                                                \
    return {__fmul_##suffix(A.x, B.x), __fmul_##suffix(A.y, B.y)};                                 \
  }                                                                                                \
  UNWARP_OVERRIDABLE T __ffma2_##suffix(T A, T B, T C) {                                           \
    return {__fmaf_##suffix(A.x, B.x, C.x), __fmaf_##suffix(A.y, B.y, C.y)};                       \
  }
#define UNWARP_CONVERSION(suffix, Mode, name, To, From, how)                                       \
  UNWARP_INLINE To name##_##suffix(From X) { return unwarp::rounding::how<To>(X, Mode); }
#define UNWARP_CONVERSIONS(integer, Integer, real)                                                 \
  UNWARP_ROUNDING_MODES(UNWARP_CONVERSION, __##real##2##integer, Integer, real, toInteger)         \
  UNWARP_ROUNDING_MODES(UNWARP_CONVERSION, __##integer##2##real, real, Integer, convert)

UNWARP_ROUNDING_MODES(UNWARP_ARITHMETIC, float, __f, __fmaf)
UNWARP_ROUNDING_MODES(UNWARP_ARITHMETIC, double, __d, __fma)
UNWARP_ROUNDING_MODES(UNWARP_IEEE_FMA, float)
UNWARP_ROUNDING_MODES(UNWARP_PAIRWISE, float2)
UNWARP_ROUNDING_MODES(UNWARP_CONVERSION, __double2float, float, double, convert)
UNWARP_CONVERSIONS(int, int, float)
UNWARP_CONVERSIONS(int, int, double)
UNWARP_CONVERSIONS(uint, unsigned, float)
UNWARP_CONVERSIONS(uint, unsigned, double)
UNWARP_CONVERSIONS(ll, long long, float)
UNWARP_CONVERSIONS(ll, long long, double)
UNWARP_CONVERSIONS(ull, unsigned long long, float)
UNWARP_CONVERSIONS(ull, unsigned long long, double)

#undef UNWARP_CONVERSIONS
#undef UNWARP_CONVERSION
#undef UNWARP_PAIRWISE
#undef UNWARP_IEEE_FMA
#undef UNWARP_ARITHMETIC

UNWARP_INLINE int __float_as_int(float X) { return __builtin_bit_cast(int, X); }
UNWARP_INLINE unsigned __float_as_uint(float X) { return __builtin_bit_cast(unsigned, X); }
UNWARP_INLINE float __int_as_float(int X) { return __builtin_bit_cast(float, X); }
UNWARP_INLINE float __uint_as_float(unsigned X) { return __builtin_bit_cast(float, X); }
UNWARP_INLINE long long __double_as_longlong(double X) { return __builtin_bit_cast(long long, X); }
UNWARP_INLINE double __longlong_as_double(long long X) { return __builtin_bit_cast(double, X); }
UNWARP_VECTOR int __double2hiint(double X) { return int(__double_as_longlong(X) >> 32); }
UNWARP_VECTOR int __double2loint(double X) { return int(__double_as_longlong(X)); }
UNWARP_VECTOR double __hiloint2double(int High, int Low) {
  return __builtin_bit_cast(double, static_cast<unsigned long long>(High) << 32 | unsigned(Low));
}

// Spellings from early versions of CUDA.
UNWARP_REPLACEABLE int float_as_int(float X) { return __float_as_int(X); }
UNWARP_REPLACEABLE float int_as_float(int X) { return __int_as_float(X); }

#endif
