// The names without underscores that early versions of CUDA gave to intrinsics. Programs use them
// for other things, so the translator includes this only in a file that misses one.
#ifndef UNWARP_INTRINSICS_OLD_H
#define UNWARP_INTRINSICS_OLD_H

#include <cuda_runtime.h>

#define UNWARP_BY_MODE(name, ...)                                                                  \
  (Mode == cudaRoundZero     ? __##name##_rz(__VA_ARGS__)                                          \
   : Mode == cudaRoundPosInf ? __##name##_ru(__VA_ARGS__)                                          \
   : Mode == cudaRoundMinInf ? __##name##_rd(__VA_ARGS__)                                          \
                             : __##name##_rn(__VA_ARGS__))
#define UNWARP_CONVERSION(To, name, From, Default)                                                 \
  UNWARP_OVERRIDABLE To name(From X, cudaRoundMode Mode = Default) {                               \
    return UNWARP_BY_MODE(name, X);                                                                \
  }
#define UNWARP_CONVERSIONS(real, integer, Integer)                                                 \
  UNWARP_CONVERSION(Integer, real##2##integer, real, cudaRoundZero)                                \
  UNWARP_CONVERSION(real, integer##2##real, Integer, cudaRoundNearest)

UNWARP_CONVERSIONS(float, int, int)
UNWARP_CONVERSIONS(float, uint, unsigned)
UNWARP_CONVERSIONS(double, int, int)
UNWARP_CONVERSIONS(double, uint, unsigned)
UNWARP_CONVERSIONS(double, ll, long long)
UNWARP_CONVERSIONS(double, ull, unsigned long long)
UNWARP_OVERRIDABLE double float2double(float X, cudaRoundMode = cudaRoundNearest) { return X; }
UNWARP_OVERRIDABLE unsigned float_as_uint(float X) { return __float_as_uint(X); }
UNWARP_OVERRIDABLE float uint_as_float(unsigned X) { return __uint_as_float(X); }

UNWARP_OVERRIDABLE double dadd(double A, double B, cudaRoundMode Mode = cudaRoundNearest) {
  return UNWARP_BY_MODE(dadd, A, B);
}
UNWARP_OVERRIDABLE double dsub(double A, double B, cudaRoundMode Mode = cudaRoundNearest) {
  return UNWARP_BY_MODE(dsub, A, B);
}
UNWARP_OVERRIDABLE double dmul(double A, double B, cudaRoundMode Mode = cudaRoundNearest) {
  return UNWARP_BY_MODE(dmul, A, B);
}
UNWARP_OVERRIDABLE double fma(double A, double B, double C, cudaRoundMode Mode) {
  return UNWARP_BY_MODE(fma, A, B, C);
}

#undef UNWARP_CONVERSIONS
#undef UNWARP_CONVERSION
#undef UNWARP_BY_MODE

#define UNWARP_PRODUCT(T, name, intrinsic)                                                         \
  UNWARP_OVERRIDABLE T name(T A, T B) { return intrinsic(A, B); }
UNWARP_PRODUCT(int, mul24, __mul24)
UNWARP_PRODUCT(unsigned, umul24, __umul24)
UNWARP_PRODUCT(int, mulhi, __mulhi)
UNWARP_PRODUCT(unsigned, mulhi, __umulhi)
UNWARP_PRODUCT(long long, mul64hi, __mul64hi)
UNWARP_PRODUCT(unsigned long long, mul64hi, __umul64hi)
#undef UNWARP_PRODUCT

UNWARP_OVERRIDABLE bool all(bool Predicate) { return __all(Predicate); }
UNWARP_OVERRIDABLE bool any(bool Predicate) { return __any(Predicate); }
UNWARP_OVERRIDABLE unsigned ballot(bool Predicate) { return __ballot(Predicate); }
UNWARP_OVERRIDABLE void syncthreads() { __syncthreads(); }
UNWARP_OVERRIDABLE bool syncthreads_and(bool Predicate) { return __syncthreads_and(Predicate); }
UNWARP_OVERRIDABLE bool syncthreads_or(bool Predicate) { return __syncthreads_or(Predicate); }
UNWARP_OVERRIDABLE int syncthreads_count(bool Predicate) { return __syncthreads_count(Predicate); }
UNWARP_OVERRIDABLE void brkpt(int = 0) { __brkpt(); }
UNWARP_OVERRIDABLE void trap() { __trap(); }

#endif
