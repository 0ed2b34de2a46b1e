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
UNWARP_SIMD WordPairs loadPairs(const char *Base, const Ints &Offsets, Sequence<Pieces...>) {
  return unzip(loadPieces<8>(Base + get<int>(&Offsets, Pieces / 2 * 4 + Pieces % 2)...),
               loadPieces<8>(Base + get<int>(&Offsets, Pieces / 2 * 4 + Pieces % 2 + 2)...),
               EachLane());
}
UNWARP_SIMD WordPairs loadPairs(const char *Base, const Ints &Offsets) {
  return loadPairs(Base, Offsets, EachOfHalf());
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

/// Where one vector's cells, or cubes, lie.
struct Footprint {
  Ints Offset, Rightward, Downward, Inward;
  /// A volume's shares round, so its last column cannot be taken for the far side of a cell.
  Mask InLastColumn;
  int Lane;
};

/// Fails if a lane blends across an edge.
template <bool IsVolume>
UNWARP_SIMD bool locate(Footprint &Found, const Texture &Read, const Places &At) {
  const Image &Level = Read.Levels.front();
  const Cells Across = cells(Read, 0, At.X, IsVolume), Down = cells(Read, 1, At.Y, false);
  Cells Through{Ints{}, Ints{}, mask(false)};
  if (IsVolume)
    Through = cells(Read, 2, At.Z, false);
  else if (Level.Axes[2].Size > 1)
    Through.First = layers(Read, At.Layer);
  const Ints Column = min(Across.First, ints(Level.Axes[0].Size - 2));
  Found.Offset = (Through.First * Level.Axes[1].Size + Down.First) * int(Level.Pitch) + Column * 4;
  Found.Rightward = Across.Fraction;
  Found.Downward = Down.Fraction;
  Found.Inward = Through.Fraction;
  Found.InLastColumn = notEqual(Column, Across.First);
  if (!IsVolume)
    prefetchAhead(Read, Found.Offset);
  return !any(Across.Strays | Down.Strays | Through.Strays);
}

template <bool IsVolume>
UNWARP_SIMD Doubles addRow(Doubles Sum, const char *Base, const Footprint &Where, Ints Left,
                           Ints Right) {
  WordPairs Texels = loadPairs(Base, Where.Offset);
  if (IsVolume)
    Texels.First = select(Where.InLastColumn, Texels.Second, Texels.First);
  return Sum + doubles(Left) * doubles(as<Floats>(Texels.First)) +
         doubles(Right) * doubles(as<Floats>(Texels.Second));
}

/// Fails on a NaN, which may come from an infinite texel that has no share, and on a sum so small
/// that a subnormal texel, which should count as zero, could show in it.
template <bool IsVolume>
UNWARP_SIMD bool blend(Floats &Result, const Image &Level, const Footprint &Where) {
  Doubles Sum{};
#pragma GCC unroll 2
  for (int Slice = 0; Slice <= int{IsVolume}; ++Slice) {
    const Ints Total = !IsVolume ? ints(256) : Slice == 0 ? 256 - Where.Inward : Where.Inward;
    const Shares Cell = sharesOf(Where.Rightward, Where.Downward, Total);
    const char *Top = Level.Base + Slice * Level.Pitch * Level.Axes[1].Size;
    Sum = addRow<IsVolume>(Sum, Top, Where, Cell.TopLeft, Cell.TopRight);
    Sum = addRow<IsVolume>(Sum, Top + Level.Pitch, Where, Cell.BottomLeft, Cell.BottomRight);
  }
  Result = floats(Sum * NudgedStep);
  return !any(!greater(abs(Result), floats(0x1p-60F)) & notEqual(as<Uints>(Result), Uints{}));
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

UNWARP_SIMD bool isWanted(const RowOfFetches &Row, int Lane) {
  return any(notEqual(simd::load(Row.Wanted + Lane), Ints{}));
}

/// Several vectors are located before any is blended, so that the CPU overlaps their long chains.
/// Returns the first lane that is left.
template <bool IsVolume> UNWARP_SIMD_CALLED int blendVectors(const RowOfFetches &Row) {
  Footprint Batch[16];
  int Lane = Row.FirstLane;
  while (Lane + Width <= Row.LastLane) {
    Footprint *End = Batch;
    for (; End != std::end(Batch) && Lane + Width <= Row.LastLane; Lane += Width) {
      if (!isWanted(Row, Lane))
        continue;
      if (locate<IsVolume>(*End, Row.Read, placesFrom(Row, Lane)))
        End++->Lane = Lane;
      else
        sampleAnyVector(Row, Lane);
    }
    for (const Footprint *Each = Batch; Each != End; ++Each)
      if (Floats Result; blend<IsVolume>(Result, Row.Read.Levels.front(), *Each))
        store(Row.Results + Each->Lane, ulongs(as<Uints>(Result)));
      else
        sampleAnyVector(Row, Each->Lane);
  }
  return Lane;
}

UNWARP_SIMD_CALLED void sampleVectors(const RowOfFetches &Row) {
  const Texture &Read = Row.Read;
  const bool HasCells = Read.Key == key(FilterFloats, 4, 1) && Row.First == 0 &&
                        Read.Across.Size > 1 && Read.Down.Size > 1 &&
                        (Row.How == InPlane || Read.Levels.front().Axes[2].Size > 1);
  int Lane = Row.FirstLane;
  if (HasCells)
    Lane = Row.How == InPlane ? blendVectors<false>(Row) : blendVectors<true>(Row);
  for (; Lane < Row.LastLane; Lane += Width)
    if (Lane + Width > Row.LastLane || isWanted(Row, Lane))
      sampleAnyVector(Row, Lane);
}

} // namespace
} // namespace unwarp::texel
