// Arithmetic and conversions in IEEE 754's rounding modes. They leave the CPU's own mode alone:
// the nearest result is moved by one step where its error points the wrong way.
#ifndef UNWARP_MATH_ROUNDING_H
#define UNWARP_MATH_ROUNDING_H

#include <unwarp/arithmetic.h>
#include <unwarp/math/bits.h>

// Applies X(suffix, mode, ...) to each rounding mode.
#define UNWARP_ROUNDING_MODES(X, ...)                                                              \
  X(rn, unwarp::rounding::ToNearest, __VA_ARGS__)                                                  \
  X(rz, unwarp::rounding::TowardZero, __VA_ARGS__)                                                 \
  X(ru, unwarp::rounding::Upward, __VA_ARGS__)                                                     \
  X(rd, unwarp::rounding::Downward, __VA_ARGS__)

namespace unwarp::rounding {

// Plain integers, as they are arguments of functions that lane loops call by name. ToOdd keeps
// enough of an inexact value for a second rounding to a narrower format to come out right.
constexpr int ToNearest = 0, TowardZero = 1, Upward = 2, Downward = 3, ToOdd = 4;

namespace detail {
using namespace math::detail;

// The bits of a nearest result, given whether the exact one is larger or smaller in magnitude.
template <class Word>
UNWARP_INLINE Word step(Word Nearest, bool Negative, bool Larger, bool Smaller, int Mode) {
  if (Mode == ToNearest)
    return Nearest;
  const Word Truncated = Smaller ? Nearest - 1 : Nearest;
  if (Mode == ToOdd)
    return (Larger | Smaller) ? Truncated | 1 : Truncated;
  const bool Away = Mode == (Negative ? Downward : Upward);
  return Away ? (Larger ? Nearest + 1 : Nearest) : Truncated;
}

// A + B, unless that overflows. An exact zero has the sign that rounding to nearest gives it.
template <class T> UNWARP_INLINE T sum(T A, T B, int Mode) {
  const T Sum = A + B, Part = Sum - A;
  const T Excess = flipSign((A - (Sum - Part)) + (B - Part), toBits(Sum));
  return fromBits<T>(step(toBits(Sum), Sum < 0, Excess > 0, Excess < 0, Mode));
}

// Clang turns a fused operation with a trivial operand back into a plain one, which it must not
// then fuse with its neighbours.
template <class T> UNWARP_INLINE T fusedAlone(T A, T B, T C) {
#ifdef __clang__
#pragma clang fp contract(off)
#if __clang_major__ < 22
  // Older releases do not apply the pragma to a builtin.
  __asm__("" : "+r"(A), "+r"(B), "+r"(C));
#endif
#endif
  if constexpr (sizeof(T) == 4)
    return __builtin_fmaf(A, B, C);
  else
    return __builtin_fma(A, B, C);
}

} // namespace detail

// To is float or double, and From any arithmetic type up to double.
template <class To, class From> UNWARP_VECTOR To convert(From X, int Mode) {
  using namespace detail;
  if (Mode == ToNearest)
    return To(X);
  double Wide = double(X);
  if constexpr (sizeof(From) == 8 && From(0.5) == 0)
    Wide = sum(double(X >> 32) * 0x1p32, double(unsigned(X)), sizeof(To) == 8 ? Mode : ToOdd);
  const To Nearest = To(Wide);
  const double Excess = magnitude(Wide) - magnitude(double(Nearest));
  return fromBits<To>(step(toBits(Nearest), Wide < 0, Excess > 0, Excess < 0, Mode));
}

template <class T> UNWARP_VECTOR T toWhole(T X, int Mode) {
  using namespace detail;
  if constexpr (sizeof(T) == 4) {
    if (Mode == Upward || Mode == Downward)
      return Mode == Upward ? __builtin_ceilf(X) : __builtin_floorf(X);
  } else if (Mode == Upward || Mode == Downward) {
    return Mode == Upward ? __builtin_ceil(X) : __builtin_floor(X);
  }
  return Mode == ToNearest ? nearest(X) : truncated(X);
}

// Saturates, also where To is narrower than int.
template <class To, class From> UNWARP_VECTOR To toInteger(From X, int Mode) {
  using namespace detail;
  const From Whole = Mode == TowardZero ? X : toWhole(X, Mode);
  if constexpr (sizeof(To) < 4) {
    constexpr int Count = 1 << 8 * sizeof(To), Lowest = To(-1) < 0 ? -Count / 2 : 0;
    return To(gpu::toInteger<int>(atLeast(atMost(Whole, From(Lowest + Count - 1)), From(Lowest))));
  } else {
    return gpu::toInteger<To>(Whole);
  }
}

// Sums and products go through the fused operation, so that no compiler fuses them with another.
UNWARP_VECTOR float multiplyAdd(float A, float B, float C, int Mode) {
  if (Mode == ToNearest)
    return detail::fusedAlone(A, B, C);
  // Negating twice gives an exact zero the sign it has when rounding down.
  const double Sign = Mode == Downward ? -1 : 1;
  return convert<float>(Sign * detail::sum(Sign * A * B, Sign * C, ToOdd), Mode);
}
UNWARP_VECTOR float divide(float A, float B, int Mode) {
  return Mode == ToNearest ? A / B : convert<float>(double(A) / B, Mode);
}
UNWARP_VECTOR float squareRoot(float X, int Mode) {
  return Mode == ToNearest ? detail::root(X) : convert<float>(detail::root(double(X)), Mode);
}
UNWARP_VECTOR float nearestReciprocalRoot(float X) { return float(1 / detail::root(double(X))); }

// Doubles have no wider type to lean on, so these may switch the CPU's mode.
UNWARP_PURE double directedMultiplyAdd(double A, double B, double C, int Mode);
UNWARP_PURE double directedDivide(double A, double B, int Mode);
UNWARP_PURE double directedSquareRoot(double X, int Mode);
UNWARP_VECTOR double nearestMultiplyAdd(double A, double B, double C) {
  return detail::fusedAlone(A, B, C);
}

UNWARP_INLINE double multiplyAdd(double A, double B, double C, int Mode) {
  return Mode == ToNearest ? nearestMultiplyAdd(A, B, C) : directedMultiplyAdd(A, B, C, Mode);
}
UNWARP_INLINE double divide(double A, double B, int Mode) {
  return Mode == ToNearest ? A / B : directedDivide(A, B, Mode);
}
UNWARP_INLINE double squareRoot(double X, int Mode) {
  return Mode == ToNearest ? __builtin_sqrt(X) : directedSquareRoot(X, Mode);
}

template <class T> UNWARP_INLINE T add(T A, T B, int Mode) { return multiplyAdd(A, T(1), B, Mode); }
template <class T> UNWARP_INLINE T multiply(T A, T B, int Mode) {
  // The zero that leaves a product of either sign as it is.
  return multiplyAdd(A, B, Mode == Downward ? T(0) : -T(0), Mode);
}

} // namespace unwarp::rounding

#endif
