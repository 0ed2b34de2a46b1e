// The common formats a vector at a time, with the results of Sampler.cpp. Each instruction set has
// a file that includes this one, after its header of unwarp/simd.
#pragma once

#include "texture/SampleRow.h"

#include <unwarp/texture/fetch.h>

#include <algorithm>

namespace unwarp::texel {
namespace {

using namespace simd;

// Coordinates, as in unwarp/texture/filter.h.

UNWARP_SIMD Floats confined(Floats Coordinate, float Limit) {
  const Mask IsOrdinary = greaterEqual(abs(Coordinate), floats(__FLT_MIN__));
  return max(min(select(IsOrdinary, Coordinate, Floats{}), floats(Limit)), floats(-Limit));
}

UNWARP_SIMD Ints positions(const Texture &Read, const Axis &Along, Floats Coordinate) {
  if (!Read.Normalized)
    return truncated(floor(confined(Coordinate, 0x1p20F) * 512));
  const Floats Confined = confined(Coordinate, Along.Limit);
  const Floats WithinTwo = Confined - 2 * trunc(0.5F * Confined);
  const Ints Fixed = truncated(floor(WithinTwo * float(1 << Along.FractionBits))) & Along.Mask;
  const int Shift = Along.FractionBits - 9;
  return (Fixed >> Shift) * Along.Size + ((Fixed & ((1 << Shift) - 1)) * Along.Size >> Shift);
}

UNWARP_SIMD Ints blendPoints(Ints Positions) { return (Positions - 255) >> 1; }

UNWARP_SIMD Ints resolved(Ints Texel, const Axis &Along) {
  return select(less(Texel, Ints{}), ints(Along.Before),
                select(less(Texel, ints(Along.Size)), Texel, ints(Along.After)));
}

UNWARP_SIMD Ints layers(const Texture &Read, Ints Layer) {
  return ints(min(uints(Layer), uints(std::max(Read.Levels.front().Axes[2].Size - 1, 0))));
}

struct Shares {
  Ints TopLeft, TopRight, BottomLeft, BottomRight;
};

UNWARP_SIMD Ints portion(Ints Fraction, Ints Total) {
  return (dotOfShorts(uints(Fraction), uints(Total)) + 128) >> 8;
}

UNWARP_SIMD Shares sharesOf(Ints Rightward, Ints Downward, Ints Total) {
  const Ints Right = portion(Rightward, Total), Left = Total - Right;
  const Ints BottomRight = portion(Right, Downward), TopLeft = portion(Left, 256 - Downward);
  return {TopLeft, Right - BottomRight, Left - TopLeft, BottomRight};
}

// Texels.

struct WordPairs {
  Uints First, Second;
};

/// The even and the odd words, within each 16 bytes.
template <int... Lanes> UNWARP_SIMD WordPairs unzip(Uints Low, Uints High, Sequence<Lanes...>) {
  return {permute<(Lanes & ~3) + Lanes % 2 * 2 + Lanes / 2 % 2 * Width...>(Low, High),
          permute<(Lanes & ~3) + Lanes % 2 * 2 + Lanes / 2 % 2 * Width + 1 ...>(Low, High)};
}

/// Two neighbouring words for each lane. Few CPUs gather them faster.
template <int... Pieces>
UNWARP_SIMD WordPairs loadPairs(const char *Base, Uints Offsets, Sequence<Pieces...>) {
  return unzip(loadPieces<8>(Base + Offsets[Pieces / 2 * 4 + Pieces % 2]...),
               loadPieces<8>(Base + Offsets[Pieces / 2 * 4 + Pieces % 2 + 2]...), EachLane());
}
UNWARP_SIMD WordPairs loadPairs(const char *Base, Ints Offsets) {
  return loadPairs(Base, uints(Offsets), EachOfHalf());
}

UNWARP_SIMD Uints flushedBits(Uints Bits) {
  return select(equal(Bits & 0x7f800000, Uints{}), Bits & 0x80000000, Bits);
}

UNWARP_SIMD Doubles addTexels(Doubles Sum, Ints Weight, Uints Bits) {
  const Uints Ordinary = select(equal(Bits & 0x7f800000, Uints{}), Uints{}, Bits);
  return Sum + doubles(Weight) * doubles(as<Floats>(Ordinary));
}

UNWARP_SIMD Uints finishFloats(Doubles Sum) {
  return flushedBits(as<Uints>(floats(Sum * NudgedStep)));
}

/// Later lanes, of this block or the next, tend to go on in the same direction.
UNWARP_SIMD void prefetchAhead(const Texture &Read, Ints Offsets) {
  const intptr_t Ahead =
      intptr_t(Read.Base) + 32 / Width * (intptr_t(Offsets[Width - 1]) - Offsets[0]);
  for (int Lane = 0; Lane < Width; Lane += 2)
    __builtin_prefetch(reinterpret_cast<const void *>(Ahead + Offsets[Lane]), 0, 2);
}

struct Places {
  Floats X, Y, Z;
  Ints Layer;
};

// Any format and address mode.

/// Along one axis, the texels around each lane's coordinate, and the second one's share.
struct Spans {
  Ints First, Second{}, Fraction{};

  /// Many programs leave filtering on while they read the centres of texels.
  UNWARP_SIMD bool blends() const { return any(notEqual(Fraction, Ints{})); }
};

UNWARP_SIMD Spans spans(const Texture &Read, int Dimension, Floats Coordinate) {
  const Axis &Along = Read.Levels.front().Axes[Dimension];
  const Ints Position = positions(Read, Along, Coordinate), Point = blendPoints(Position);
  if (!Read.Linear)
    return {resolved(Position >> 9, Along)};
  const Ints First = resolved(Point >> 8, Along), Second = resolved((Point >> 8) + 1, Along);
  const int WhereSame = Read.Modes[Dimension] == cudaAddressModeClamp ? 0 : 255;
  return {First, Second, Point & select(equal(First, Second), ints(WhereSame), ints(255))};
}

/// For each lane, a texel's offset in bytes and its share. The border, and a texel with no share,
/// have a negative offset.
struct Taps {
  Ints Offset, Weight;
};

UNWARP_SIMD Taps taps(const Texture &Read, Ints Column, Ints Row, Ints Slice, Ints Weight) {
  const Image &Level = Read.Levels.front();
  const Ints Offset = (Slice * Level.Axes[1].Size + Row) * int(Level.Pitch) +
                      Column * int(Read.Texels.texelBytes());
  return {Offset | (Column | Row | Slice | (Weight - 1)) >> 31, Weight};
}

UNWARP_SIMD Taps *addSlice(Taps *Next, const Texture &Read, const Spans &X, const Spans &Y,
                           Ints Slice, Ints Total) {
  const Shares Cell = sharesOf(X.Fraction, Y.Fraction, Total);
  *Next++ = taps(Read, X.First, Y.First, Slice, Cell.TopLeft);
  if (X.blends())
    *Next++ = taps(Read, X.Second, Y.First, Slice, Cell.TopRight);
  if (Y.blends())
    *Next++ = taps(Read, X.First, Y.Second, Slice, Cell.BottomLeft);
  if (X.blends() && Y.blends())
    *Next++ = taps(Read, X.Second, Y.Second, Slice, Cell.BottomRight);
  return Next;
}

/// The channel from `First` on and the next, each widened to 32 bits.
UNWARP_SIMD WordPairs loadChannels(const Texture &Read, Ints Offset, int First) {
  const int Bits = 8 * Read.Texels.ChannelBytes;
  const Mask Inside = greaterEqual(Offset, Ints{});
  const Ints At = max(Offset, Ints{}) + First * Read.Texels.ChannelBytes;
  const bool HasSecond = First + 1 < Read.Texels.Channels;
  if (Bits == 32 && HasSecond) {
    const WordPairs Both = loadPairs(static_cast<const char *>(Read.Base), At);
    return {select(Inside, Both.First, Uints{}), select(Inside, Both.Second, Uints{})};
  }
  const Uints Word = gather<unsigned, 1>(Read.Base, At & ~3) >> uints(At & 3) * 8;
  const Uints Texel = select(Inside, Word, Uints{});
  const unsigned Kept = Read.Texels.Kind == cudaChannelFormatKindSigned ? ~0U : ~0U >> (32 - Bits);
  return {uints(ints(Texel << (32 - Bits)) >> (32 - Bits)) & Kept,
          HasSecond ? uints(ints(Texel << (32 - 2 * Bits)) >> (32 - Bits)) & Kept : Uints{}};
}

UNWARP_SIMD Uints finishBytes(Ints Sum) {
  return as<Uints>(floats((Sum * 257 + 128) >> 8) / 65535);
}

UNWARP_SIMD WordPairs sampleAny(const Texture &Read, int How, int First, const Places &At) {
  const Spans Across = spans(Read, 0, At.X), Down = spans(Read, 1, At.Y);
  const Spans Through = How == InVolume ? spans(Read, 2, At.Z) : Spans{layers(Read, At.Layer)};
  Taps Corners[8];
  Taps *End = addSlice(Corners, Read, Across, Down, Through.First, 256 - Through.Fraction);
  if (Through.blends())
    End = addSlice(End, Read, Across, Down, Through.Second, Through.Fraction);
  prefetchAhead(Read, Corners[0].Offset);
  if (First >= Read.Texels.Channels)
    return {Uints{}, Uints{}};
  if (Read.Scaled) {
    Ints Low{}, High{};
    for (const Taps *Corner = Corners; Corner != End; ++Corner) {
      const WordPairs Texel = loadChannels(Read, Corner->Offset, First);
      Low += dotOfShorts(uints(Corner->Weight), Texel.First);
      High += dotOfShorts(uints(Corner->Weight), Texel.Second);
    }
    return {finishBytes(Low), finishBytes(High)};
  }
  if (!Read.Linear || Read.Texels.Kind != cudaChannelFormatKindFloat)
    return loadChannels(Read, Corners[0].Offset, First);
  Doubles Low{}, High{};
  for (const Taps *Corner = Corners; Corner != End; ++Corner) {
    const WordPairs Texel = loadChannels(Read, Corner->Offset, First);
    Low = addTexels(Low, Corner->Weight, Texel.First);
    High = addTexels(High, Corner->Weight, Texel.Second);
  }
  return {finishFloats(Low), finishFloats(High)};
}

// Single floats, where one load brings both texels of a cell's row.

/// Along one axis, the first of two adjacent texels, and the second one's share, up to all 256.
struct Cells {
  Ints First, Fraction;
  /// The lanes that blend across an edge which does not clamp.
  Mask Strays;
};

/// `Beyond` lets the last texel be the first of a cell, whose second then has no share.
UNWARP_SIMD Cells cells(const Texture &Read, int Dimension, Floats Coordinate, bool Beyond) {
  const Axis &Along = Read.Levels.front().Axes[Dimension];
  const Ints Point = blendPoints(positions(Read, Along, Coordinate));
  const Ints Inside = max(min(Point, ints((Along.Size - 1) * 256)), Ints{});
  const Ints First = Beyond ? Inside >> 8 : min(Inside >> 8, ints(Along.Size - 2));
  return {First, Inside - First * 256,
          Read.Modes[Dimension] == cudaAddressModeClamp ? mask(false) : notEqual(Inside, Point)};
}

UNWARP_SIMD Doubles addCell(Doubles Sum, const Shares &Cell, const WordPairs &Upper,
                            const WordPairs &Lower) {
  Sum = addTexels(addTexels(Sum, Cell.TopLeft, Upper.First), Cell.TopRight, Upper.Second);
  return addTexels(addTexels(Sum, Cell.BottomLeft, Lower.First), Cell.BottomRight, Lower.Second);
}

/// Fails on a NaN, which may come from an infinite texel that has no share.
UNWARP_SIMD bool finishCells(Uints &Result, Doubles Sum) {
  Result = finishFloats(Sum);
  return !any(notEqual(as<Floats>(Result), as<Floats>(Result)));
}

UNWARP_SIMD bool blendCells(Uints &Result, const Texture &Read, const Places &At) {
  const Cells Across = cells(Read, 0, At.X, false), Down = cells(Read, 1, At.Y, false);
  if (any(Across.Strays | Down.Strays))
    return false;
  const Image &Level = Read.Levels.front();
  Ints Row = Down.First;
  if (Level.Axes[2].Size > 1)
    Row += layers(Read, At.Layer) * Level.Axes[1].Size;
  const Ints Offset = Row * int(Level.Pitch) + Across.First * 4;
  prefetchAhead(Read, Offset);
  return finishCells(
      Result, addCell(doubles(0.0), sharesOf(Across.Fraction, Down.Fraction, ints(256)),
                      loadPairs(Level.Base, Offset), loadPairs(Level.Base + Level.Pitch, Offset)));
}

/// A volume's shares round, so a cell at an edge cannot move inwards.
UNWARP_SIMD bool blendCubes(Uints &Result, const Texture &Read, const Places &At) {
  const Cells Across = cells(Read, 0, At.X, true), Down = cells(Read, 1, At.Y, true),
              Through = cells(Read, 2, At.Z, true);
  if (any(Across.Strays | Down.Strays | Through.Strays))
    return false;
  const Image &Level = Read.Levels.front();
  const int Pitch = int(Level.Pitch), Plane = Level.Axes[1].Size * Pitch;
  const Ints Column = min(Across.First, ints(Level.Axes[0].Size - 2));
  const Mask IsLast = notEqual(Column, Across.First);
  const Ints Below = select(equal(Down.Fraction, Ints{}), Ints{}, ints(Pitch));
  Ints Offset = Through.First * Plane + Down.First * Pitch + Column * 4;
  Ints Total = 256 - Through.Fraction;
  Doubles Sum{};
  for (int Slice = 0; Slice < 2; ++Slice) {
    WordPairs Upper = loadPairs(Level.Base, Offset), Lower = loadPairs(Level.Base, Offset + Below);
    Upper.First = select(IsLast, Upper.Second, Upper.First);
    Lower.First = select(IsLast, Lower.Second, Lower.First);
    Sum = addCell(Sum, sharesOf(Across.Fraction, Down.Fraction, Total), Upper, Lower);
    Total = Through.Fraction;
    Offset += select(equal(Total, Ints{}), Ints{}, ints(Plane));
  }
  return finishCells(Result, Sum);
}

template <class... Masks>
UNWARP_SIMD Places placesFrom(const RowOfFetches &Row, int Lane, Masks... Active) {
  return {simd::load(Row.X + Lane, Active...), simd::load(Row.Y + Lane, Active...),
          simd::load(Row.Z + Lane, Active...), simd::load(Row.Layer + Lane, Active...)};
}

UNWARP_SIMD_CALLED void sampleAnyVector(const RowOfFetches &Row, int Lane) {
  const Mask Active = below(Lane, Row.LastLane);
  const WordPairs Found = sampleAny(Row.Read, Row.How, Row.First, placesFrom(Row, Lane, Active));
  store(Row.Results + Lane, ulongs(Found.Second) << 32 | ulongs(Found.First), Active);
}

UNWARP_SIMD_CALLED void sampleVectors(const RowOfFetches &Row) {
  const Texture &Read = Row.Read;
  const bool HasCells = Read.Key == key(FilterFloats, 4, 1) && Row.First == 0 &&
                        Read.Across.Size > 1 && Read.Down.Size > 1 &&
                        (Row.How == InPlane || Read.Levels.front().Axes[2].Size > 1);
  for (int Lane = Row.FirstLane; Lane < Row.LastLane; Lane += Width) {
    Uints Result;
    if (HasCells && Lane + Width <= Row.LastLane &&
        (Row.How == InPlane ? blendCells(Result, Read, placesFrom(Row, Lane))
                            : blendCubes(Result, Read, placesFrom(Row, Lane))))
      store(Row.Results + Lane, ulongs(Result));
    else
      sampleAnyVector(Row, Lane);
  }
}

} // namespace
} // namespace unwarp::texel
