// The texture unit's fixed-point arithmetic. A position counts 512ths of a texel.
#ifndef UNWARP_TEXTURE_FILTER_H
#define UNWARP_TEXTURE_FILTER_H

#include <unwarp/math/bits.h>
#include <unwarp/texture/descriptors.h>

namespace unwarp::texel {

// NaN and subnormal coordinates act as 0.
UNWARP_INLINE float confine(float Coordinate, float Limit) {
  using namespace math::detail;
  const float Ordinary = magnitude(Coordinate) >= SmallestNormal<float> ? Coordinate : 0;
  return atLeast(atMost(Ordinary, Limit), -Limit);
}

// Unlike floorf, this is no library call on CPUs of the oldest kind, which the runtime is built
// for.
UNWARP_INLINE int roundDown(float X) { return int(X) - int(X < float(int(X))); }

UNWARP_VECTOR int position(float Coordinate) {
  return roundDown(confine(Coordinate, 0x1p20f) * 512);
}

UNWARP_VECTOR int normalizedPosition(float Coordinate, int Size, float Limit, int FractionBits,
                                     int Mask) {
  const float Confined = confine(Coordinate, Limit);
  const float WithinTwo = Confined - 2 * float(int(0.5f * Confined));
  const int Fixed = roundDown(WithinTwo * float(1 << FractionBits)) & Mask;
  // The exact product, in two parts that each fit in an int.
  const int Shift = FractionBits - 9;
  return (Fixed >> Shift) * Size + ((Fixed & ((1 << Shift) - 1)) * Size >> Shift);
}
UNWARP_INLINE int normalizedPosition(float Coordinate, const Axis &Along) {
  return normalizedPosition(Coordinate, Along.Size, Along.Limit, Along.FractionBits, Along.Mask);
}

// The first of the two texels that a position blends, above 8 bits of the second one's share.
UNWARP_INLINE int blendPoint(int Position) { return (Position - 255) >> 1; }

// The shares of a cell's corners, in 256ths, which add up to Total.
struct Weights {
  int TopLeft, TopRight, BottomLeft, BottomRight;
};

UNWARP_INLINE int share(int Fraction, int Total) { return (Fraction * Total + 128) >> 8; }

UNWARP_INLINE Weights weigh(int Rightward, int Downward, int Total) {
  const int Right = share(Rightward, Total), Left = Total - Right;
  const int BottomRight = share(Right, Downward), TopLeft = share(Left, 256 - Downward);
  return {TopLeft, Right - BottomRight, Left - TopLeft, BottomRight};
}

// One 256th, and a little more, which sends ties away from zero.
constexpr double NudgedStep = 0x1.0000000000001p-8;

// Filtering takes a subnormal float for zero, in its texels and in its result.
UNWARP_INLINE float flushed(float Value) {
  const auto Bits = __builtin_bit_cast(unsigned, Value);
  return __builtin_bit_cast(float, Bits & 0x7f800000 ? Bits : Bits & 0x80000000);
}

UNWARP_INLINE float forBlending(float Texel) { return flushed(Texel); }
UNWARP_INLINE int forBlending(int Texel) { return Texel; }

UNWARP_VECTOR float finishFloat(double Sum) { return flushed(float(Sum * NudgedStep)); }

// A weighted sum of 16-bit unsigned texels, as a fraction of the largest one.
UNWARP_VECTOR float finishUnsigned(int Sum) { return float((Sum + 128) >> 8) / 65535; }

} // namespace unwarp::texel

#endif
