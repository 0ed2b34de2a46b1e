// The sampler for every kind of texture, as a GPU's texture unit computes it.
#include "texture/Texture.h"

#include <unwarp/narrow/encoding.h>
#include <unwarp/texture/fetch.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace unwarp::texel {
namespace {

/// A texel and its share in 256ths. The border has no address.
struct Tap {
  const char *Texel;
  int Weight;
};

/// Up to two levels of two slices of four corners.
struct Footprint {
  std::array<Tap, 16> Taps;
  int Size = 0;
  /// The sum of the taps' weights times their values is only rounded if they were blended.
  bool Blended = false;

  /// A texel with no share is not read, so it may be infinite.
  void add(const char *Texel, int Weight) {
    if (Weight != 0)
      Taps[Size++] = {Texel, Weight};
  }
};

/// A texel's number along an axis, or -1 for the border.
int address(int Texel, const Axis &Along, cudaTextureAddressMode Mode) {
  if (Mode != cudaAddressModeMirror)
    return resolve(Texel, Along);
  const int Folded = (Texel < 0 ? ~Texel : Texel) % (2 * Along.Size);
  return Folded < Along.Size ? Folded : 2 * Along.Size - 1 - Folded;
}

/// The two texels around a coordinate, and the second one's share.
struct Span {
  int First, Second, Fraction;
};

Span span(const Texture &Read, const Image &Level, int Dimension, float Coordinate, bool Linear) {
  const Axis &Along = Level.Axes[Dimension];
  const cudaTextureAddressMode Mode = Read.Modes[Dimension];
  const int Position =
      Read.Normalized ? normalizedPosition(Coordinate, Along) : position(Coordinate);
  if (!Linear) {
    const int Nearest = address(Position >> 9, Along, Mode);
    return {Nearest, Nearest, 0};
  }
  const int Point = blendPoint(Position);
  const int First = address(Point >> 8, Along, Mode);
  const int Second = address((Point >> 8) + 1, Along, Mode);
  return {First, Second, Mode == cudaAddressModeClamp && First == Second ? 0 : Point & 255};
}

const char *locate(const Texture &Read, const Image &Level, int X, int Y, int Z) {
  if ((X | Y | Z) < 0)
    return nullptr;
  return Level.Base + (size_t(Z) * Level.Axes[1].Size + Y) * Level.Pitch +
         X * Read.Texels.texelBytes();
}

/// Where to read: W counts in a volume, and Slice anywhere else.
struct Point {
  float U, V, W;
  bool InVolume;
  int Slice;
};

void addLevel(Footprint &Taps, const Texture &Read, const Image &Level, Point At, int Total) {
  const Span X = span(Read, Level, 0, At.U, Read.Linear);
  const Span Y = span(Read, Level, 1, At.V, Read.Linear);
  const Span Z =
      At.InVolume ? span(Read, Level, 2, At.W, Read.Linear) : Span{At.Slice, At.Slice, 0};
  const auto AddSlice = [&](int Slice, int Share) {
    if (Share == 0)
      return;
    const Weights Shares = weigh(X.Fraction, Y.Fraction, Share);
    Taps.add(locate(Read, Level, X.First, Y.First, Slice), Shares.TopLeft);
    if (!Read.Linear)
      return;
    Taps.add(locate(Read, Level, X.Second, Y.First, Slice), Shares.TopRight);
    Taps.add(locate(Read, Level, X.First, Y.Second, Slice), Shares.BottomLeft);
    Taps.add(locate(Read, Level, X.Second, Y.Second, Slice), Shares.BottomRight);
  };
  const int Far = share(Z.Fraction, Total);
  AddSlice(Z.First, Total - Far);
  AddSlice(Z.Second, Far);
}

Footprint footprint(const Texture &Read, Point At, float Level) {
  Footprint Taps;
  int Fixed = 0;
  if (Read.Levels.size() > 1) {
    const cudaTextureDesc &Settings = Read.Settings;
    Level = math::fmaxf(Level + Settings.mipmapLevelBias, Settings.minMipmapLevelClamp);
    Level = math::fminf(Level, Settings.maxMipmapLevelClamp);
    Fixed = int(math::fminf(math::fmaxf(Level, 0), float(Read.Levels.size() - 1)) * 256);
    if (Settings.mipmapFilterMode == cudaFilterModePoint)
      Fixed = (Fixed + 128) & ~255;
  }
  const int Fraction = Fixed & 255;
  addLevel(Taps, Read, Read.Levels[Fixed >> 8], At, 256 - Fraction);
  if (Fraction != 0)
    addLevel(Taps, Read, Read.Levels[(Fixed >> 8) + 1], At, Fraction);
  Taps.Blended = Read.Linear || Taps.Size > 1;
  return Taps;
}

/// The face that a direction points at, and where on it.
Point onCube(float X, float Y, float Z) {
  const auto Face = [](int Pair, float Major, float Across, float Down) {
    const float Scale = 0.5F / std::abs(Major);
    return Point{Across * Scale + 0.5F, Down * Scale + 0.5F, 0, false, 2 * Pair + (Major < 0)};
  };
  if (std::abs(Z) >= std::abs(X) && std::abs(Z) >= std::abs(Y))
    return Face(2, Z, Z < 0 ? -X : X, -Y);
  if (std::abs(Y) >= std::abs(X))
    return Face(1, Y, X, Y < 0 ? -Z : Z);
  return Face(0, X, X < 0 ? Z : -Z, -Y);
}

template <class T> T loadAt(const char *Address) {
  T Value;
  std::memcpy(&Value, Address, sizeof Value);
  return Value;
}

/// A channel widened to 32 bits: a float's bits, or an integer.
unsigned rawChannel(const Texture &Read, const char *Texel, int Index) {
  const auto &[Kind, ChannelBytes, Channels] = Read.Texels;
  const bool Signed = Kind == cudaChannelFormatKindSigned;
  if (!Texel) {
    const float Border = Read.Settings.borderColor[Index];
    if (Kind == cudaChannelFormatKindFloat && ChannelBytes == 2)
      return std::bit_cast<unsigned>(
          narrow::decodeHalf(narrow::encodeHalf(Border, rounding::TowardZero)));
    if (!Read.Scaled)
      return std::bit_cast<unsigned>(Border) & ~0U >> (32 - 8 * ChannelBytes);
    const float Largest = float((1 << (8 * ChannelBytes - Signed)) - 1);
    return unsigned(std::lrint(math::fminf(math::fmaxf(Border, Signed ? -1 : 0), 1) * Largest));
  }
  const char *Address = Texel + ptrdiff_t(Index) * ChannelBytes;
  if (ChannelBytes == 4)
    return loadAt<unsigned>(Address);
  if (ChannelBytes == 1)
    return Signed ? int(loadAt<int8_t>(Address)) : int(loadAt<uint8_t>(Address));
  if (Kind == cudaChannelFormatKindFloat)
    return std::bit_cast<unsigned>(narrow::decodeHalf(loadAt<uint16_t>(Address)));
  return Signed ? int(loadAt<int16_t>(Address)) : int(loadAt<uint16_t>(Address));
}

template <class Sum, class Function> Sum weightedSum(const Footprint &Taps, Function ValueOf) {
  Sum Total = 0;
  for (int Index = 0; Index < Taps.Size; ++Index)
    Total += Taps.Taps[Index].Weight * Sum(ValueOf(Taps.Taps[Index].Texel));
  return Total;
}

/// The texture unit holds the sRGB curve in 8 bits, whose step doubles at these bytes.
int srgbShift(unsigned Byte) {
  constexpr std::array Doublings = {32U, 48U, 64U, 96U, 136U, 184U, 248U};
  return int(std::ranges::upper_bound(Doublings, Byte) - Doublings.begin());
}

/// In units of 2^-14.
int fromSrgb(unsigned Byte) {
  const double Encoded = Byte / 255.0;
  const double Exact =
      Encoded <= 0.04045 ? Encoded / 12.92 : std::pow((Encoded + 0.055) / 1.055, 2.4);
  return int(std::lround(std::ldexp(Exact, 14 - srgbShift(Byte)))) << srgbShift(Byte);
}

float roundToHalf(double Sum) {
  return narrow::decodeHalf(
      narrow::encodeHalf(narrow::forNarrowing(Sum * NudgedStep), rounding::ToNearest));
}

/// Texels are cut to the step of the brightest before they are blended.
template <class Function> float blendSrgb(const Footprint &Taps, Function ByteOf) {
  int Shift = 0;
  for (int Index = 0; Index < Taps.Size; ++Index)
    Shift = std::max(Shift, srgbShift(ByteOf(Taps.Taps[Index].Texel)));
  const auto Cut = [&](const char *Texel) { return fromSrgb(ByteOf(Texel)) >> Shift << Shift; };
  return roundToHalf(weightedSum<int>(Taps, Cut) * 0x1p-14);
}

float scaledChannel(const Texture &Read, const Footprint &Taps, int Index) {
  const auto Raw = [&](const char *Texel) { return rawChannel(Read, Texel, Index); };
  const bool Bytes = Read.Texels.ChannelBytes == 1;
  const int Sum = weightedSum<int>(Taps, Raw);
  if (Read.Texels.Kind == cudaChannelFormatKindUnsigned) {
    if (Read.Settings.sRGB && Bytes && Index < 3)
      return blendSrgb(Taps, Raw);
    return finishUnsigned(Bytes ? Sum * 257 : Sum);
  }
  if (Bytes && !Taps.Blended)
    return float(std::max(Sum / 256, -127)) / 127;
  const int Wide = Bytes ? Sum + (((Sum >> 4) * 257 + 1024) >> 11) : (Sum + 128) >> 8;
  return float(std::max(Wide, -32767)) / 32767;
}

unsigned channel(const Texture &Read, const Footprint &Taps, int Index) {
  if (Index >= Read.Texels.Channels)
    return 0;
  if (Read.Scaled)
    return std::bit_cast<unsigned>(scaledChannel(Read, Taps, Index));
  if (!Taps.Blended || Read.Texels.Kind != cudaChannelFormatKindFloat)
    return rawChannel(Read, Taps.Taps[0].Texel, Index);
  const auto Sum = weightedSum<double>(Taps, [&](const char *Texel) {
    return flushed(std::bit_cast<float>(rawChannel(Read, Texel, Index)));
  });
  return std::bit_cast<unsigned>(Read.Texels.ChannelBytes == 4 ? finishFloat(Sum)
                                                               : roundToHalf(Sum));
}

Footprint single(const char *Texel) {
  Footprint Taps;
  Taps.add(Texel, 256);
  return Taps;
}

uint64_t join(unsigned Low, unsigned High) { return uint64_t(High) << 32 | Low; }

/// The corners come counterclockwise from the bottom left.
uint64_t gather(const Texture &Read, int Index, int First, float U, float V) {
  const Image &Level = Read.Levels.front();
  const Span X = span(Read, Level, 0, U, true);
  const Span Y = span(Read, Level, 1, V, true);
  const auto Corner = [&](int Column, int Row) {
    return channel(Read, single(locate(Read, Level, Column, Row, 0)), Index);
  };
  return First == 0 ? join(Corner(X.First, Y.Second), Corner(X.Second, Y.Second))
                    : join(Corner(X.Second, Y.First), Corner(X.First, Y.First));
}

/// Finish(sum), for each channel's weighted sum over the cell at two blend points.
template <class T, class Stored, class Sum, class Function>
T blend(const Sampler *Texture, int X, int Y, const Function &Finish) {
  const int Left = resolve(X >> 8, Texture->Across), Right = resolve((X >> 8) + 1, Texture->Across);
  const int Top = resolve(Y >> 8, Texture->Down), Bottom = resolve((Y >> 8) + 1, Texture->Down);
  const Weights Shares = weigh(X & 255, Y & 255, 256);
  const int Pitch = Texture->Pitch;
  return assemble<T>([&](int Index) {
    // A texel with no share counts as outside, since it may be infinite.
    const auto Corner = [&](int Column, int Row, int Share) {
      const int Texel = texelAt(Column, Row, Pitch);
      return Share *
             Sum(forBlending(unlessOutside(Texel | (Share - 1),
                                           loadInside<Stored>(Texture, Texel, Count<T>, Index))));
    };
    return Finish(Corner(Left, Top, Shares.TopLeft) + Corner(Right, Top, Shares.TopRight) +
                  Corner(Left, Bottom, Shares.BottomLeft) +
                  Corner(Right, Bottom, Shares.BottomRight));
  });
}

/// A quicker way for a plane whose key `T` matches.
template <class T> std::optional<T> sampleCommon(const Sampler &Read, float U, float V) {
  const int X = Read.Normalized ? normalizedPosition(U, Read.Across) : position(U);
  const int Y = Read.Normalized ? normalizedPosition(V, Read.Down) : position(V);
  if (Read.Key == key(Copy, 4, Count<T>))
    return copyNearest<T>(&Read, X, Y);
  if (Read.Key == key(FilterFloats, 4, Count<T>))
    return blend<T, float, double>(&Read, blendPoint(X), blendPoint(Y),
                                   [](double Sum) { return finishFloat(Sum); });
  if (Read.Key != key(ScaleBytes, 1, Count<T>))
    return std::nullopt;
  // Without filtering, the nearest texel gets all the weight.
  const int Bias = Read.Linear * 255, Mask = Read.Linear * 255 - 256;
  return blend<T, unsigned char, int>(&Read, (X - Bias) >> 1 & Mask, (Y - Bias) >> 1 & Mask,
                                      [](int Sum) { return finishUnsigned(Sum * 257); });
}

template <class T>
std::optional<uint64_t> commonWords(const Sampler &Read, int First, float U, float V) {
  const std::optional<T> Result = Read.Key != 0 ? sampleCommon<T>(Read, U, V) : std::nullopt;
  if (!Result)
    return std::nullopt;
  std::array<unsigned, 4> Words{};
  std::memcpy(Words.data(), &*Result, sizeof(T));
  return join(Words[First], Words[First + 1]);
}

/// Null for an unbound reference.
const Texture *textureAt(const void *Handle) {
  const auto *Inline = static_cast<const Sampler *>(Handle);
  return Inline->Base ? static_cast<const Texture *>(Inline) : nullptr;
}

} // namespace

unsigned long long sample(const void *Handle, int How, int First, float X, float Y, float Z,
                          int Layer, float Level) {
  const Texture *Read = textureAt(Handle);
  if (!Read || Read->Across.Size == 0)
    return 0;
  if (How == InPlane && Layer == 0) {
    const int Channels = Read->Texels.Channels;
    const auto Try = Channels == 1   ? commonWords<float>
                     : Channels == 2 ? commonWords<float2>
                                     : commonWords<float4>;
    if (const std::optional<uint64_t> Words = Try(*Read, First, X, Y))
      return *Words;
  }
  if (How >= Gather)
    return gather(*Read, How - Gather, First, X, Y);
  if (How == ByIndex && unsigned(Layer) >= unsigned(Read->Across.Size))
    return 0;

  const Image &Top = Read->Levels.front();
  const auto Choose = [&](int Layers) {
    return int(std::min<unsigned>(Layer, std::max(Layers - 1, 0)));
  };
  Point At{X, Y, Z, How == InVolume, Choose(Top.Axes[2].Size)};
  if (How == InCube) {
    At = onCube(X, Y, Z);
    At.Slice = std::min(At.Slice + 6 * Choose(Top.Axes[2].Size / 6), Top.Axes[2].Size - 1);
  }
  const Footprint Taps =
      How == ByIndex ? single(locate(*Read, Top, Layer, 0, 0)) : footprint(*Read, At, Level);
  return join(channel(*Read, Taps, First), channel(*Read, Taps, First + 1));
}

float levelOfStep(const void *Handle, float X, float Y, float Z) {
  const Texture *Read = textureAt(Handle);
  if (!Read)
    return 0;
  const auto &[Across, Down, Through] = Read->Levels.front().Axes;
  return std::log2(
      std::hypot(X * float(Across.Size), Y * float(Down.Size), Z * float(Through.Size)));
}

} // namespace unwarp::texel
