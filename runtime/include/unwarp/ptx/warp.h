// The PTX instructions that the lanes of a warp, or the threads of a block, carry out together.
#ifndef UNWARP_PTX_WARP_H
#define UNWARP_PTX_WARP_H

#include <unwarp/matrix.h>
#include <unwarp/ptx/registers.h>

namespace unwarp::ptx {

UNWARP_INLINE U32 lane() { return primitive::threadRank() % 32; }
UNWARP_INLINE U32 lanesBelow() { return (1u << lane()) - 1; }
UNWARP_INLINE U32 lanesThrough() { return (2u << lane()) - 1; }

// Consecutive blocks count as running on consecutive multiprocessors.
UNWARP_INLINE U32 multiprocessor() {
  return (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)) % multiprocessors();
}

enum ShuffleMode { Up, Down, Across, Indexed };

struct Shuffled {
  U32 Value;
  bool InRange;
};

// Bounds has the last lane of a segment in its low bits, and from bit 8 the mask of its number.
UNWARP_INLINE Shuffled shuffle(ShuffleMode Mode, U32 Value, U32 Operand, U32 Bounds, U32 Mask) {
  const int Own = int(lane()), Step = int(Operand & 31), Segments = int(Bounds >> 8 & 31);
  const int First = Own & Segments, Limit = First | (int(Bounds & 31) & ~Segments);
  const int Source = Mode == Up       ? Own - Step
                     : Mode == Down   ? Own + Step
                     : Mode == Across ? Own ^ Step
                                      : First | (Step & ~Segments);
  const bool InRange = Mode == Up ? Source >= Limit : Source <= Limit;
  return {primitive::shuffle(Mask, Value, U32(InRange ? Source : Own)), InRange};
}

// The lowest lane that takes part.
UNWARP_INLINE U32 elect(U32 Mask) { return U32(__ffs(int(primitive::ballot(Mask, true))) - 1); }

// The halves of a word that are this lane's in the transpose of an 8x8 matrix.
UNWARP_INLINE U32 transpose(U32 Pair) {
  const U32 Source = lane() % 4 * 8 + lane() / 8, Shift = lane() / 4 % 2 * 16;
  const U32 Upper = primitive::shuffle(~0u, Pair, Source) >> Shift & 0xffff;
  return Upper | primitive::shuffle(~0u, Pair, Source + 4) >> Shift << 16;
}

// Moves this lane's two elements of each of some 8x8 matrices. Eight lanes point to a matrix's
// rows.
template <bool Stores, int Count>
UNWARP_INLINE void moveMatrices(U32 (&Pairs)[Count], char *OwnRow, bool Transposed) {
  char *Base = static_cast<char *>(primitive::sharedBase());
  if (primitive::hasTiles() && !Stores) {
    U32 *const Tiles = primitive::tileRows<1 + Count>();
    Tiles[lane()] = U32(OwnRow - Base);
    primitive::warpSync(~0u);
    if (Transposed)
      primitive::loadTiles<Count, 1>(Tiles, Base);
    else
      primitive::loadTiles<Count, 0>(Tiles, Base);
    primitive::warpSync(~0u);
    for (int Index = 0; Index < Count; ++Index)
      Pairs[Index] = Tiles[32 * (Index + 1) + lane()];
    return;
  }
  U32 Room[32][1];
  const matrix::Published Rows({U32(OwnRow - Base)}, Room);
  const U32 Group = lane() / 4, Member = lane() % 4;
  for (int Index = 0; Index < Count; ++Index) {
    const auto Element = [&](U32 Which) {
      const U32 Own = 2 * Member + Which;
      return at<U16>(Base + Rows.at(0, 8 * Index + (Transposed ? Own : Group)),
                     2 * (Transposed ? Group : Own));
    };
    U16 *Low = Element(0), *High = Element(1);
    if constexpr (Stores)
      *Low = U16(Pairs[Index]), *High = U16(Pairs[Index] >> 16);
    else
      Pairs[Index] = *Low | U32(*High) << 16;
  }
  Rows.release();
}

} // namespace unwarp::ptx

#endif
