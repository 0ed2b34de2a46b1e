// Shuffles, scans and reductions of any trivially copyable type, for the warp functions and groups.
#ifndef UNWARP_THREADS_COLLECTIVES_H
#define UNWARP_THREADS_COLLECTIVES_H

#include <unwarp/primitives.h>

namespace unwarp {
namespace warp {

constexpr unsigned AllLanes = 0xffffffffu;

UNWARP_INLINE unsigned lane() { return primitive::threadRank() % 32; }

// The lanes to read from, within segments of Width lanes. Hardware takes five bits of each operand.
UNWARP_INLINE unsigned laneAt(unsigned Source, unsigned Width) {
  return (lane() & ~(Width - 1)) | (Source & (Width - 1) & 31);
}
UNWARP_INLINE unsigned laneBelow(unsigned Delta, unsigned Width) {
  return (lane() & (Width - 1)) >= Delta % 32 ? lane() - Delta % 32 : lane();
}
UNWARP_INLINE unsigned laneAbove(unsigned Delta, unsigned Width) {
  return (lane() & (Width - 1)) + Delta % 32 < Width ? lane() + Delta % 32 : lane();
}
// It may lie in an earlier segment, but not in a later one.
UNWARP_INLINE unsigned laneAcross(unsigned Bits, unsigned Width) {
  unsigned Source = lane() ^ Bits % 32;
  return Width == 32 || Source <= (lane() | (Width - 1)) ? Source : lane();
}

template <class T> UNWARP_INLINE T shuffle(unsigned Mask, T Value, unsigned Source) {
  if constexpr (sizeof(T) == 4 && __is_trivially_copyable(T)) {
    return __builtin_bit_cast(
        T, primitive::shuffle(Mask, __builtin_bit_cast(unsigned, Value), Source));
  } else if constexpr (sizeof(T) == 8 && __is_trivially_copyable(T)) {
    auto Bits = __builtin_bit_cast(unsigned long long, Value);
    unsigned long long Low = primitive::shuffle(Mask, unsigned(Bits), Source);
    unsigned long long High = primitive::shuffle(Mask, unsigned(Bits >> 32), Source);
    return __builtin_bit_cast(T, High << 32 | Low);
  } else {
    unsigned Words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(Words, &Value, sizeof(T));
    for (unsigned I = 0; I < (sizeof(T) + 3) / 4; ++I)
      Words[I] = primitive::shuffle(Mask, Words[I], Source);
    __builtin_memcpy(static_cast<void *>(&Value), Words, sizeof(T));
    return Value;
  }
}

// What a match compares.
template <class T> UNWARP_INLINE unsigned long long bitsOf(T Value) {
  static_assert(sizeof(T) <= 8, "lanes can match values of at most 8 bytes");
  if constexpr (sizeof(T) == 8)
    return __builtin_bit_cast(unsigned long long, Value);
  else if constexpr (sizeof(T) == 4)
    return __builtin_bit_cast(unsigned, Value);
  else if constexpr (sizeof(T) == 2)
    return __builtin_bit_cast(unsigned short, Value);
  else
    return __builtin_bit_cast(unsigned char, Value);
}

// Mask if all of its lanes that have not exited pass the same Value, and otherwise 0.
template <class T> UNWARP_INLINE unsigned matchAll(unsigned Mask, T Value) {
  unsigned Same = primitive::match(Mask, bitsOf(Value));
  return Same == primitive::ballot(Mask, true) ? Same : 0;
}

UNWARP_INLINE unsigned count(unsigned Mask) { return unsigned(__builtin_popcount(Mask)); }
UNWARP_INLINE unsigned rankIn(unsigned Mask) { return count(Mask & ((1u << lane()) - 1)); }

// The lane that has the given rank among Mask's.
UNWARP_INLINE unsigned laneOfRank(unsigned Mask, unsigned Rank) {
  unsigned Lane = 0;
  for (unsigned Step = 16; Step > 0; Step /= 2)
    Lane += count(Mask & ((1u << (Lane + Step)) - 1)) <= Rank ? Step : 0;
  return Lane;
}

// Over segments of Width lanes, all of which take part.
template <unsigned Width, class T, class Op>
UNWARP_INLINE T reduceSegment(unsigned Mask, T Value, Op &Combine) {
  for (unsigned Bits = Width / 2; Bits > 0; Bits /= 2)
    Value = Combine(Value, shuffle(Mask, Value, lane() ^ Bits));
  return Value;
}

template <unsigned Width, class T, class Op>
UNWARP_INLINE T scanSegment(unsigned Mask, T Value, Op &Combine) {
  for (unsigned Delta = 1; Delta < Width; Delta *= 2) {
    T Below = shuffle(Mask, Value, laneBelow(Delta, Width));
    if (lane() % Width >= Delta)
      Value = Combine(Below, Value);
  }
  return Value;
}

// Over any lanes, all of which take part.
template <class T, class Op> UNWARP_INLINE T scanLanes(unsigned Mask, T Value, Op &Combine) {
  unsigned Rank = rankIn(Mask);
  for (unsigned Delta = 1; Delta < 32; Delta *= 2) {
    T Below = shuffle(Mask, Value, laneOfRank(Mask, Rank >= Delta ? Rank - Delta : Rank));
    if (Rank >= Delta)
      Value = Combine(Below, Value);
  }
  return Value;
}

template <class T, class Op> UNWARP_INLINE T reduceLanes(unsigned Mask, T Value, Op &Combine) {
  return shuffle(Mask, scanLanes(Mask, Value, Combine), 31 - unsigned(__builtin_clz(Mask)));
}

} // namespace warp
} // namespace unwarp

#endif
