// The C library's math in a form that vectorizes, within CUDA's error bounds. Where a kernel calls
// NAME, it gets unwarp::math::NAME, or under --use_fast_math unwarp::math::fast::NAME.
#ifndef UNWARP_MATH_H
#define UNWARP_MATH_H

#include <unwarp/arithmetic.h>
#include <unwarp/math/exact.h>
#include <unwarp/math/exponential.h>
#include <unwarp/math/hyperbolic.h>
#include <unwarp/math/trigonometric.h>

namespace unwarp::math {

#define UNWARP_BOTH_PRECISIONS(Define, name) Define(float, name##f, name) Define(double, name, name)

#define UNWARP_UNARY(T, name, generic)                                                             \
  UNWARP_VECTOR T name(T X) { return detail::generic(X); }
#define UNWARP_BINARY(T, name, generic)                                                            \
  UNWARP_VECTOR T name(T X, T Y) { return detail::generic(X, Y); }
#define UNWARP_INSTRUCTION(T, name, generic)                                                       \
  UNWARP_VECTOR T name(T X) { return __builtin_##name(X); }

// The functions below that are not marked have a rare case, which their callers branch around.
#define UNWARP_CIRCULAR(T, name, generic)                                                          \
  UNWARP_VECTOR T name##OfModerate(T X) { return detail::generic(X); }                             \
  UNWARP_PURE inline T name##OfHuge(T X) { return __builtin_##name(X); }                           \
  UNWARP_INLINE T name(T X) {                                                                      \
    if (detail::isHugeAngle(X))                                                                    \
      return name##OfHuge(X);                                                                      \
    return name##OfModerate(X);                                                                    \
  }

#define UNWARP_FMOD(T, name, generic)                                                              \
  UNWARP_VECTOR T name##OfShort(T X, T Y) { return detail::fmod(X, Y); }                           \
  UNWARP_PURE inline T name##OfLong(T X, T Y) { return __builtin_##name(X, Y); }                   \
  UNWARP_INLINE T name(T X, T Y) {                                                                 \
    if (detail::isLongDivision(X, Y))                                                              \
      return name##OfLong(X, Y);                                                                   \
    return name##OfShort(X, Y);                                                                    \
  }

#define UNWARP_LDEXP(T, name, generic)                                                             \
  UNWARP_VECTOR T name##Near(T X, int Exponent) {                                                  \
    return X * detail::powerOfTwo<T>(unsigned(Exponent) + detail::Bias<T>);                        \
  }                                                                                                \
  UNWARP_PURE inline T name##Far(T X, int Exponent) { return __builtin_##name(X, Exponent); }      \
  UNWARP_INLINE T name(T X, int Exponent) {                                                        \
    if (!detail::isNormalExponent<T>(Exponent))                                                    \
      return name##Far(X, Exponent);                                                               \
    return name##Near(X, Exponent);                                                                \
  }

#define UNWARP_FREXP(T, name, generic)                                                             \
  UNWARP_VECTOR T name##Mantissa(T X) { return detail::frexp(X).Mantissa; }                        \
  UNWARP_VECTOR int name##Exponent(T X) { return int(detail::frexp(X).Exponent); }                 \
  UNWARP_INLINE T name(T X, int *Exponent) {                                                       \
    *Exponent = name##Exponent(X);                                                                 \
    return name##Mantissa(X);                                                                      \
  }

#define UNWARP_MODF(T, name, generic)                                                              \
  UNWARP_VECTOR T name##Whole(T X) { return detail::truncated(X); }                                \
  UNWARP_VECTOR T name##Fraction(T X) { return detail::fractionalPart(X); }                        \
  UNWARP_INLINE T name(T X, T *Whole) {                                                            \
    *Whole = name##Whole(X);                                                                       \
    return name##Fraction(X);                                                                      \
  }

#define UNWARP_CLASSIFY(T, name, generic)                                                          \
  UNWARP_VECTOR bool isnan(T X) { return X != X; }                                                 \
  UNWARP_VECTOR bool isinf(T X) { return detail::magnitude(X) == detail::Infinity<T>; }            \
  UNWARP_VECTOR bool isfinite(T X) { return detail::magnitude(X) < detail::Infinity<T>; }          \
  UNWARP_VECTOR bool signbit(T X) { return detail::withSignOf(T(1), X) < 0; }

#define UNWARP_TO_LONG(T, name, generic)                                                           \
  UNWARP_VECTOR long l##name(T X) { return gpu::toInteger<long>(name(X)); }                        \
  UNWARP_VECTOR long long ll##name(T X) { return gpu::toInteger<long long>(name(X)); }

// clang-format off
UNWARP_BOTH_PRECISIONS(UNWARP_INSTRUCTION, ceil)
UNWARP_BOTH_PRECISIONS(UNWARP_INSTRUCTION, fabs)
UNWARP_BOTH_PRECISIONS(UNWARP_INSTRUCTION, floor)
UNWARP_BOTH_PRECISIONS(UNWARP_INSTRUCTION, rint)
UNWARP_BOTH_PRECISIONS(UNWARP_INSTRUCTION, sqrt)
UNWARP_BOTH_PRECISIONS(UNWARP_INSTRUCTION, trunc)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, acos)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, acosh)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, asin)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, asinh)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, atan)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, atanh)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, cbrt)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, cosh)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, cospi)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, erf)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, erfc)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, exp)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, exp10)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, exp2)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, expm1)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, log)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, log10)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, log1p)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, log2)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, normcdf)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, rcbrt)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, round)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, rsqrt)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, sinh)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, sinpi)
UNWARP_BOTH_PRECISIONS(UNWARP_UNARY, tanh)
UNWARP_BOTH_PRECISIONS(UNWARP_BINARY, atan2)
UNWARP_BOTH_PRECISIONS(UNWARP_BINARY, copysign)
UNWARP_BOTH_PRECISIONS(UNWARP_BINARY, fdim)
UNWARP_BOTH_PRECISIONS(UNWARP_BINARY, fmax)
UNWARP_BOTH_PRECISIONS(UNWARP_BINARY, fmin)
UNWARP_BOTH_PRECISIONS(UNWARP_BINARY, hypot)
UNWARP_BOTH_PRECISIONS(UNWARP_BINARY, pow)
UNWARP_BOTH_PRECISIONS(UNWARP_BINARY, rhypot)
UNWARP_BOTH_PRECISIONS(UNWARP_CIRCULAR, cos)
UNWARP_BOTH_PRECISIONS(UNWARP_CIRCULAR, sin)
UNWARP_BOTH_PRECISIONS(UNWARP_CIRCULAR, tan)
UNWARP_BOTH_PRECISIONS(UNWARP_FMOD, fmod)
UNWARP_BOTH_PRECISIONS(UNWARP_LDEXP, ldexp)
UNWARP_BOTH_PRECISIONS(UNWARP_LDEXP, scalbn)
UNWARP_BOTH_PRECISIONS(UNWARP_FREXP, frexp)
UNWARP_BOTH_PRECISIONS(UNWARP_MODF, modf)
UNWARP_BOTH_PRECISIONS(UNWARP_CLASSIFY, )
UNWARP_BOTH_PRECISIONS(UNWARP_TO_LONG, rint)
UNWARP_BOTH_PRECISIONS(UNWARP_TO_LONG, round)
// clang-format on

UNWARP_VECTOR float fmaf(float A, float B, float C) { return detail::fused(A, B, C); }
UNWARP_VECTOR double fma(double A, double B, double C) { return detail::fused(A, B, C); }
UNWARP_VECTOR float nearbyintf(float X) { return detail::nearest(X); }
UNWARP_VECTOR double nearbyint(double X) { return detail::nearest(X); }
UNWARP_VECTOR bool signbitf(float X) { return signbit(X); }

// Declared here, since <math.h> would add a fifth to the time that small lane loops take to
// compile.
namespace detail {
extern "C" double lgamma_r(double, int *) noexcept;
extern "C" long double lgammal_r(long double, int *) noexcept;
} // namespace detail

// The C library's own exceed CUDA's bounds, and its lgamma writes a global variable.
UNWARP_PURE inline double tgamma(double X) { return double(__builtin_tgammal(X)); }
UNWARP_PURE inline float tgammaf(float X) { return float(__builtin_tgammal(X)); }
UNWARP_PURE inline double lgamma(double X) {
  int Sign;
  return double(detail::lgammal_r(X, &Sign));
}
UNWARP_PURE inline float lgammaf(float X) {
  int Sign;
  return float(detail::lgamma_r(X, &Sign));
}

// Clamps to the range from 0 to 1, and makes NaN 0.
UNWARP_VECTOR float saturate(float X) { return detail::atMost(X > 0 ? X : 0, 1.0f); }

UNWARP_VECTOR int abs(int X) { return X < 0 ? int(0 - unsigned(X)) : X; }
UNWARP_VECTOR long labs(long X) { return X < 0 ? long(0 - static_cast<unsigned long>(X)) : X; }
UNWARP_VECTOR long long llabs(long long X) { return labs(X); }

UNWARP_INLINE void sincosf(float X, float *Sine, float *Cosine) {
  *Sine = sinf(X);
  *Cosine = cosf(X);
}
UNWARP_INLINE void sincos(double X, double *Sine, double *Cosine) {
  *Sine = sin(X);
  *Cosine = cos(X);
}

// Within the bounds of __expf and its kin.
namespace fast {

// An approximate division multiplies by a reciprocal, which is zero beyond 2^126.
UNWARP_VECTOR float divisor(float Y) {
  return detail::magnitude(Y) > 0x1p126f ? detail::withSignOf(detail::Infinity<float>, Y) : Y;
}
UNWARP_VECTOR float fdividef(float X, float Y) { return X / divisor(Y); }

UNWARP_VECTOR float exp2f(float X) { return detail::roughExp2(X); }
UNWARP_VECTOR float expf(float X) { return exp2f(X * 1.44269504f); }
UNWARP_VECTOR float exp10f(float X) { return exp2f(X * 3.32192809f); }
UNWARP_VECTOR float log2f(float X) { return detail::roughLog2(X); }
UNWARP_VECTOR float logf(float X) { return log2f(X) * 0.693147181f; }
UNWARP_VECTOR float log10f(float X) { return log2f(X) * 0.301029996f; }
UNWARP_VECTOR float sinf(float X) { return detail::roughSin(X); }
UNWARP_VECTOR float cosf(float X) { return detail::roughCos(X); }
UNWARP_VECTOR float tanf(float X) { return sinf(X) / cosf(X); }
// A GPU's instruction keeps a subnormal value, even under -ftz=true. The test is on bits, so that
// it does not depend on the CPU's flushing.
UNWARP_UNFLUSHED UNWARP_VECTOR float tanhf(float X) {
  return detail::toBits(X) & 0x7f800000 ? detail::tanh(X) : X;
}
UNWARP_VECTOR float powf(float X, float Y) {
  if (detail::isKnown(Y, 2.0f))
    return X < 0 ? detail::NotANumber<float> : X * X;
  return exp2f(Y * log2f(X));
}
UNWARP_INLINE void sincosf(float X, float *Sine, float *Cosine) {
  *Sine = sinf(X);
  *Cosine = cosf(X);
}

} // namespace fast

// What -ftz=true changes in more than arguments and results.
namespace flushed {
UNWARP_PURE inline float nextafterf(float X, float Y) {
  const bool LeavesZero = X == 0 && (Y < 0 || Y > 0);
  return LeavesZero ? detail::withSignOf(detail::SmallestNormal<float>, Y)
                    : __builtin_nextafterf(X, Y);
}
} // namespace flushed

// Under -ftz=true, device code takes the operands and results of its arithmetic through this.
UNWARP_VECTOR float flush(float X) {
  return detail::fromBits<float>(detail::toBits(X) &
                                 (detail::toBits(X) & 0x7f800000 ? ~0u : 1u << 31));
}
// Has the calling thread's CPU do the same, to doubles too, or stop doing so.
void setProcessorFlushing(bool Flushes);

#undef UNWARP_TO_LONG
#undef UNWARP_CLASSIFY
#undef UNWARP_MODF
#undef UNWARP_FREXP
#undef UNWARP_LDEXP
#undef UNWARP_FMOD
#undef UNWARP_CIRCULAR
#undef UNWARP_INSTRUCTION
#undef UNWARP_BINARY
#undef UNWARP_UNARY
#undef UNWARP_BOTH_PRECISIONS

} // namespace unwarp::math

#endif
