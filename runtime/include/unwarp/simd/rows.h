// Operations on all the lanes of a row, which are an array of vectors.
#ifndef UNWARP_SIMD_ROWS_H
#define UNWARP_SIMD_ROWS_H

#include <unwarp/simd/values.h>

namespace unwarp::simd {
namespace {

constexpr int WarpVectors = 32 / Width;

UNWARP_INLINE int vectorsFor(int Lanes) { return int((unsigned(Lanes) + Width - 1) / Width); }

// The bits of one vector of a row that lie from First up to Last.
UNWARP_SIMD unsigned bitsWithin(const Mask *Flags, int Part, int First, int Last) {
  const int Before = First - Part * Width, Left = Last - Part * Width;
  const unsigned Wanted =
      (Left < Width ? (1U << Left) - 1 : ~0U) & ~0U << (Before > 0 ? Before : 0);
  return bits(Flags[Part]) & Wanted;
}

UNWARP_SIMD bool any(const Mask *Flags, int First, int Last) {
  const bool IsWhole = __builtin_constant_p(First | Last) && (First | Last) % Width == 0;
  if (IsWhole && Last - First <= 32) {
    Mask Union = mask(false);
#pragma GCC unroll 8
    for (int Part = First / Width; Part < Last / Width; ++Part)
      Union = Union | Flags[Part];
    return any(Union);
  }
  // What follows then need not wait for the masks that were made last.
  for (int Part = First / Width; Part * Width < Last; ++Part)
    if (IsWhole ? any(Flags[Part]) : bitsWithin(Flags, Part, First, Last) != 0)
      return true;
  return false;
}

// Each row starts at a whole vector.
UNWARP_SIMD unsigned countInRows(const Mask *Flags, int Rows, int Lanes) {
  unsigned Count = 0;
  for (int Row = 0; Row < Rows; ++Row)
    for (int Part = 0; Part * Width < Lanes; ++Part)
      Count += __builtin_popcount(bitsWithin(Flags + Row * vectorsFor(Lanes), Part, 0, Lanes));
  return Count;
}

template <int... Parts> UNWARP_SIMD unsigned ballot(const Mask *Flags, Sequence<Parts...>) {
  return ((bits(Flags[Parts]) << Parts * Width) | ...);
}
UNWARP_SIMD unsigned ballot(const Mask *Flags) {
  return ballot(Flags, Counting<WarpVectors>::Type());
}

// The lanes from First up to Last whose flags are set.
class Active {
public:
  UNWARP_SIMD Active(const Mask *Flags, int First, int Last)
      : Flags(Flags), Last(First < Last ? Last : 0), Start(int(First & -Width) - 32),
        Wanted(~0U << unsigned(First) % Width) {}

  UNWARP_INLINE Active begin() const { return *this; }
  UNWARP_INLINE int end() const { return 0; }
  UNWARP_SIMD bool operator!=(int) {
    while (Bits == 0) {
      if ((Start += 32) >= Last)
        return false;
      const int Left = Last - Start;
      Bits = bitsFrom(Flags + unsigned(Start) / Width, Left, Counting<WarpVectors>::Type()) &
             Wanted & ~0U >> (Left < 32 ? 32 - Left : 0);
      Wanted = ~0U;
    }
    return true;
  }
  UNWARP_INLINE int operator*() const { return Start + __builtin_ctz(Bits); }
  UNWARP_INLINE void operator++() { Bits &= Bits - 1; }

private:
  // The first vector stands in for those past the row's end.
  template <int... Parts>
  static UNWARP_SIMD unsigned bitsFrom(const Mask *Flags, int Left, Sequence<Parts...>) {
    return ((bits(Flags[Parts * Width < Left ? Parts : 0]) << Parts * Width) | ...);
  }

  const Mask *Flags;
  int Last, Start;
  unsigned Wanted, Bits = 0;
};

template <int... Parts>
UNWARP_SIMD void shuffle(Uints *To, const Uints *From, const Uints *Sources, Sequence<Parts...>) {
  const Uints Found[] = {lookUp(From, Sources[Parts])...};
  ((To[Parts] = Found[Parts]), ...);
}
UNWARP_SIMD void shuffle(Uints *To, const Uints *From, const Uints *Sources) {
  shuffle(To, From, Sources, Counting<WarpVectors>::Type());
}

} // namespace
} // namespace unwarp::simd

#endif
