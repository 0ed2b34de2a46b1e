// Matrices that a warp holds in its registers, laid out as on a GPU, for `wmma` and PTX's `mma`.
//
// Everything is made of tiles with 8 rows, each of which four neighbouring lanes hold. A factor's
// tile runs along the sum, and takes one register of each lane. A tile of sums is 8x8, and takes
// two elements.
#ifndef UNWARP_MATRIX_H
#define UNWARP_MATRIX_H

#include <unwarp/intrinsics/integer.h>
#include <unwarp/intrinsics/packed.h>
#include <unwarp/narrow/encoding.h>
#include <unwarp/threads/collectives.h>

namespace unwarp::matrix {

enum Elements {
  Doubles,
  Floats,
  TensorFloats,
  Halves,
  Bfloats,
  E4M3Bytes,
  E5M2Bytes,
  Ints,
  SignedBytes,
  UnsignedBytes,
  SignedNibbles,
  UnsignedNibbles,
  SingleBits
};

// The variants of a product of integers, and of bits. That of doubles is a rounding mode.
constexpr int Saturating = 1, Differing = 1, Common = 2;

template <Elements Of> struct Traits {
  using Register = unsigned;
  using Sum = typename Traits<(Of < Ints ? Floats : Ints)>::Sum;
  static constexpr int Bits = Of == TensorFloats    ? 32
                              : Of <= Bfloats       ? 16
                              : Of <= UnsignedBytes ? 8
                              : Of < SingleBits     ? 4
                                                    : 1;
  static constexpr int PerRegister = 32 / Bits;
};
template <class Held, class Value> struct WholeRegister {
  using Register = Held;
  using Sum = Value;
  static constexpr int Bits = 8 * sizeof(Held), PerRegister = 1;
};
template <> struct Traits<Floats> : WholeRegister<unsigned, float> {};
template <> struct Traits<Ints> : WholeRegister<unsigned, int> {};
template <> struct Traits<Doubles> : WholeRegister<unsigned long long, double> {};
template <Elements Of> using Register = typename Traits<Of>::Register;

// Values that every lane of the warp shows to the others, until all of them release them. On fibers
// each shuffle is a switch, so there the lanes share the first one's Room instead.
template <class T, int Count> class Published {
public:
  UNWARP_INLINE Published(const T (&Values)[Count], T (&Room)[32][Count]) {
    if (!primitive::inLaneLoops())
      Shown = warp::shuffle(~0u, +Room, 0);
    for (int Index = 0; Index < Count; ++Index)
      if (primitive::inLaneLoops())
        Own[Index] = Values[Index];
      else
        copy(Shown[warp::lane()][Index], Values[Index]);
    if (!primitive::inLaneLoops())
      primitive::warpSync(~0u);
  }
  UNWARP_INLINE T at(int Index, unsigned Lane) const {
    if (primitive::inLaneLoops())
      return warp::shuffle(~0u, Own[Index], Lane);
    T Value = 0;
    copy(Value, Shown[Lane][Index]);
    return Value;
  }
  UNWARP_INLINE void release() const { primitive::warpSync(~0u); }

private:
  // Its mark hides from --check that it reaches another thread's stack.
  UNWARP_FALLBACK_ONLY static UNWARP_INLINE void copy(T &To, const T &From) { To = From; }

  union {
    T Own[Count];
    T (*Shown)[Count];
  };
};

// A product that is wider than it is tall is held as its transpose, with B as the first factor.
template <int Rows, int Columns> struct Tiling {
  static constexpr bool Transposed = Rows < Columns;
  static constexpr int Down = (Transposed ? Columns : Rows) / 8;
  static constexpr int Across = (Transposed ? Rows : Columns) / 8;

  // The register that holds a factor's tile, of Steps along the sum.
  static UNWARP_INLINE int ofFirst(int Tile, int Step, int Steps) {
    return Down == 1 ? Step : Tile % 2 + 2 * (Step + Tile / 2 * Steps);
  }
  static UNWARP_INLINE int ofSecond(int Tile, int Step, int Steps) { return Step + Tile * Steps; }

  // Where an element of this lane's sums lies in memory.
  static UNWARP_INLINE unsigned offsetOfSum(int Index, unsigned Stride, bool ByRows) {
    const unsigned Row = Index / 2 % Down * 8 + warp::lane() / 4;
    const unsigned Column = Index / 2 / Down * 8 + warp::lane() % 4 * 2 + Index % 2;
    return ByRows != Transposed ? Row * Stride + Column : Column * Stride + Row;
  }
};

template <Elements Of> UNWARP_INLINE auto element(Register<Of> Held, int Index) {
  constexpr int Bits = Traits<Of>::Bits;
  if constexpr (Of == Doubles || Of == Floats || Of == Ints)
    return __builtin_bit_cast(typename Traits<Of>::Sum, Held);
  else if constexpr (Of == TensorFloats)
    return narrow::decodeTensorFloat(Held);
  else if constexpr (Of == Halves || Of == Bfloats)
    return Of == Halves ? narrow::decodeHalf(Held >> 16 * Index)
                        : narrow::decodeBfloat(Held >> 16 * Index);
  else if constexpr (Of < Ints)
    return narrow::decodeTiny(Held >> 8 * Index, Of == E4M3Bytes ? narrow::E4M3 : narrow::E5M2);
  else
    return packed::field(Held, Bits * Index, Bits, Of == SignedBytes || Of == SignedNibbles);
}

template <Elements Of, int Count, class Sum>
UNWARP_INLINE void packSums(Register<Of> *Held, const Sum (&Sums)[Count]) {
  for (int Index = 0; Index < Count / Traits<Of>::PerRegister; ++Index)
    if constexpr (Of == Halves)
      Held[Index] = narrow::encodeHalf(Sums[2 * Index], rounding::ToNearest) |
                    narrow::encodeHalf(Sums[2 * Index + 1], rounding::ToNearest) << 16;
    else
      Held[Index] = __builtin_bit_cast(Register<Of>, Sums[Index]);
}

UNWARP_NEEDS_SUBNORMALS UNWARP_INLINE float addProduct(float Sum, float A, float B,
                                                       int /*Variant*/) {
  return Sum + A * B;
}
UNWARP_INLINE double addProduct(double Sum, double A, double B, int Variant) {
  return rounding::multiplyAdd(A, B, Sum, Variant);
}
UNWARP_INLINE int addProduct(int Sum, int A, int B, int /*Variant*/) { return Sum + A * B; }

// Adds the products of one register's elements for each tile of the first factor, and one for each
// of this lane's columns.
template <Elements OfFirst, Elements OfSecond, int Down, int Width, class Sum, class Held>
UNWARP_INLINE void addProducts(Sum (&Sums)[Down * Width], const Held (&First)[Down],
                               const Held (&Second)[Width], int Variant) {
  for (int Index = 0; Index < (OfFirst == SingleBits ? 1 : Traits<OfFirst>::PerRegister); ++Index) {
    Sum Left[Down];
    for (int Tile = 0; Tile < Down; ++Tile)
      Left[Tile] = element<OfFirst>(First[Tile], Index);
    for (int Column = 0; Column < Width; ++Column) {
      const Sum Right = element<OfSecond>(Second[Column], Index);
      for (int Tile = 0; Tile < Down; ++Tile) {
        Sum &Own = Sums[(Column / 2 * Down + Tile) * 2 + Column % 2];
        if constexpr (OfFirst == SingleBits)
          Own += __popc(Variant == Common ? First[Tile] & Second[Column]
                                          : First[Tile] ^ Second[Column]);
        else
          Own = addProduct(Own, Left[Tile], Right, Variant);
      }
    }
  }
}

// A register of a sparse factor stands for two. This is one of them: each two bits of Positions say
// where one of its halves, or for narrow elements one of its bytes, goes among four.
UNWARP_VECTOR unsigned spread(unsigned Held, unsigned Positions, int Which, bool Narrow) {
  unsigned Dense = 0;
  for (int Piece = 0; Piece < 2; ++Piece) {
    const unsigned Place = Positions >> (2 * Piece + (Narrow ? 4 * Which : 0)) & 3;
    if (Narrow)
      Dense |= (Held >> (16 * Which + 8 * Piece) & 0xff) << 8 * Place;
    else
      Dense |= int(Place / 2) == Which ? (Held >> 16 * Piece & 0xffff) << Place % 2 * 16 : 0;
  }
  return Dense;
}

template <Elements Of, int Pieces>
UNWARP_INLINE Register<Of> piece(const Register<Of> *Held, int Index) {
  if constexpr (Pieces == 1)
    return Held[Index];
  else
    return narrow::toBits(element<Of>(Held[Index / Pieces], Index % Pieces));
}

// Who holds a quarter of this lane's row in a tile of the first factor, and of one of its two
// columns in a tile of the second.
UNWARP_INLINE unsigned laneOfRow(unsigned Part) { return warp::lane() / 4 * 4 + Part; }
UNWARP_INLINE unsigned laneOfColumn(unsigned Which, unsigned Part) {
  return warp::lane() % 4 * 8 + Which * 4 + Part;
}

// As in unwarp/simd/tiles.h; negative if that lacks the kind.
constexpr int kindOfTiles(Elements Of) {
  return Of == TensorFloats    ? 0
         : Of == Halves        ? 1
         : Of == Bfloats       ? 2
         : Of == SignedBytes   ? 3
         : Of == UnsignedBytes ? 4
                               : -1;
}

template <class Tiles, Elements Of, int Steps, class Sum, int Count>
UNWARP_INLINE void addWholeTiles(Sum (&Sums)[Count], const unsigned *First,
                                 const unsigned *Second) {
  constexpr int Factors = Steps * (Tiles::Down + Tiles::Across);
  constexpr unsigned Kept = Of == TensorFloats ? 0xffffe000 : ~0u;
  unsigned *const Rows = primitive::tileRows<Factors + 2 * Count>();
  unsigned *const Own = Rows + warp::lane();
  for (int Step = 0; Step < Steps; ++Step)
    for (int Tile = 0; Tile < Tiles::Down + Tiles::Across; ++Tile)
      Own[32 * (Step * (Tiles::Down + Tiles::Across) + Tile)] =
          Kept & (Tile < Tiles::Down ? First[Tiles::ofFirst(Tile, Step, Steps)]
                                     : Second[Tiles::ofSecond(Tile - Tiles::Down, Step, Steps)]);
  for (int Index = 0; Index < Count; ++Index)
    Own[32 * (Factors + Index)] = __builtin_bit_cast(unsigned, Sums[Index]);
  primitive::warpSync(~0u);
  primitive::multiplyTiles<kindOfTiles(Of), Tiles::Down, Tiles::Across, Steps>(Rows);
  primitive::warpSync(~0u);
  for (int Index = 0; Index < Count; ++Index)
    Sums[Index] = __builtin_bit_cast(Sum, Own[32 * (Factors + Count + Index)]);
}

// Adds A B to the sums, with each lane fetching what it needs from the others.
template <int Rows, int Columns, int Depth, Elements OfA, Elements OfB, bool Sparse, class Sum,
          int Count>
UNWARP_INLINE void addByLane(Sum (&Sums)[Count], const Register<OfA> *A, const Register<OfB> *B,
                             int Variant, unsigned Positions, unsigned Selector) {
  using Tiles = Tiling<Rows, Columns>;
  using Held = Register<OfA>;
  constexpr int Down = Tiles::Down, Width = 2 * Tiles::Across;
  constexpr int Steps = Depth / (4 * Traits<OfA>::PerRegister), Stored = Sparse ? Steps / 2 : Steps;
  constexpr int Seconds = Down * Stored, Last = Seconds + Tiles::Across * Steps;
  constexpr bool Narrow = Traits<OfA>::Bits <= 8, IsInteger = OfA > Ints;

  constexpr Elements OfFirst = Tiles::Transposed ? OfB : OfA,
                     OfSecond = Tiles::Transposed ? OfA : OfB;
  // Narrow floats travel one by one, so that each is decoded once and not by every lane.
  constexpr int Pieces = Sparse || IsInteger ? 1 : Traits<OfA>::PerRegister;

  Held Own[Last * Pieces + Sparse];
  for (int Index = 0; Index < Seconds * Pieces; ++Index)
    Own[Index] = piece<OfFirst, Pieces>(Tiles::Transposed ? B : A, Index);
  for (int Index = 0; Index < (Last - Seconds) * Pieces; ++Index)
    Own[Seconds * Pieces + Index] = piece<OfSecond, Pieces>(Tiles::Transposed ? A : B, Index);
  if constexpr (Sparse)
    Own[Last] = Positions;
  Held Room[32][Last * Pieces + Sparse];
  const Published All(Own, Room);

  for (int Step = 0; Step < Steps; ++Step)
    for (int Part = 0; Part < 4; ++Part)
      for (int Piece = 0; Piece < Pieces; ++Piece) {
        Held First[Down], Second[Width];
        for (int Tile = 0; Tile < Down; ++Tile)
          if constexpr (Sparse) {
            const int Source = Step % 2 * 2 + Part / 2;
            const unsigned Holder = Selector * Stored + Step / 2;
            const unsigned Places =
                All.at(Last, laneOfRow((Narrow ? 2 * Holder + Tile : Holder) % 4));
            First[Tile] =
                spread(All.at(Tiles::ofFirst(Tile, Step / 2, Stored), laneOfRow(Source)),
                       Places >> (Narrow ? 8 * Source : 16 * Tile + 4 * Source), Part % 2, Narrow);
          } else {
            First[Tile] =
                All.at(Tiles::ofFirst(Tile, Step, Steps) * Pieces + Piece, laneOfRow(Part));
          }
        for (int Column = 0; Column < Width; ++Column)
          Second[Column] =
              All.at((Seconds + Tiles::ofSecond(Column / 2, Step, Steps)) * Pieces + Piece,
                     laneOfColumn(Column % 2, Part));
        addProducts<(Pieces > 1 ? Floats : OfFirst), (Pieces > 1 ? Floats : OfSecond), Down, Width>(
            Sums, First, Second, Variant);
      }
  All.release();
}

// D = A B + C. A sparse A holds half of its elements, and some lanes' Positions say which.
template <int Rows, int Columns, int Depth, Elements OfD, Elements OfA, Elements OfB, Elements OfC,
          bool Sparse = false>
UNWARP_INLINE void multiply(Register<OfD> *D, const Register<OfA> *A, const Register<OfB> *B,
                            const Register<OfC> *C, int Variant, unsigned Positions = 0,
                            unsigned Selector = 0) {
  using Tiles = Tiling<Rows, Columns>;
  using Sum = typename Traits<OfA>::Sum;
  constexpr int Count = 2 * Tiles::Down * Tiles::Across,
                Steps = Depth / (4 * Traits<OfA>::PerRegister);
  constexpr bool IsInteger = OfA > Ints;
  const auto Addend = [&](int Index) {
    return element<OfC>(C[Index / Traits<OfC>::PerRegister], Index % Traits<OfC>::PerRegister);
  };
  Sum Sums[Count];
  for (int Index = 0; Index < Count; ++Index)
    Sums[Index] = IsInteger ? 0 : Addend(Index);
  if constexpr (Sparse || OfA != OfB || kindOfTiles(OfA) < 0)
    addByLane<Rows, Columns, Depth, OfA, OfB, Sparse>(Sums, A, B, Variant, Positions, Selector);
  else if (primitive::hasTiles())
    addWholeTiles<Tiles, OfA, Steps>(Sums, Tiles::Transposed ? B : A, Tiles::Transposed ? A : B);
  else
    addByLane<Rows, Columns, Depth, OfA, OfB, false>(Sums, A, B, Variant, 0, 0);

  if constexpr (IsInteger)
    for (int Index = 0; Index < Count; ++Index)
      Sums[Index] = OfA != SingleBits && Variant == Saturating
                        ? gpu::toInteger<int>(double(Addend(Index)) + Sums[Index])
                        : int(unsigned(Addend(Index)) + unsigned(Sums[Index]));
  packSums<OfD>(D, Sums);
}

// The oldest shape, 8x8x4 of halves. Four lanes of each half of the warp share a product.
template <Elements OfD, Elements OfC>
UNWARP_INLINE void multiplyByQuarters(unsigned *D, const unsigned *A, bool AByRows,
                                      const unsigned *B, bool BByRows, const unsigned *C) {
  const unsigned Lane = warp::lane();
  unsigned Room[32][8];
  const Published All({A[0], A[1], B[0], B[1], C[0], C[1], C[2], C[3]}, Room);
  const auto Holder = [&](unsigned Line) { return (Lane & 12) + Line % 4 + Line / 4 * 16; };
  const auto Pick = [&](int First, int Registers, unsigned Index, unsigned From) {
    unsigned Pair = 0;
    for (int Next = 0; Next < Registers; ++Next) {
      const unsigned Seen = All.at(First + Next, From);
      Pair = int(Index / 2) == Next ? Seen : Pair;
    }
    return element<Halves>(Pair, int(Index % 2));
  };
  // A lane holds either all four steps of a line, or one step of four lines.
  const auto Factor = [&](int First, bool WholeLines, unsigned Line, unsigned Step) {
    return Pick(First, 2, WholeLines ? Step : Line % 4,
                Holder(WholeLines ? Line : Line / 4 * 4 + Step));
  };
  float Sums[8];
  for (unsigned Index = 0; Index < 8; ++Index) {
    const unsigned Row = Lane / 16 * 4 + (OfD == Halves ? Lane % 4 : (Lane & 1) + (Index & 2));
    const unsigned Column = OfD == Halves ? Index : (Index & 5) + (Lane & 2);
    float Sum = OfC == Halves ? Pick(4, 4, Column, Holder(Row)) : element<Floats>(C[Index], 0);
    for (unsigned Step = 0; Step < 4; ++Step) {
      const float Left = Factor(0, AByRows, Row, Step);
      Sum = addProduct(Sum, Left, Factor(2, !BByRows, Column, Step), 0);
    }
    Sums[Index] = Sum;
  }
  All.release();
  packSums<OfD>(D, Sums);
}

template <int Bits> struct Unit {
  using Type = unsigned char;
};
template <> struct Unit<16> {
  using Type = unsigned short;
};
template <> struct Unit<32> {
  using Type = unsigned;
};
template <> struct Unit<64> {
  using Type = unsigned long long;
};

// Halves fill eight registers, with copies where the shape needs fewer.
template <int Rows, int Columns, int Depth, Elements Of, bool IsA, int Count>
UNWARP_INLINE void loadFactor(Register<Of> (&Held)[Count], const void *Matrix, unsigned Stride,
                              bool ByRows) {
  using Tiles = Tiling<Rows, Columns>;
  constexpr int Each = Traits<Of>::PerRegister, Bits = Traits<Of>::Bits, Steps = Depth / (4 * Each);
  constexpr int TileCount = (IsA ? Rows : Columns) / 8;
  primitive::warpSync(~0u);
  for (int Tile = 0; Tile < TileCount; ++Tile)
    for (int Step = 0; Step < Steps; ++Step) {
      const unsigned Line = 8 * Tile + warp::lane() / 4, Along = 4 * Step + warp::lane() % 4;
      Register<Of> Value = 0;
      if (ByRows == IsA)
        Value = static_cast<const Register<Of> *>(Matrix)[Line * (Stride / Each) + Along];
      else
        for (int Index = 0; Index < Each; ++Index)
          Value |= Register<Of>(static_cast<const typename Unit<Bits>::Type *>(
                       Matrix)[(Along * Each + Index) * Stride + Line])
                   << Index * Bits;
      Held[IsA != Tiles::Transposed ? Tiles::ofFirst(Tile, Step, Steps)
                                    : Tiles::ofSecond(Tile, Step, Steps)] = Value;
    }
  for (int Index = TileCount * Steps; Index < Count; ++Index)
    Held[Index] = Held[Index % (TileCount * Steps)];
  primitive::warpSync(~0u);
}

template <int Rows, int Columns, int Depth, Elements Of, int Count>
UNWARP_INLINE void loadSums(Register<Of> (&Held)[Count], const void *Matrix, unsigned Stride,
                            bool ByRows) {
  constexpr int Each = Traits<Of>::PerRegister, Bits = Traits<Of>::Bits;
  const auto *Sums = static_cast<const typename Unit<Bits>::Type *>(Matrix);
  primitive::warpSync(~0u);
  for (int Index = 0; Index < Count * Each; ++Index) {
    const Register<Of> Value = Sums[Tiling<Rows, Columns>::offsetOfSum(Index, Stride, ByRows)];
    Held[Index / Each] = Index % Each == 0 ? Value : Held[Index / Each] | Value << 16;
  }
  primitive::warpSync(~0u);
}

template <int Rows, int Columns, int Depth, Elements Of, int Count>
UNWARP_INLINE void storeSums(const Register<Of> (&Held)[Count], void *Matrix, unsigned Stride,
                             bool ByRows) {
  constexpr int Each = Traits<Of>::PerRegister;
  using Stored = typename Unit<Traits<Of>::Bits>::Type;
  primitive::warpSync(~0u);
  for (int Index = 0; Index < Count * Each; ++Index)
    static_cast<Stored *>(Matrix)[Tiling<Rows, Columns>::offsetOfSum(Index, Stride, ByRows)] =
        Stored(Held[Index / Each] >> Index % Each * 16);
  primitive::warpSync(~0u);
}

} // namespace unwarp::matrix

#endif
