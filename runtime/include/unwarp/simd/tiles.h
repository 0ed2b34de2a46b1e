// The tensor cores' work on whole tiles. Each function takes rows of 32 words, one for each
// register of a warp. unwarp/matrix.h has their layout.
#ifndef UNWARP_SIMD_TILES_H
#define UNWARP_SIMD_TILES_H

#include <unwarp/simd/arithmetic.h>
#include <unwarp/simd/rows.h>

namespace unwarp::simd {
namespace {

enum Factors { Floats32, Halves16, Bfloats16, SignedBytes, UnsignedBytes };

template <Factors Of> UNWARP_SIMD Uints decodeFactor(Uints Words, int Piece) {
  if constexpr (Of == Halves16)
    return (Uints)decodeHalf(Piece == 0 ? Words : Words >> 16);
  else if constexpr (Of == Bfloats16)
    return Piece == 0 ? Words << 16 : Words & 0xffff0000;
  else
    return Words;
}

template <Factors Of> UNWARP_SIMD Uints addProduct(Uints Sum, Uints A, Uints B) {
  if constexpr (Of == SignedBytes)
    return (Uints)dotOfBytes((Ints)A, (Ints)B, (Ints)Sum);
  else if constexpr (Of == UnsignedBytes)
    return dotOfBytes(A, B, Sum);
  else
    return (Uints)((Floats)Sum + (Floats)A * (Floats)B);
}

// The word that one of each four lanes has, in all four.
template <int Part, int... Places> UNWARP_SIMD Uints ofEachFour(Uints Words, Sequence<Places...>) {
  return permute<Places / 4 * 4 + Part...>(Words, Words);
}

// The terms that one lane of each four holds, added to some vectors of each tile's sums.
template <Factors Of, int Part, int Pieces, int Down, int Across, int Together>
UNWARP_SIMD void addTerms(Uints (&Sums)[Across][Down][2][Together],
                          const Uints (&First)[Down][Pieces][WarpVectors], int Start,
                          const Uints (&Second)[Across][Pieces][WarpVectors]) {
#pragma GCC unroll 2
  for (int Piece = 0; Piece < Pieces; ++Piece)
#pragma GCC unroll 8
    for (int Column = 0; Column < 2 * Across; ++Column) {
      const Uints B = withPiece<0>(Uints{}, (const unsigned *)Second[Column / 2][Piece] + 8 * Part +
                                                Column % 2 * 4);
#pragma GCC unroll 8
      for (int Each = 0; Each < Down * Together; ++Each) {
        const Uints A =
            ofEachFour<Part>(First[Each / Together][Piece][Start + Each % Together], EachLane());
        Uints &Sum = Sums[Column / 2][Each / Together][Column % 2][Each % Together];
        Sum = addProduct<Of>(Sum, A, B);
      }
    }
}

// The rows are: for each step, the tiles of the first factor and of the second; the addends; and
// room for the results.
template <int Kind, int Down, int Across, int Steps>
UNWARP_SIMD_CALLED void multiplyTiles(unsigned *Rows) {
  constexpr auto Of = Factors(Kind);
  constexpr int Pieces = Of == Halves16 || Of == Bfloats16 ? 2 : 1, Count = 2 * Down * Across;
  // Enough sums to hide the latency of each, and few enough for the registers.
  constexpr int Together = Width == 16 || Count <= 4 ? 2 : 1;
  Uints First[Steps][Down][Pieces][WarpVectors], Second[Steps][Across][Pieces][WarpVectors];
  for (int Step = 0; Step < Steps; ++Step)
#pragma GCC unroll 8
    for (int Tile = 0; Tile < Down + Across; ++Tile, Rows += 32) {
      Uints Row[WarpVectors];
      for (int Part = 0; Part < WarpVectors; ++Part)
        Row[Part] = loadWords(Rows + Part * Width);
#pragma GCC unroll 8
      for (int Part = 0; Part < WarpVectors; ++Part) {
        // The four words that a tile's lanes take from the second factor come to lie together.
        const auto Place = (Uints)from(Part * Width);
        const Uints Words =
            Tile < Down ? Row[Part] : lookUp(Row, Place % 4 * 8 + (Place & 4) + Place / 8);
        for (int Piece = 0; Piece < Pieces; ++Piece)
          (Tile < Down ? First[Step][Tile] : Second[Step][Tile - Down])[Piece][Part] =
              decodeFactor<Of>(Words, Piece);
      }
    }

  for (int Start = 0; Start < WarpVectors; Start += Together) {
    Uints Sums[Across][Down][2][Together];
    Uints *const Each = &Sums[0][0][0][0];
#pragma GCC unroll 16
    for (int Index = 0; Index < Count * Together; ++Index)
      Each[Index] = loadWords(Rows + Index / Together * 32 + (Start + Index % Together) * Width);
    for (int Step = 0; Step < Steps; ++Step) {
      addTerms<Of, 0>(Sums, First[Step], Start, Second[Step]);
      addTerms<Of, 1>(Sums, First[Step], Start, Second[Step]);
      addTerms<Of, 2>(Sums, First[Step], Start, Second[Step]);
      addTerms<Of, 3>(Sums, First[Step], Start, Second[Step]);
    }
#pragma GCC unroll 16
    for (int Index = 0; Index < Count * Together; ++Index)
      storeWords(Rows + (Count + Index / Together) * 32 + (Start + Index % Together) * Width,
                 Each[Index]);
  }
}

// The first row says where in shared memory the rows of each 8x8 matrix of halves lie. The others
// get the matrices.
template <int Count, int Transposed>
UNWARP_SIMD_CALLED void loadTiles(unsigned *Rows, const void *Shared) {
  for (int Tile = 0; Tile < Count; ++Tile) {
    Uints Words[WarpVectors];
#pragma GCC unroll 8
    for (int Part = 0; Part < WarpVectors; ++Part) {
      const unsigned *Starts = Rows + 8 * Tile + Part * Width / 4;
      const char *Base = static_cast<const char *>(Shared);
      Words[Part] = withPiece<0>(Uints{}, Base + Starts[0]);
      if constexpr (Width >= 8)
        Words[Part] = withPiece<1>(Words[Part], Base + Starts[1]);
      if constexpr (Width == 16)
        Words[Part] = withPiece<3>(withPiece<2>(Words[Part], Base + Starts[2]), Base + Starts[3]);
    }
#pragma GCC unroll 8
    for (int Part = 0; Part < WarpVectors; ++Part) {
      Uints Own = Words[Part];
      if constexpr (Transposed) {
        const auto Place = (Uints)from(Part * Width);
        const Uints Source = Place % 4 * 8 + Place / 8, Shift = (Place & 4) * 4;
        Own = (lookUp(Words, Source) >> Shift & 0xffff) | lookUp(Words, Source + 4) >> Shift << 16;
      }
      storeWords(Rows + 32 * (Tile + 1) + Part * Width, Own);
    }
  }
}

} // namespace
} // namespace unwarp::simd

#endif
