// Functions whose results are exactly defined, without branches.
#ifndef UNWARP_MATH_EXACT_H
#define UNWARP_MATH_EXACT_H

#include <unwarp/math/bits.h>

namespace unwarp::math::detail {

// Whether the compiler can see that X is a number, and not this zero.
template <class T> UNWARP_INLINE bool isKnownNotToBe(T X, T Zero) {
  return __builtin_constant_p(X) && X == X && toBits(X) != toBits(Zero);
}

// Both pass over a NaN, and put -0 below +0. A constant bound usually leaves one instruction.
template <class T> UNWARP_INLINE T fmin(T X, T Y) {
  const T Lesser = X < Y ? X : Y;
  if (isKnownNotToBe(Y, T(0)))
    return Lesser;
  if (isKnownNotToBe(X, T(0)))
    return Y < X ? Y : X;
  const T Tie = X == Y ? X : T(0);
  return Y != Y ? X : fromBits<T>(toBits(Lesser) | toBits(Tie));
}
template <class T> UNWARP_INLINE T fmax(T X, T Y) {
  const T Greater = X > Y ? X : Y;
  if (isKnownNotToBe(Y, -T(0)))
    return Greater;
  if (isKnownNotToBe(X, -T(0)))
    return Y > X ? Y : X;
  const T Tie = X == Y ? X : fromBits<T>(~Bits<T>(0));
  return Y != Y ? X : fromBits<T>(toBits(Greater) & toBits(Tie));
}
template <class T> UNWARP_INLINE T fdim(T X, T Y) { return X <= Y ? 0 : X - Y; }
template <class T> UNWARP_INLINE T copysign(T X, T Y) { return withSignOf(X, Y); }

template <class T> UNWARP_INLINE T round(T X) {
  return truncated(X + withSignOf(choose<T>(0.4999999701976776, 0.49999999999999994), X));
}

// Whether fmod below would need a quotient of more bits than the format has.
template <class T> UNWARP_INLINE bool isLongDivision(T X, T Y) {
  return !((magnitude(X) < magnitude(Y) * FirstWhole<T>)&(magnitude(Y) < Infinity<T>));
}
template <class T> UNWARP_INLINE T fmod(T X, T Y) {
  const T Divisor = magnitude(Y);
  const T Rest = fused(-truncated(magnitude(X) / Divisor), Divisor, magnitude(X));
  return flipSign(Rest < 0 ? Rest + Divisor : Rest, toBits(X));
}

template <class T> UNWARP_INLINE bool isNormalExponent(int Exponent) {
  return (Exponent > -Bias<T>)&(Exponent <= Bias<T>);
}

// X / 2^Exponent lies from 1/2 up to 1, unless X is zero or not finite.
template <class T> UNWARP_INLINE Scientific<T> frexp(T X) {
  const Scientific<T> Parts = scientific(magnitude(X));
  const bool Ordinary = isPositiveFinite(magnitude(X)), Halve = Parts.Mantissa >= 1;
  const T Mantissa = flipSign(Halve ? T(0.5) * Parts.Mantissa : Parts.Mantissa, toBits(X));
  return {Ordinary ? Mantissa : X, Ordinary ? Parts.Exponent + (Halve ? T(1) : T(0)) : 0};
}

template <class T> UNWARP_INLINE T fractionalPart(T X) {
  return withSignOf(magnitude(X) == Infinity<T> ? 0 : X - truncated(X), X);
}

} // namespace unwarp::math::detail

#endif
