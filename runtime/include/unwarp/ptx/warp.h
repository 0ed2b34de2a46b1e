// The PTX instructions that the lanes of a warp, or the threads of a block, carry out together.
#ifndef UNWARP_PTX_WARP_H
#define UNWARP_PTX_WARP_H

#include <unwarp/intrinsics/packed.h>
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

// This lane's two elements of an 8x8 matrix, whose rows the lanes from 8 * Index point to.
UNWARP_INLINE U32 loadMatrix(const char *OwnRow, U32 Index, bool Transposed) {
  const char *Base = static_cast<const char *>(primitive::sharedBase());
  const auto Row = [&](U32 Number) {
    return Base + primitive::shuffle(~0u, U32(OwnRow - Base), 8 * Index + Number);
  };
  const U32 Group = lane() / 4, Member = lane() % 4;
  U32 Pair = 0;
  if (Transposed) {
    const char *Upper = Row(2 * Member), *Lower = Row(2 * Member + 1);
    Pair = *at<const U16>(Upper, 2 * Group) | U32(*at<const U16>(Lower, 2 * Group)) << 16;
  } else {
    Pair = *at<const U32>(Row(Group), 4 * Member);
  }
  primitive::warpSync(~0u);
  return Pair;
}

enum Elements { Halves, Bfloats, TensorFloats, SignedBytes, UnsignedBytes };

UNWARP_INLINE int addProducts(int Sum, U32 A, Elements OfA, U32 B, Elements OfB) {
  return int(packed::dot(A, OfA == SignedBytes, 8, B, OfB == SignedBytes, Sum));
}
UNWARP_INLINE float addProducts(float Sum, U32 A, Elements OfA, U32 B, Elements /*OfB*/) {
  using namespace narrow;
  if (OfA == TensorFloats)
    return Sum + decodeTensorFloat(A) * decodeTensorFloat(B);
  if (OfA == Halves)
    return Sum + decodeHalf(A) * decodeHalf(B) + decodeHalf(A >> 16) * decodeHalf(B >> 16);
  return Sum + decodeBfloat(A) * decodeBfloat(B) + decodeBfloat(A >> 16) * decodeBfloat(B >> 16);
}

// Adds to a lane's four elements of a 16x8 product the part that one register of B covers.
template <class Sum>
UNWARP_INLINE void multiplyTile(Sum (&Sums)[4], U32 Top, U32 Bottom, Elements OfA, U32 B,
                                Elements OfB) {
  for (U32 Part = 0; Part < 4; ++Part) {
    const U32 Row = lane() / 4 * 4 + Part, Column = lane() % 4 * 8 + Part;
    const U32 Upper = primitive::shuffle(~0u, Top, Row),
              Lower = primitive::shuffle(~0u, Bottom, Row);
    const U32 Even = primitive::shuffle(~0u, B, Column),
              Odd = primitive::shuffle(~0u, B, Column + 4);
    Sums[0] = addProducts(Sums[0], Upper, OfA, Even, OfB);
    Sums[1] = addProducts(Sums[1], Upper, OfA, Odd, OfB);
    Sums[2] = addProducts(Sums[2], Lower, OfA, Even, OfB);
    Sums[3] = addProducts(Sums[3], Lower, OfA, Odd, OfB);
  }
}

} // namespace unwarp::ptx

#endif
