// Exponentials, logarithms, powers and roots, without branches.
#ifndef UNWARP_MATH_EXPONENTIAL_H
#define UNWARP_MATH_EXPONENTIAL_H

#include <unwarp/math/bits.h>
#include <unwarp/math/polynomials.h>

namespace unwarp::math::detail {

// An exponent of two, of up to twice the format's range, so that results can be subnormal.
template <class T> struct Exponent {
  static constexpr T Offset = Rounder<T> + 2 * Bias<T>;
  // Here both factors below are zero, which spares exp(-inf) the CPU's slow underflow.
  static constexpr T Lowest = -2 * Bias<T>, Highest = Bias<T> + 3;
  T Biased;

  UNWARP_INLINE static Exponent nearestTo(T X, T Factor) { return {X * Factor + Offset}; }
  UNWARP_INLINE T value() const { return Biased - Offset; }
  // X * 2^(value() + Shift)
  UNWARP_INLINE T scale(T X, int Shift = 0) const {
    const Bits<T> Both = toBits(Biased) + Bits<T>(Shift), First = Both >> 1;
    return X * powerOfTwo<T>(First) * powerOfTwo<T>(Both - First);
  }
};

// Confines the argument of a power whose base is 2^(1 / Step).
template <class T> UNWARP_INLINE T confine(T X, T Step) {
  return atLeast(atMost(X, Exponent<T>::Highest * Step), Exponent<T>::Lowest * Step);
}

template <class T> UNWARP_INLINE T exp(T X) {
  X = confine(X, Ln2<T>.High);
  const auto Power = Exponent<T>::nearestTo(X, Log2E<T>.High);
  const T Rest = X - Power.value() * Ln2<T>.High - Power.value() * Ln2<T>.Low;
  return Power.scale(expSlope(Rest) * Rest + 1);
}

template <class T> UNWARP_INLINE T exp2(T X) {
  X = confine(X, T(1));
  const auto Power = Exponent<T>::nearestTo(X, 1);
  const T Rest = X - Power.value();
  return Power.scale(exp2Slope(Rest) * Rest + 1);
}

template <class T> UNWARP_INLINE T exp10(T X) {
  X = confine(X, Log10Of2<T>.High);
  const auto Power = Exponent<T>::nearestTo(X, T(3.321928094887362));
  const T Rest = X - Power.value() * Log10Of2<T>.High - Power.value() * Log10Of2<T>.Low;
  return Power.scale(exp10Slope(Rest) * Rest + 1);
}

// e^(X + Extra - Power ln 2) - 1, where Extra is tiny.
template <class T> UNWARP_INLINE Pair<T> reducedExpm1(T X, T Extra, T Power) {
  const T High = X - Power * Ln2<T>.High, Low = Extra - Power * Ln2<T>.Low;
  const T Rest = High + Low;
  return {High, Rest * Rest * expCurve(Rest) + Low};
}

// e^(X + Extra) * 2^Shift for a confined X. A result that the format can hold comes out exact.
template <class T> UNWARP_INLINE T preciseExp(T X, T Extra, int Shift = 0) {
  const auto Power = Exponent<T>::nearestTo(X + Extra, Log2E<T>.High);
  const Pair<T> Rest = reducedExpm1(X, Extra, Power.value());
  return Power.scale(1 + (Rest.High + Rest.Low), Shift);
}

template <class T> UNWARP_INLINE T expm1(T X) {
  const T Confined = atLeast(atMost(X, choose<T>(89, 710)), T(-40));
  const T Biased = Confined * Log2E<T>.High + (Rounder<T> + Bias<T> - 1);
  const Pair<T> Rest = reducedExpm1(Confined, T(-0.0), Biased - (Rounder<T> + Bias<T> - 1));
  // Everything is halved, as the power of two may overflow where the result does not.
  const T Scale = powerOfTwo<T>(toBits(Biased));
  const T Base = Scale - T(0.5), Lost = Scale - Base - T(0.5);
  const T Step = Scale * Rest.High, Sum = Base + Step;
  const T Half = Sum + (Base - Sum + Step + (Scale * Rest.Low + Lost));
  return magnitude(X) < choose<T>(1 / 0x1p25, 1 / 0x1p54) ? X : 2 * Half;
}

// log(1 + X) - X + Extra, for X within sqrt(2) of 1, less 1.
UNWARP_INLINE float logTail(float X, float Extra) { return X * X * logCurve(X) + Extra; }
UNWARP_INLINE double logTail(double X, double Extra) {
  const double Ratio = X / (2 + X), Square = Ratio * Ratio, HalfX2 = 0.5 * X * X;
  return Ratio * (Square * atanhCurve(Square) + HalfX2) + Extra - HalfX2;
}

// Result, or the logarithm of X where that is no finite number.
template <class T> UNWARP_INLINE T withLogLimits(T X, T Result) {
  const T Limit = X < 0 ? NotANumber<T> : X;
  return isPositiveFinite(X) ? Result : X == 0 ? -Infinity<T> : Limit;
}

template <class T> UNWARP_INLINE T logPlus(Scientific<T> Parts, T Extra) {
  const T Rest = Parts.Mantissa - 1;
  return Parts.Exponent * Ln2<T>.High + (Rest + logTail(Rest, Parts.Exponent * Ln2<T>.Low + Extra));
}

template <class T> UNWARP_INLINE T log(T X) {
  return withLogLimits(X, logPlus(scientific(X), T(-0.0)));
}

template <class T> UNWARP_INLINE T log1p(T X) {
  const T Sum = 1 + X;
  const T Result = withLogLimits(Sum, logPlus(normalScientific(Sum), (X - (Sum - 1)) / Sum));
  return X == 0 ? X : Result;
}

// The logarithm of X to the base in which e and 2 have the given ones.
template <class T> UNWARP_INLINE T logToBase(T X, Pair<T> OfE, Pair<T> OfTwo) {
  const Scientific<T> Parts = scientific(X);
  const T Rest = Parts.Mantissa - 1;
  const T Small = logTail(Rest, T(-0.0)) * OfE.High + (Rest * OfE.Low + Parts.Exponent * OfTwo.Low);
  return withLogLimits(X, Parts.Exponent * OfTwo.High + fused(Rest, OfE.High, Small));
}
template <class T> UNWARP_INLINE T log2(T X) { return logToBase(X, Log2E<T>, Pair<T>{1, 0}); }
template <class T> UNWARP_INLINE T log10(T X) { return logToBase(X, Log10E<T>, Log10Of2<T>); }

// log(X) with some ten extra bits, as 2s + s^3 (2/3 + ...) where s = (m - 1) / (m + 1).
template <class T> UNWARP_INLINE Pair<T> extendedLog(T X) {
  constexpr Pair<T> TwoThirds = split<T>(0.6666666666666666, 3.700743415417188e-17);
  const Scientific<T> Parts = scientific(X);
  const T Rest = Parts.Mantissa - 1, Inverse = 1 / (Parts.Mantissa + 1);
  const T Ratio = Rest * Inverse;
  const T RatioLow = fused(-Ratio, Rest, fused(T(-2), Ratio, Rest)) * Inverse;
  const T Square = Ratio * Ratio, Cube = Square * Ratio;
  const T CubeLow = fused(Ratio, Ratio, -Square) * Ratio + fused(Square, Ratio, -Cube);
  const T Beyond = Square * atanhRest(Square) + TwoThirds.Low;
  const T Factor = TwoThirds.High + Beyond, FactorLow = TwoThirds.High - Factor + Beyond;
  const T Linear = fused(Parts.Exponent, Ln2<T>.High, 2 * Ratio);
  const T LinearLow = Parts.Exponent * Ln2<T>.High - Linear + 2 * Ratio;
  const T High = fused(Cube, Factor, Linear);
  const T Slope = 2 * (Square * Square + Square) + 2;
  const T Small = RatioLow * Slope + (CubeLow * Factor + Cube * FactorLow);
  return {High,
          fused(Cube, Factor, Linear - High) + LinearLow + Small + Parts.Exponent * Ln2<T>.Low};
}

template <class T> UNWARP_INLINE T pow(T X, T Y) {
  if (isKnown(Y, T(2)))
    return X * X;
  if (isKnown(Y, T(3)))
    return X * X * X;
  if (isKnown(Y, T(0.5)))
    return X == -Infinity<T> ? Infinity<T> : root(X + 0);
  const T Base = magnitude(X);
  const Pair<T> Log = extendedLog(Base);
  const T LogHigh = isPositiveFinite(Base) ? Log.High : Base == 0 ? -Infinity<T> : Base;
  const T Product = Y * LogHigh, Confined = confine(Product, Ln2<T>.High);
  const T Extra = Y * Log.Low + fused(Y, LogHigh, -Product);
  const T Power = preciseExp(Confined, Product == Confined ? Extra : 0);
  const T Size = ((Y == 0) | (Base == 1)) ? 1 : Power;
  // 0 if Y is even, 1 if it is odd, and NaN if it is not finite.
  const T Parity = magnitude(Y - 2 * nearest(T(0.5) * Y));
  const T Signed = Parity == 1 ? flipSign(Size, toBits(X)) : Size;
  const bool Negative = isPositiveFinite(-X), Fractional = nearest(Y) != Y;
  return (Negative & Fractional) ? NotANumber<T> : Signed;
}

// X = Reduced * Scale^3, and Inverse is Reduced^(-1/3) to over half the precision.
template <class T> struct CubeRoot {
  T Reduced, Inverse;
  Bits<T> Field;
};

template <class T> UNWARP_INLINE T refineInverseCubeRoot(T X, T Guess) {
  return (1 - X * Guess * (Guess * Guess)) * (Guess * T(1.0 / 3)) + Guess;
}

template <class T> UNWARP_INLINE CubeRoot<T> startCubeRoot(T X) {
  const Scientific<T> Parts = scientific(X);
  const T Biased = Parts.Exponent * T(1.0 / 3) + (Rounder<T> + Bias<T>);
  const T Left = Parts.Exponent - 3 * (Biased - (Rounder<T> + Bias<T>)); // -1, 0 or 1
  const T Reduced = Parts.Mantissa * ((T(0.25) * Left + T(0.75)) * Left + 1);
  const T Guess = roughRcbrt(Parts.Mantissa) * ((T(0.0268108) * Left - T(0.2331103)) * Left + 1);
  T Inverse = refineInverseCubeRoot(Reduced, Guess);
  if constexpr (sizeof(T) == 8)
    Inverse = refineInverseCubeRoot(Reduced, Inverse);
  return {Reduced, Inverse, toBits(Biased)};
}

template <class T> UNWARP_INLINE T cbrt(T X) {
  const CubeRoot<T> Start = startCubeRoot(magnitude(X));
  const T Slope = Start.Inverse * Start.Inverse, Guess = Start.Reduced * Slope;
  const T Root = fused(-Guess * Guess, Guess, Start.Reduced) * (Slope * T(1.0 / 3)) + Guess;
  return isPositiveFinite(magnitude(X)) ? flipSign(Root * powerOfTwo<T>(Start.Field), toBits(X))
                                        : X;
}

template <class T> UNWARP_INLINE T rcbrt(T X) {
  const CubeRoot<T> Start = startCubeRoot(magnitude(X));
  const T Root = refineInverseCubeRoot(Start.Reduced, Start.Inverse);
  const T Result = flipSign(Root * powerOfTwo<T>(2 * Bias<T> - Start.Field), toBits(X));
  return isPositiveFinite(magnitude(X)) ? Result : X != X ? X : swapZeroAndInfinity(X);
}

#ifdef UNWARP_FAST_DIVIDER
UNWARP_INLINE float rsqrt(float X) { return 1 / root(X); }
#else
// Multiplications alone, which have three times the throughput of Intel's root and division.
UNWARP_INLINE float rsqrt(float X) {
  const bool Subnormal = X < SmallestNormal<float>;
  const float Normal = Subnormal ? X * 0x1p24f : X;
  const float Guess = fromBits<float>(0x5f3759df - (toBits(Normal) >> 1));
  const float Close = Guess * roughRsqrt(Normal * Guess * Guess);
  const float Root = (1 - Normal * Close * Close) * (0.5f * Close) + Close;
  const float Limit = X >= 0 ? swapZeroAndInfinity(X) : NotANumber<float>;
  return isPositiveFinite(X) ? (Subnormal ? Root * 0x1p12f : Root) : Limit;
}
#endif
UNWARP_INLINE double rsqrt(double X) { return 1 / root(X); }

// The length of a vector or its reciprocal, with no overflow or underflow on the way.
template <bool Reciprocal, class T, class... More> UNWARP_INLINE T length(T First, More... Rest) {
  T Largest = atLeast(T(0), magnitude(First));
  ((Largest = atLeast(Largest, magnitude(Rest))), ...);
  constexpr T Edge = choose<T>(0x1p40, 0x1p450), Shift = choose<T>(0x1p100, 0x1p700);
  const T Scale = Largest > Edge ? 1 / Shift : Largest < 1 / Edge ? Shift : 1;
  const T Sum = (((First * Scale) * (First * Scale)) + ... + ((Rest * Scale) * (Rest * Scale)));
  if constexpr (!Reciprocal) {
    const T Unscale = fromBits<T>(2 * toBits(T(1)) - toBits(Scale));
    return Largest == Infinity<T> ? Largest : root(Sum) * Unscale;
  }
  // One more step, on the terms themselves, takes out the rounding errors so far.
  const T Rough = Scale / root(Sum);
  T Error = fused(-First * Rough, First * Rough, T(1));
  ((Error = fused(-Rest * Rough, Rest * Rough, Error)), ...);
  const T Result = Rough == Infinity<T> ? Rough : fused(T(0.5) * Error, Rough, Rough);
  return Largest == Infinity<T> ? 0 : Result;
}

template <class T> UNWARP_INLINE T hypot(T X, T Y) { return length<false>(X, Y); }
template <class T> UNWARP_INLINE T rhypot(T X, T Y) { return length<true>(X, Y); }

UNWARP_INLINE float roughExp2(float X) {
  X = confine(X, 1.0f);
  const float Whole = __builtin_floorf(X), Rest = X - Whole;
  return Exponent<float>{Whole + Exponent<float>::Offset}.scale(exp2SlopeToOne(Rest) * Rest + 1);
}

UNWARP_INLINE float roughLog2(float X) {
  const Scientific<float> Parts = scientific(X);
  const float Rest = Parts.Mantissa - 1;
  return withLogLimits(X, roughLog2Slope(Rest) * Rest + Parts.Exponent);
}

} // namespace unwarp::math::detail

#endif
