// The sampler for a row of lanes. It does the common formats a vector at a time, with the results
// of Sampler.cpp, and leaves the others to that.
#include "texture/Texture.h"

#include <unwarp/texture/fetch.h>

#include <algorithm>
#include <climits>

// The runtime is built for the oldest CPUs.
#ifndef __x86_64__
#define FOR_EACH_VECTOR_WIDTH
#elif defined(__clang__)
#define FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "avx2", "default"), flatten))
#endif

namespace unwarp::texel {
namespace {

constexpr int BatchLanes = 16;
template <class T> using Batch = std::array<T, BatchLanes>;

template <class Function> UNWARP_INLINE auto perLane(const Function &ValueOf) {
  Batch<decltype(ValueOf(0))> Values;
#pragma omp simd
  for (int Lane = 0; Lane < BatchLanes; ++Lane)
    Values[Lane] = ValueOf(Lane);
  return Values;
}

/// Folds in registers. Reading the lanes back one by one would wait for the vector's store.
UNWARP_INLINE int anyBits(const Batch<int> &Values) {
  using Lanes = int __attribute__((vector_size(sizeof(Values))));
  const auto All = __builtin_bit_cast(Lanes, Values);
  const auto Half = __builtin_shufflevector(All, All, 0, 1, 2, 3, 4, 5, 6, 7) |
                    __builtin_shufflevector(All, All, 8, 9, 10, 11, 12, 13, 14, 15);
  const auto Quarter = __builtin_shufflevector(Half, Half, 0, 1, 2, 3) |
                       __builtin_shufflevector(Half, Half, 4, 5, 6, 7);
  return Quarter[0] | Quarter[1] | Quarter[2] | Quarter[3];
}

/// Along one axis, the texels around each lane's coordinate, and the second one's share.
struct Spans {
  Batch<int> First, Second{}, Fraction{};
  /// 0 if all fractions are: many programs leave filtering on while they read the centres of
  /// texels.
  int Blends = 0;
};

Batch<int> positions(const Texture &Read, int Dimension, const float *Coordinates) {
  const Axis Along = Read.Levels.front().Axes[Dimension];
  return Read.Normalized
             ? perLane([&](int Lane) { return normalizedPosition(Coordinates[Lane], Along); })
             : perLane([&](int Lane) { return position(Coordinates[Lane]); });
}

Batch<int> layers(const Texture &Read, const int *Layer) {
  const unsigned Last = std::max(Read.Levels.front().Axes[2].Size - 1, 0);
  return perLane([&](int Lane) { return int(unsigned(Layer[Lane]) < Last ? Layer[Lane] : Last); });
}

Spans spans(const Texture &Read, int Dimension, const float *Coordinates) {
  const Axis Along = Read.Levels.front().Axes[Dimension];
  const Batch<int> Position = positions(Read, Dimension, Coordinates);
  if (!Read.Linear)
    return {perLane([&](int Lane) { return resolve(Position[Lane] >> 9, Along); })};
  const int WhereSame = Read.Modes[Dimension] == cudaAddressModeClamp ? 0 : 255;
  Spans Made{
      perLane([&](int Lane) { return resolve(blendPoint(Position[Lane]) >> 8, Along); }),
      perLane([&](int Lane) { return resolve((blendPoint(Position[Lane]) >> 8) + 1, Along); })};
  Made.Fraction = perLane([&](int Lane) {
    return blendPoint(Position[Lane]) & (Made.First[Lane] != Made.Second[Lane] ? 255 : WhereSame);
  });
  Made.Blends = anyBits(Made.Fraction);
  return Made;
}

/// For each lane, a texel's offset in bytes and its share. The border, and a texel with no share,
/// have a negative offset.
struct Taps {
  Batch<int> Offset, Weight;
};

struct Footprints {
  std::array<Taps, 8> Corners;
  int Size = 0;
};

void addSlice(Footprints &To, const Texture &Read, const Spans &X, const Spans &Y,
              const Batch<int> &Slice, const Batch<int> &Total) {
  const Image &Level = Read.Levels.front();
  const int Height = Level.Axes[1].Size, Pitch = int(Level.Pitch),
            Bytes = int(Read.Texels.texelBytes());
  const auto Add = [&](const Batch<int> &Column, const Batch<int> &Row, const auto &ShareOf) {
    Taps &Corner = To.Corners[To.Size++];
#pragma omp simd
    for (int Lane = 0; Lane < BatchLanes; ++Lane) {
      const int Weight = ShareOf(weigh(X.Fraction[Lane], Y.Fraction[Lane], Total[Lane]));
      const int Offset = (Slice[Lane] * Height + Row[Lane]) * Pitch + Column[Lane] * Bytes;
      Corner.Offset[Lane] =
          (Column[Lane] | Row[Lane] | Slice[Lane] | (Weight - 1)) < 0 ? -1 : Offset;
      Corner.Weight[Lane] = Weight;
    }
  };
  Add(X.First, Y.First, [](Weights Shares) { return Shares.TopLeft; });
  if (X.Blends)
    Add(X.Second, Y.First, [](Weights Shares) { return Shares.TopRight; });
  if (Y.Blends)
    Add(X.First, Y.Second, [](Weights Shares) { return Shares.BottomLeft; });
  if (X.Blends && Y.Blends)
    Add(X.Second, Y.Second, [](Weights Shares) { return Shares.BottomRight; });
}

/// Later lanes, of this block or the next, tend to go on in the same direction.
void prefetchAhead(const Texture &Read, const Batch<int> &Offset) {
  const intptr_t Ahead = intptr_t(Read.Base) + 2 * (intptr_t(Offset.back()) - Offset.front());
  for (int Lane = 0; Lane < BatchLanes; Lane += 2)
    __builtin_prefetch(reinterpret_cast<const void *>(Ahead + Offset[Lane]), 0, 2);
}

/// A channel widened to 32 bits. It is cut from a whole word, as vector units gather nothing less.
Batch<int> loadChannel(const Texture &Read, const Taps &Corner, int Index) {
  const int *Words = static_cast<const int *>(Read.Base);
  const int Start = Index * Read.Texels.ChannelBytes, Spare = 32 - 8 * Read.Texels.ChannelBytes;
  const int Mask = Read.Texels.Kind == cudaChannelFormatKindSigned ? -1 : int(~0U >> Spare);
  return perLane([&](int Lane) {
    const int At = insideOrFirst(Corner.Offset[Lane]) + Start;
    const int Channel = int(unsigned(Words[At >> 2]) << (Spare - (At & 3) * 8)) >> Spare & Mask;
    return unlessOutside(Corner.Offset[Lane], Channel);
  });
}

template <class Stored, class Sum, class Function>
Batch<int> blendChannel(const Texture &Read, const Footprints &All, int Index,
                        const Function &Finish) {
  Batch<Sum> Total{};
  for (int Corner = 0; Corner < All.Size; ++Corner) {
    const Batch<int> Bits = loadChannel(Read, All.Corners[Corner], Index);
#pragma omp simd
    for (int Lane = 0; Lane < BatchLanes; ++Lane)
      Total[Lane] += All.Corners[Corner].Weight[Lane] *
                     Sum(forBlending(__builtin_bit_cast(Stored, Bits[Lane])));
  }
  return perLane([&](int Lane) { return __builtin_bit_cast(int, Finish(Total[Lane])); });
}

Batch<int> channels(const Texture &Read, const Footprints &All, int Index) {
  if (Index >= Read.Texels.Channels)
    return {};
  if (Read.Scaled)
    return blendChannel<int, int>(Read, All, Index,
                                  [](int Sum) { return finishUnsigned(Sum * 257); });
  if (Read.Linear && Read.Texels.Kind == cudaChannelFormatKindFloat)
    return blendChannel<float, double>(Read, All, Index,
                                       [](double Sum) { return finishFloat(Sum); });
  return loadChannel(Read, All.Corners.front(), Index);
}

/// Along one axis, the first of two adjacent texels, and the second one's share, up to all 256.
struct Cells {
  Batch<int> First, Fraction;
};

/// Fails if a lane blends across an edge that does not clamp. `Beyond` lets the last texel be the
/// first of a cell, whose second then has no share.
bool findCells(Cells &Found, const Texture &Read, int Dimension, const float *Coordinates,
               bool Beyond = false) {
  using namespace math::detail;
  const int Size = Read.Levels.front().Axes[Dimension].Size;
  if (Size < 2)
    return false;
  const Batch<int> Position = positions(Read, Dimension, Coordinates);
  Batch<int> Moved;
#pragma omp simd
  for (int Lane = 0; Lane < BatchLanes; ++Lane) {
    const int Point = blendPoint(Position[Lane]);
    const int Inside = atLeast(atMost(Point, (Size - 1) * 256), 0);
    Found.First[Lane] = atMost(Inside >> 8, Size - (Beyond ? 1 : 2));
    Found.Fraction[Lane] = Inside - Found.First[Lane] * 256;
    Moved[Lane] = Inside ^ Point;
  }
  return Read.Modes[Dimension] == cudaAddressModeClamp || !anyBits(Moved);
}

UNWARP_INLINE double addCell(double Sum, unsigned long Upper, unsigned long Lower, Weights Shares) {
  // A texel with no share must not count, even if it is infinite.
  const auto Part = [](int Weight, unsigned Bits) {
    return Weight * double(flushed(__builtin_bit_cast(float, Weight == 0 ? 0 : Bits)));
  };
  return Sum + Part(Shares.TopLeft, Upper) + Part(Shares.TopRight, Upper >> 32) +
         Part(Shares.BottomLeft, Lower) + Part(Shares.BottomRight, Lower >> 32);
}

using TexelPair [[gnu::aligned(4), gnu::may_alias]] = unsigned long;

/// Filters a plane of single floats, where one load brings both texels of a cell's row.
bool blendCells(unsigned long *Results, const Texture &Read, const float *X, const float *Y,
                const int *Layer) {
  Cells Across, Down;
  if (!findCells(Across, Read, 0, X) || !findCells(Down, Read, 1, Y))
    return false;
  const Image &Level = Read.Levels.front();
  const int Height = Level.Axes[1].Size, Pitch = int(Level.Pitch);
  const Batch<int> Slice = layers(Read, Layer);
  const Batch<int> Offset = perLane([&](int Lane) {
    return (Slice[Lane] * Height + Down.First[Lane]) * Pitch + Across.First[Lane] * 4;
  });
  prefetchAhead(Read, Offset);
  const char *Top = static_cast<const char *>(Read.Base), *Bottom = Top + Pitch;
#pragma omp simd
  for (int Lane = 0; Lane < BatchLanes; ++Lane) {
    const unsigned long Upper = *reinterpret_cast<const TexelPair *>(Top + Offset[Lane]);
    const unsigned long Lower = *reinterpret_cast<const TexelPair *>(Bottom + Offset[Lane]);
    const Weights Shares = weigh(Across.Fraction[Lane], Down.Fraction[Lane], 256);
    Results[Lane] = __builtin_bit_cast(unsigned, finishFloat(addCell(0, Upper, Lower, Shares)));
  }
  return true;
}

/// The same for a volume. Its shares round, so a cell at an edge cannot move inwards.
bool blendCubes(unsigned long *Results, const Texture &Read, const float *X, const float *Y,
                const float *Z) {
  Cells Across, Down, Through;
  if (!findCells(Across, Read, 0, X, true) || !findCells(Down, Read, 1, Y, true) ||
      !findCells(Through, Read, 2, Z, true))
    return false;
  const Image &Level = Read.Levels.front();
  const int LastPair = Level.Axes[0].Size - 2, Pitch = int(Level.Pitch),
            Plane = Level.Axes[1].Size * Pitch;
  const char *Base = static_cast<const char *>(Read.Base);
#pragma omp simd
  for (int Lane = 0; Lane < BatchLanes; ++Lane) {
    const int Column = math::detail::atMost(Across.First[Lane], LastPair),
              Far = Through.Fraction[Lane];
    const unsigned long Shift = 32 * unsigned(Across.First[Lane] - Column);
    const int Front = Through.First[Lane] * Plane + Down.First[Lane] * Pitch + Column * 4;
    const int Back = Front + (Far != 0 ? Plane : 0), Below = Down.Fraction[Lane] != 0 ? Pitch : 0;
    const auto Slice = [&](double Sum, int Offset, int Total) {
      return addCell(Sum, *reinterpret_cast<const TexelPair *>(Base + Offset) >> Shift,
                     *reinterpret_cast<const TexelPair *>(Base + (Offset + Below)) >> Shift,
                     weigh(Across.Fraction[Lane], Down.Fraction[Lane], Total));
    };
    Results[Lane] =
        __builtin_bit_cast(unsigned, finishFloat(Slice(Slice(0, Front, 256 - Far), Back, Far)));
  }
  return true;
}

FOR_EACH_VECTOR_WIDTH void sampleBatch(unsigned long *Results, const Texture &Read, int How,
                                       int First, const float *X, const float *Y, const float *Z,
                                       const int *Layer) {
  if (Read.Key == key(FilterFloats, 4, 1) && First == 0 &&
      (How == InPlane ? blendCells(Results, Read, X, Y, Layer)
                      : blendCubes(Results, Read, X, Y, Z)))
    return;
  const Spans Across = spans(Read, 0, X), Down = spans(Read, 1, Y);
  const Spans Through = How == InVolume ? spans(Read, 2, Z) : Spans{layers(Read, Layer)};
  const Batch<int> &Far = Through.Fraction;
  Footprints All;
  addSlice(All, Read, Across, Down, Through.First,
           perLane([&](int Lane) { return 256 - Far[Lane]; }));
  if (Through.Blends)
    addSlice(All, Read, Across, Down, Through.Second, Far);
  prefetchAhead(Read, All.Corners.front().Offset);
  const Batch<int> Low = channels(Read, All, First), High = channels(Read, All, First + 1);
#pragma omp simd
  for (int Lane = 0; Lane < BatchLanes; ++Lane)
    Results[Lane] = static_cast<unsigned long>(High[Lane]) << 32 | unsigned(Low[Lane]);
}

bool samplesInBatches(const Sampler &Inline, int How) {
  if (Inline.Key == 0 || (How != InPlane && How != InVolume))
    return false;
  const auto &Read = static_cast<const Texture &>(Inline);
  // The key speaks for the first two axes only.
  const bool Coloured =
      std::ranges::any_of(Read.Settings.borderColor, [](float Part) { return Part != 0; });
  if (How == InVolume && (Read.Modes[2] == cudaAddressModeMirror ||
                          (Read.Modes[2] == cudaAddressModeBorder && Coloured)))
    return false;
  const Image &Level = Read.Levels.front();
  return Level.Pitch * Level.Axes[1].Size * std::max(Level.Axes[2].Size, 1) <= INT_MAX;
}

} // namespace

void sampleRow(unsigned long *Results, int Lane, int LastLane, const void *Handle, int How,
               int First, const float *X, const float *Y, const float *Z, const int *Layer,
               const float *Level) {
  if (const auto &Inline = *static_cast<const Sampler *>(Handle);
      LastLane - Lane >= BatchLanes / 2 && samplesInBatches(Inline, How)) {
    const auto &Read = static_cast<const Texture &>(Inline);
    for (; LastLane - Lane >= BatchLanes; Lane += BatchLanes)
      sampleBatch(Results + Lane, Read, How, First, X + Lane, Y + Lane, Z + Lane, Layer + Lane);
    if (const int Left = LastLane - Lane; Left != 0) {
      const auto Padded = [&]<class T>(const T *Values) {
        Batch<T> Copy{};
        std::copy_n(Values + Lane, Left, Copy.begin());
        return Copy;
      };
      Batch<unsigned long> Rest;
      sampleBatch(Rest.data(), Read, How, First, Padded(X).data(), Padded(Y).data(),
                  Padded(Z).data(), Padded(Layer).data());
      std::copy_n(Rest.begin(), Left, Results + Lane);
    }
    return;
  }
  for (; Lane < LastLane; ++Lane)
    Results[Lane] = sample(Handle, How, First, X[Lane], Y[Lane], Z[Lane], Layer[Lane], Level[Lane]);
}

} // namespace unwarp::texel
