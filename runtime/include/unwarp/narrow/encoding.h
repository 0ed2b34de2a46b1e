// Conversions between float and the narrower formats, which travel as integers.
#ifndef UNWARP_NARROW_ENCODING_H
#define UNWARP_NARROW_ENCODING_H

#include <unwarp/atomic.h>
#include <unwarp/math.h>
#include <unwarp/math/rounding.h>

namespace unwarp::narrow {

using math::detail::fromBits;
using math::detail::toBits;

// The nearest code to Size in a format with these fraction bits and bias, and no largest value.
UNWARP_INLINE unsigned encodeSize(float Size, int Fraction, int Bias) {
  const int Dropped = 23 - Fraction;
  const unsigned Bits = toBits(Size) - (unsigned(127 - Bias) << 23);
  const unsigned Normal = (Bits + ((1u << (Dropped - 1)) - 1) + (Bits >> Dropped & 1)) >> Dropped;
  if (Bias == 127)
    return Normal;
  // This number's last bit is worth the format's smallest step, so adding to it rounds.
  const float Aligner = fromBits<float>(unsigned(128 - Bias + Dropped) << 23);
  const unsigned Subnormal = toBits(Size + Aligner) - toBits(Aligner);
  return Size < fromBits<float>(unsigned(128 - Bias) << 23) ? Subnormal : Normal;
}

// The value of an unsigned, finite code. No step is subnormal, as CPUs are slow at those.
UNWARP_INLINE float decodeSize(unsigned Code, int Fraction, int Bias) {
  const unsigned Bits = (Code << (23 - Fraction)) + (unsigned(127 - Bias) << 23);
  const float Subnormal =
      fromBits<float>(Bits + (1u << 23)) - fromBits<float>(unsigned(128 - Bias) << 23);
  return int(Code) < 1 << Fraction ? Subnormal : fromBits<float>(Bits);
}

UNWARP_VECTOR float decodeHalf(unsigned Code) {
  const unsigned Size = Code & 0x7fff;
  const unsigned Bits =
      int(Size) < 0x7c00 ? toBits(decodeSize(Size, 10, 15)) : Size << 13 | 0x7f800000;
  return fromBits<float>(Bits | (Code & 0x8000) << 16);
}
UNWARP_VECTOR float decodeBfloat(unsigned Code) { return fromBits<float>(Code << 16); }

// The conversions that a program sees, in which a half's NaN becomes the GPU's own.
UNWARP_VECTOR float widenHalf(unsigned Code) {
  return int(Code & 0x7fff) > 0x7c00 ? fromBits<float>(0x7fffffff) : decodeHalf(Code);
}
UNWARP_INLINE float widenBfloat(unsigned Code) { return decodeBfloat(Code); }

// Code with its sign changed to that of Signed, or the GPU's NaN.
UNWARP_VECTOR unsigned withSignHalf(unsigned Code, unsigned Signed) {
  return int(Code & 0x7fff) > 0x7c00 ? 0x7fff : (Code & 0x7fff) | (Signed & 0x8000);
}
UNWARP_VECTOR unsigned withSignBfloat(unsigned Code, unsigned Signed) {
  return int(Code & 0x7fff) > 0x7f80 ? 0x7fff : (Code & 0x7fff) | (Signed & 0x8000);
}

// Finishes a 16-bit code from the nearest one to |X|, which stands for Nearest.
UNWARP_INLINE unsigned finish(float X, unsigned Code, float Nearest, int Mode) {
  // Compared as integers, which no CPU flushes.
  const int Size = int(toBits(X) & 0x7fffffff), Rounded = int(toBits(Nearest));
  Code = rounding::detail::step(Code, toBits(X) >> 31, Rounded < Size, Size < Rounded, Mode);
  return X != X ? 0x7fff : Code | (toBits(X) >> 16 & 0x8000);
}

UNWARP_VECTOR unsigned encodeHalf(float X, int Mode) {
  const unsigned Unbounded = encodeSize(__builtin_fabsf(X), 10, 15);
  const unsigned Code = Unbounded < 0x7c00 ? Unbounded : 0x7c00;
  return finish(X, Code, decodeHalf(Code), Mode);
}
UNWARP_VECTOR unsigned encodeBfloat(float X, int Mode) {
  const unsigned Code = encodeSize(__builtin_fabsf(X), 7, 127);
  return finish(X, Code, decodeBfloat(Code), Mode);
}

// The formats of at most 8 bits. The digits count the bits of the exponent and of the fraction.
// E5M2 is the upper byte of a half. The last code of E4M3 and of E8M0 is NaN, and the others have
// only numbers. E8M0 has no sign.
constexpr int E4M3 = 43, E5M2 = 52, E8M0 = 80, E2M3 = 23, E3M2 = 32, E2M1 = 21;

constexpr int fractionBits(int Format) { return Format % 10; }
constexpr int signPosition(int Format) { return Format / 10 + Format % 10; }
constexpr int bias(int Format) { return (1 << (Format / 10 - 1)) - 1; }
// The room that a code takes among others.
constexpr int packedBits(int Format) { return Format == E2M1 ? 4 : 8; }

// Reads only the low bits of Code.
UNWARP_VECTOR float decodeTiny(unsigned Code, int Format) {
  if (Format == E5M2)
    return decodeHalf(Code << 8);
  const unsigned Last = (1u << signPosition(Format)) - 1, Size = Code & Last;
  const float NaN = fromBits<float>(0x7fffffff);
  if (Format == E8M0)
    return Size == Last ? NaN : fromBits<float>(Size == 0 ? 1u << 22 : Size << 23);
  const float Value = math::detail::flipSign(decodeSize(Size, fractionBits(Format), bias(Format)),
                                             Code << (31 - signPosition(Format)));
  return Format == E4M3 && Size == Last ? NaN : Value;
}

// E8M0 rounds up or toward zero, and the others to nearest or toward zero.
UNWARP_VECTOR unsigned encodeTiny(float X, int Format, bool Saturate, int Mode) {
  const float Size = __builtin_fabsf(X);
  const unsigned Last = (1u << signPosition(Format)) - 1, Bits = toBits(Size);
  const bool HasNaN = signPosition(Format) >= 7;
  const unsigned Limit = (Format == E5M2 ? 0x7c : Last) - unsigned(Saturate && HasNaN);
  if (Format == E8M0) {
    const bool Raise = (Mode == rounding::Upward) & (int(Bits) > 1 << 22);
    const unsigned Exponent = (Bits + (Raise ? 0x7fffff : 0)) >> 23;
    return X != X ? Last : Exponent < Limit ? Exponent : Limit;
  }
  const unsigned Unbounded = encodeSize(Size, fractionBits(Format), bias(Format));
  unsigned Code = Unbounded < Limit ? Unbounded : Limit;
  if (Mode == rounding::TowardZero)
    Code -= decodeTiny(Code, Format) > Size;
  return X != X ? Last : Code | toBits(X) >> 31 << signPosition(Format);
}

// X as a float that rounds to any narrow format as X itself would.
template <class T> UNWARP_INLINE float forNarrowing(T X) {
  if constexpr (sizeof(T) < 4 || (sizeof(T) == 4 && T(0.5) != 0))
    return float(X);
  else
    return rounding::convert<float>(X, rounding::ToOdd);
}

// A * B + C, likewise. A float holds the product of two halves exactly.
UNWARP_VECTOR float multiplyAddHalf(float A, float B, float C) {
  return rounding::detail::sum(A * B, C, rounding::ToOdd);
}
UNWARP_VECTOR float multiplyAddBfloat(float A, float B, float C) {
  return rounding::multiplyAdd(A, B, C, rounding::ToOdd);
}

// Unlike fmaxf and fminf, these give NaN if either is.
template <class T> UNWARP_VECTOR T greaterOrNaN(T A, T B) {
  return A != A ? A : B != B ? B : math::detail::fmax(A, B);
}
template <class T> UNWARP_VECTOR T lesserOrNaN(T A, T B) { return -greaterOrNaN(-A, -B); }

// Rounds to the 10 fraction bits of TensorFloat-32, with ties away from zero.
UNWARP_VECTOR float toTensorFloat(float X) {
  return X != X ? X : fromBits<float>((toBits(X) + 0x1000) & 0xffffe000);
}
// What a product reads of a float that was not rounded first.
UNWARP_VECTOR float decodeTensorFloat(unsigned Bits) { return fromBits<float>(Bits & 0xffffe000); }

// Adds to the code at Address, and returns the old one.
UNWARP_OPAQUE inline unsigned short atomicAddCode(unsigned short *Address, float Value, bool Half) {
  for (unsigned short Old = __atomic_load_n(Address, __ATOMIC_RELAXED);;) {
    const auto Sum = static_cast<unsigned short>(
        Half ? encodeHalf(decodeHalf(Old) + Value, rounding::ToNearest)
             : encodeBfloat(decodeBfloat(Old) + Value, rounding::ToNearest));
    const unsigned short Seen = primitive::compareAndSwap(Address, Old, Sum);
    if (Seen == Old)
      return Old;
    Old = Seen;
  }
}

} // namespace unwarp::narrow

#endif
