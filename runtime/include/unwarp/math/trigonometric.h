// Circular functions and their inverses, without branches.
#ifndef UNWARP_MATH_TRIGONOMETRIC_H
#define UNWARP_MATH_TRIGONOMETRIC_H

#include <unwarp/math/bits.h>
#include <unwarp/math/polynomials.h>

namespace unwarp::math::detail {

template <class T> constexpr Pair<T> HalfPi = {Pi<T>.High / 2, Pi<T>.Low / 2};

// Whether X is beyond the reach of reduceAngle.
template <class T> UNWARP_INLINE bool isHugeAngle(T X) {
  return magnitude(X) > choose<T>(0x1p17, 0x1p31);
}

// Quadrant (in its low bits) right angles, plus Rest, which is about an eighth of a turn at most.
template <class T> struct Angle {
  Bits<T> Quadrant;
  Pair<T> Rest;
};

template <class T> UNWARP_INLINE Angle<T> reduceAngle(T X) {
  constexpr T Lowest = choose<T>(-1.7151245100058819e-15, -1.4973849048591698e-33);
  const T Biased = X * T(0.6366197723675814) + Rounder<T>, Count = Rounder<T> - Biased;
  const T Exact = fused(Count, HalfPi<T>.High, X), Close = fused(Count, HalfPi<T>.Low, Exact);
  const T Rest = Count * Lowest + Close;
  return {toBits(Biased), {Rest, Count * Lowest + fused(Count, HalfPi<T>.Low, Exact - Rest)}};
}

// The sine in a quadrant, from the sine and cosine of the rest.
template <class T> UNWARP_INLINE T inQuadrant(Bits<T> Quadrant, T Sine, T Cosine) {
  return flipSign(Quadrant & 1 ? Cosine : Sine, Quadrant << (SignPosition<T> - 1));
}

template <class T> UNWARP_INLINE T sinAfter(T X, unsigned RightAngles) {
  const Angle<T> Reduced = reduceAngle(X);
  const T Rest = Reduced.Rest.High, Square = Rest * Rest;
  return inQuadrant(Reduced.Quadrant + RightAngles, Rest * Square * sinCurve(Square) + Rest,
                    Square * cosCurve(Square) + 1);
}
template <class T> UNWARP_INLINE T sin(T X) {
  return flipSign(sinAfter(magnitude(X), 0), toBits(X));
}
template <class T> UNWARP_INLINE T cos(T X) { return sinAfter(magnitude(X), 1); }

template <class T> UNWARP_INLINE T tan(T X) {
  const Angle<T> Reduced = reduceAngle(magnitude(X));
  const T Rest = Reduced.Rest.High, Square = Rest * Rest;
  T Tail = Rest * Square * tanCurve(Square);
  if constexpr (sizeof(T) == 8)
    Tail += Reduced.Rest.Low * Square + Reduced.Rest.Low;
  const T Tangent = Rest + Tail;
  return flipSign(Reduced.Quadrant & 1 ? -1 / Tangent : Tangent, toBits(X));
}

template <class T> UNWARP_INLINE T sinpiAfter(T X, unsigned RightAngles) {
  const T WithinTurn = X - 2 * nearest(T(0.5) * X);
  const T Biased = 2 * WithinTurn + Rounder<T>;
  const T Rest = WithinTurn - T(0.5) * (Biased - Rounder<T>), Square = Rest * Rest;
  const T Sine = fused(Rest, Pi<T>.High, Rest * (Square * sinpiCurve(Square) + Pi<T>.Low));
  const T Cosine = fused(Square, cospiCurve(Square), T(1));
  return inQuadrant(toBits(Biased) + RightAngles, Sine, Cosine) + 0; // Never -0.
}
template <class T> UNWARP_INLINE T sinpi(T X) {
  return flipSign(sinpiAfter(magnitude(X), 0), toBits(X));
}
template <class T> UNWARP_INLINE T cospi(T X) { return sinpiAfter(X, 1); }

// The arcsine of |X| up to 1/2, and of sqrt((1 - |X|) / 2) beyond.
template <class T> UNWARP_INLINE Pair<T> foldedAsin(T Size) {
  const T Square = Size > T(0.5) ? T(0.5) - T(0.5) * Size : Size * Size;
  const T Sine = Size > T(0.5) ? root(Square) : Size;
  return {Sine, Sine * Square * asinCurve(Square)};
}

template <class T> UNWARP_INLINE T asin(T X) {
  const Pair<T> Arc = foldedAsin(magnitude(X));
  const T Unfolded = (HalfPi<T>.High - 2 * Arc.High) + (HalfPi<T>.Low - 2 * Arc.Low);
  return flipSign(magnitude(X) > T(0.5) ? Unfolded : Arc.High + Arc.Low, toBits(X));
}

template <class T> UNWARP_INLINE T acos(T X) {
  const Pair<T> Parts = foldedAsin(magnitude(X));
  const T Arc = flipSign(Parts.High + Parts.Low, toBits(X));
  const T Outer = X < 0 ? Pi<T>.High + (2 * Arc + Pi<T>.Low) : 2 * Arc;
  return magnitude(X) > T(0.5) ? Outer : HalfPi<T>.High + (HalfPi<T>.Low - Arc);
}

// The arctangent of Ratio, from 0 to 1, or of its reciprocal.
template <class T> UNWARP_INLINE T atanOfRatio(T Ratio, bool Reciprocal) {
  const T Square = Ratio * Ratio, Tail = Ratio * Square * atanCurve(Square);
  return Reciprocal ? (HalfPi<T>.High - Ratio) + (HalfPi<T>.Low - Tail) : Ratio + Tail;
}

template <class T> UNWARP_INLINE T atan(T X) {
  const T Size = magnitude(X);
  return flipSign(atanOfRatio(Size > 1 ? 1 / Size : Size, Size > 1), toBits(X));
}

template <class T> UNWARP_INLINE T atan2(T Y, T X) {
  const T Rise = magnitude(Y), Run = magnitude(X);
  const bool Steep = Rise > Run;
  const T Quotient = (Steep ? Run : Rise) / (Steep ? Rise : Run);
  const T Arc = atanOfRatio(Rise == Run ? (Run == 0 ? Run : 1) : Quotient, Steep);
  return flipSign(withSignOf(T(1), X) < 0 ? Pi<T>.High + (Pi<T>.Low - Arc) : Arc, toBits(Y));
}

// X in turns, less the nearest whole number of them.
UNWARP_INLINE float roughTurns(float X) {
  const float Turns = X * 0.15915494f;
  return Turns - nearest(Turns);
}
UNWARP_INLINE float roughSinOfTurns(float Turns) { return Turns * roughSinTurns(Turns * Turns); }
UNWARP_INLINE float roughSin(float X) {
  const float Turns = roughTurns(X), Size = magnitude(Turns);
  return flipSign(roughSinOfTurns(atMost(Size, 0.5f - Size)), toBits(Turns));
}
UNWARP_INLINE float roughCos(float X) { return roughSinOfTurns(0.25f - magnitude(roughTurns(X))); }

} // namespace unwarp::math::detail

#endif
