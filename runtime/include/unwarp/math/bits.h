// The layout of float and double, and the small steps that the math functions share.
#ifndef UNWARP_MATH_BITS_H
#define UNWARP_MATH_BITS_H

#include <unwarp/attributes.h>

namespace unwarp::math::detail {

template <class T> struct Format;
template <> struct Format<float> {
  using Bits = unsigned;
  static constexpr int Fraction = 23, Bias = 127;
};
template <> struct Format<double> {
  using Bits = unsigned long long;
  static constexpr int Fraction = 52, Bias = 1023;
};

template <class T> using Bits = typename Format<T>::Bits;
template <class T> constexpr int Fraction = Format<T>::Fraction;
template <class T> constexpr int Bias = Format<T>::Bias;
template <class T> constexpr int SignPosition = 8 * sizeof(T) - 1;
template <class T> constexpr Bits<T> SignBit = Bits<T>(1) << SignPosition<T>;
template <class T> constexpr T Infinity = T(__builtin_inff());
template <class T> constexpr T NotANumber = T(__builtin_nanf(""));
// From here up, every value is whole.
template <class T> constexpr T FirstWhole = T(Bits<T>(1) << Fraction<T>);
// Adding this rounds a small value to a whole number, and leaves that in the sum's low bits.
template <class T> constexpr T Rounder = T(1.5) * FirstWhole<T>;

// A constant that depends on the precision.
template <class T> constexpr T choose(double ForFloat, double ForDouble) {
  return T(sizeof(T) == 4 ? ForFloat : ForDouble);
}
template <class T> constexpr T SmallestNormal = choose<T>(1 / 0x1p126, 1 / 0x1p1022);

template <class T> UNWARP_INLINE Bits<T> toBits(T X) { return __builtin_bit_cast(Bits<T>, X); }
template <class T> UNWARP_INLINE T fromBits(Bits<T> X) { return __builtin_bit_cast(T, X); }

UNWARP_INLINE float magnitude(float X) { return __builtin_fabsf(X); }
UNWARP_INLINE double magnitude(double X) { return __builtin_fabs(X); }
UNWARP_INLINE float root(float X) { return __builtin_sqrtf(X); }
UNWARP_INLINE double root(double X) { return __builtin_sqrt(X); }
UNWARP_INLINE float nearest(float X) { return __builtin_rintf(X); }
UNWARP_INLINE double nearest(double X) { return __builtin_rint(X); }
UNWARP_INLINE float truncated(float X) { return __builtin_truncf(X); }
UNWARP_INLINE double truncated(double X) { return __builtin_trunc(X); }
// For where one rounding matters. A plain A * B + C must be right whether it is fused or not.
UNWARP_INLINE float fused(float A, float B, float C) { return __builtin_fmaf(A, B, C); }
UNWARP_INLINE double fused(double A, double B, double C) { return __builtin_fma(A, B, C); }

// Both keep a NaN in X.
template <class T> UNWARP_INLINE T atMost(T X, T Limit) { return Limit < X ? Limit : X; }
template <class T> UNWARP_INLINE T atLeast(T X, T Limit) { return Limit > X ? Limit : X; }

// X, negated if the top bit of Sign is set.
template <class T> UNWARP_INLINE T flipSign(T X, Bits<T> Sign) {
  return fromBits<T>(toBits(X) ^ (Sign & SignBit<T>));
}
template <class T> UNWARP_INLINE T withSignOf(T X, T Sign) {
  return flipSign(magnitude(X), toBits(Sign));
}

// The power of two whose exponent field is in the low bits of Field.
template <class T> UNWARP_INLINE T powerOfTwo(Bits<T> Field) {
  return fromBits<T>(Field << Fraction<T>);
}

// Whether the compiler can see that X is Value.
template <class T> UNWARP_INLINE bool isKnown(T X, T Value) {
  return __builtin_constant_p(X) && X == Value;
}

// A value carried in two parts, for about twice the precision.
template <class T> struct Pair {
  T High, Low;
};

// High is short enough that its product with any exponent is exact.
template <class T>
constexpr Pair<T> Ln2 = {choose<T>(0.693145751953125, 0.6931471805598903),
                         choose<T>(1.428606765330187e-06, 5.497923018708371e-14)};
template <class T>
constexpr Pair<T> Log10Of2 = {choose<T>(0.301025390625, 0.30102999566395283),
                              choose<T>(4.605039066518657e-06, 2.8363394551044964e-14)};

// The nearest value to High + Low, and what that leaves out.
template <class T> constexpr Pair<T> split(double High, double Low) {
  return {T(High), T(High - double(T(High)) + Low)};
}
template <class T> constexpr Pair<T> Pi = split<T>(0x1.921fb54442d18p1, 1.2246467991473532e-16);
template <class T> constexpr Pair<T> Log2E = split<T>(0x1.71547652b82fep0, 2.0355273740931033e-17);
template <class T> constexpr Pair<T> Log10E = split<T>(0.4342944819032518, 1.098319650216765e-17);

// Mantissa * 2^Exponent, where Mantissa is within a factor of sqrt(2) of 1.
template <class T> struct Scientific {
  T Mantissa, Exponent;
};

// X is positive and normal.
template <class T> UNWARP_INLINE Scientific<T> normalScientific(T X) {
  const Bits<T> Lowest = toBits(T(0.7071067811865476));
  const Bits<T> Offset = toBits(X) - Lowest;
  const T Mantissa = fromBits<T>((Offset & ((Bits<T>(1) << Fraction<T>)-1)) + Lowest);
  if constexpr (sizeof(T) == 4) {
    return {Mantissa, T(int(Offset) >> Fraction<T>)};
  } else { // AVX2 can neither shift nor convert a signed 64-bit integer.
    const Bits<T> Field = (Offset + toBits(T(1))) >> Fraction<T>;
    return {Mantissa, fromBits<T>(toBits(FirstWhole<T>) | Field) - (FirstWhole<T> + Bias<T>)};
  }
}

// X is positive and finite.
template <class T> UNWARP_INLINE Scientific<T> scientific(T X) {
  const bool Subnormal = X < SmallestNormal<T>;
  const Scientific<T> Parts = normalScientific(Subnormal ? X * FirstWhole<T> : X);
  return {Parts.Mantissa, Subnormal ? Parts.Exponent - Fraction<T> : Parts.Exponent};
}

template <class T> UNWARP_INLINE bool isPositiveFinite(T X) { return (X > 0) & (X < Infinity<T>); }

// Turns a zero into an infinity of the same sign, and back. A CPU that flushes takes subnormal
// values for zeros, so their fractions are dropped.
template <class T> UNWARP_INLINE T swapZeroAndInfinity(T X) {
  return fromBits<T>((toBits(X) ^ toBits(Infinity<T>)) & toBits(-Infinity<T>));
}

} // namespace unwarp::math::detail

#endif
