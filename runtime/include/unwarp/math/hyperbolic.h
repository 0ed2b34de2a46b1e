// Hyperbolic and error functions, without branches.
#ifndef UNWARP_MATH_HYPERBOLIC_H
#define UNWARP_MATH_HYPERBOLIC_H

#include <unwarp/math/exponential.h>

namespace unwarp::math::detail {

// e^|X| / 2, which is finite for a little longer than e^|X|.
template <class T> UNWARP_INLINE T halfExp(T X) {
  return preciseExp(atMost(magnitude(X), choose<T>(90, 711)), T(-0.0), -1);
}

// e^X where it is known to be normal.
template <class T> UNWARP_INLINE T moderateExp(T X) {
  const T Biased = X * Log2E<T>.High + (Rounder<T> + Bias<T>);
  const T Power = Biased - (Rounder<T> + Bias<T>);
  const T Rest = X - Power * Ln2<T>.High - Power * Ln2<T>.Low;
  return (expSlope(Rest) * Rest + 1) * powerOfTwo<T>(toBits(Biased));
}

template <class T> UNWARP_INLINE T sinh(T X) {
  const T Size = magnitude(X), Square = X * X, Half = halfExp(X);
  const T Near = Size * Square * sinhCurve(Square) + Size;
  return flipSign(Size < 1 ? Near : Half - T(0.25) / Half, toBits(X));
}

template <class T> UNWARP_INLINE T cosh(T X) {
  const T Half = halfExp(X);
  return Half + T(0.25) / Half;
}

template <class T> UNWARP_INLINE T tanh(T X) {
  const T Size = atMost(magnitude(X), T(20)), Square = Size * Size;
  const T Near = Size * Square * tanhCurve(Square) + Size;
  return flipSign(Size < T(0.75) ? Near : 1 - 2 / (moderateExp(2 * Size) + 1), toBits(X));
}

// log(1 + Excess), or log(2 Size) where a square on the way to Excess might overflow.
template <class T> UNWARP_INLINE T areaFunction(T Size, T Excess) {
  const bool Large = Size > T(0x1p30);
  const T Log = log1p(Large ? Size : Excess);
  return Large ? Log + (Ln2<T>.High + Ln2<T>.Low - 1 / Size) : Log;
}

template <class T> UNWARP_INLINE T asinh(T X) {
  const T Size = magnitude(X), Square = X * X;
  return flipSign(areaFunction(Size, Size + Square / (1 + root(1 + Square))), toBits(X));
}

template <class T> UNWARP_INLINE T acosh(T X) {
  const T Excess = X - 1;
  return X < 1 ? NotANumber<T> : areaFunction(X, Excess + root(Excess * Excess + 2 * Excess));
}

template <class T> UNWARP_INLINE T atanh(T X) {
  const T Size = magnitude(X), Ratio = 2 * Size / (1 - Size);
  return flipSign(T(0.5) * log1p(Size < T(0.5) ? Size * Ratio + 2 * Size : Ratio), toBits(X));
}

template <class T> UNWARP_INLINE T erf(T X) {
  const T Size = atMost(magnitude(X), T(6));
  const T Near = Size * erfNearZero(Size * Size) + Size;
  return flipSign(Size < 1 ? Near : 1 - moderateExp(logErfc(Size - 1)), toBits(X));
}

// erfc(X * Scale), where Square is Scale^2 and a power of two.
template <class T> UNWARP_INLINE T erfcOfScaled(T X, T Scale, T Square) {
  const T Size = atMost(magnitude(X), choose<T>(11, 27.5) / Scale), Scaled = Size * Scale;
  const T Factor = Size * -Square, Product = Size * Factor;
  const T Gaussian = preciseExp(Product, fused(Size, Factor, -Product));
  // The quotient's rounding errors would count double, so one step takes them out.
  const T Inverse = 1 / (Scaled + 3), Rough = (Scaled - 3) * Inverse;
  const T Mapped = fused(-Rough, Scaled, fused(T(-3), Rough + 1, Scaled)) * Inverse + Rough;
  const T Tail = fused(Gaussian, scaledErfc(Mapped), Gaussian) / (2 * Scaled + 1);
  return X < 0 ? 2 - Tail : X == 0 ? 1 : Tail;
}
template <class T> UNWARP_INLINE T erfc(T X) { return erfcOfScaled(X, T(1), T(1)); }
template <class T> UNWARP_INLINE T normcdf(T X) {
  return T(0.5) * erfcOfScaled(-X, T(0.7071067811865476), T(0.5));
}

} // namespace unwarp::math::detail

#endif
