// Texture fetches. Plain copies of a texel are inline, chosen by branches that all threads take
// alike. The runtime library's sampler does the rest.
#ifndef UNWARP_TEXTURE_FETCH_H
#define UNWARP_TEXTURE_FETCH_H

#include <unwarp/texture/filter.h>
#include <unwarp/texture/references.h>

namespace unwarp::texel {

// How the sampler reads its coordinates. Gather is followed by one for each further channel.
enum Lookup { ByIndex, InPlane, InVolume, InCube, Gather };

// Two channels of the result, from First on, as 32-bit words. With ByIndex, Layer is the index.
UNWARP_BY_ROW(3)
unsigned long long sample(const void *Texture, int How, int First, float X, float Y, float Z,
                          int Layer, float Level);
void sampleRow(unsigned long *Results, int FirstLane, int LastLane, const void *Texture, int How,
               int First, const float *X, const float *Y, const float *Z, const int *Layer,
               const float *Level, const int *Wanted);
// The mipmap level at which a step of one pixel, which spans these coordinates, is one texel.
UNWARP_OPAQUE float levelOfStep(const void *Texture, float X, float Y, float Z);

// Fetches that name no level ignore the bias too.
constexpr float FinestLevel = -1e9f;

template <class T> using Channel = typename Traits<T>::Channel;
template <class T> constexpr int Count = Traits<T>::Count;
template <class T> constexpr bool IsFloat = Traits<T>::Kind == cudaChannelFormatKindFloat;

// The T whose channels are Read(0), Read(1) and so on.
template <class T, class Function> UNWARP_INLINE T assemble(const Function &Read) {
  static_assert(Count<T> > 0, "a texture cannot be read as this type");
  if constexpr (Count<T> == 1)
    return T{Read(0)};
  else if constexpr (Count<T> == 2)
    return T{Read(0), Read(1)};
  else
    return T{Read(0), Read(1), Read(2), Read(3)};
}

template <class T>
UNWARP_INLINE T fetchAny(const Sampler *Texture, int How, float X, float Y, float Z, int Layer,
                         float Level) {
  const unsigned long long Low = sample(Texture, How, 0, X, Y, Z, Layer, Level);
  unsigned long long High = 0;
  if constexpr (Count<T> > 2)
    High = sample(Texture, How, 2, X, Y, Z, Layer, Level);
  return assemble<T>([&](int Index) {
    const unsigned Word = unsigned((Index < 2 ? Low : High) >> Index % 2 * 32);
    if constexpr (IsFloat<T>)
      return __builtin_bit_cast(float, Word);
    else
      return Channel<T>(Word);
  });
}

// A texel's number, or a negative one where it lies outside.
UNWARP_VECTOR int resolve(int Texel, int Size, int Before, int After) {
  return Texel < 0 ? Before : Texel < Size ? Texel : After;
}
UNWARP_INLINE int resolve(int Texel, const Axis &Along) {
  return resolve(Texel, Along.Size, Along.Before, Along.After);
}
UNWARP_VECTOR int texelAt(int Column, int Row, int Pitch) {
  return (Column | Row) < 0 ? -1 : Row * Pitch + Column;
}

template <class Stored> UNWARP_VECTOR Stored unlessOutside(int Texel, Stored Value) {
  return Texel < 0 ? Stored(0) : Value;
}
UNWARP_VECTOR int insideOrFirst(int Texel) { return Texel < 0 ? 0 : Texel; }

// Every thread loads, so that no load needs a mask. Narrow channels are cut from whole words, since
// vector units gather nothing smaller.
template <class Stored>
UNWARP_INLINE Stored loadInside(const Sampler *Texture, int Texel, int Channels, int Index) {
  constexpr int Bits = 8 * sizeof(Stored);
  const int Inside = insideOrFirst(Texel), TexelBits = Bits * Channels;
  if constexpr (Bits == 32) {
    return static_cast<const Stored *>(Texture->Base)[Inside * Channels + Index];
  } else {
    const unsigned *Words = static_cast<const unsigned *>(Texture->Base);
    if (TexelBits >= 32)
      return Stored(Words[Inside * (TexelBits / 32) + Index * Bits / 32] >> Index * Bits % 32);
    const int Place = Inside & (32 / TexelBits - 1);
    return Stored(Words[Inside >> (TexelBits == 8 ? 2 : 1)] >> (Place * TexelBits + Index * Bits));
  }
}
template <class Stored>
UNWARP_INLINE Stored load(const Sampler *Texture, int Texel, int Channels, int Index) {
  return unlessOutside(Texel, loadInside<Stored>(Texture, Texel, Channels, Index));
}

template <class T> UNWARP_INLINE T copyTexel(const Sampler *Texture, int Texel) {
  return assemble<T>([&](int Index) { return load<Channel<T>>(Texture, Texel, Count<T>, Index); });
}

template <class T> UNWARP_INLINE T fetchByIndex(const Sampler *Texture, int Position) {
  const int Texel = resolve(Position, Texture->Across.Size, -1, -1);
  if (Texture->Key == key(Copy, sizeof(Channel<T>), Count<T>))
    return copyTexel<T>(Texture, Texel);
  if constexpr (IsFloat<T>)
    if (Texture->Key == key(ScaleBytes, 1, Count<T>))
      return assemble<T>([&](int Index) {
        return float(load<unsigned char>(Texture, Texel, Count<T>, Index)) / 255;
      });
  return fetchAny<T>(Texture, ByIndex, 0, 0, 0, Position, 0);
}

template <class T> UNWARP_INLINE T copyNearest(const Sampler *Texture, int X, int Y) {
  return copyTexel<T>(Texture, texelAt(resolve(X >> 9, Texture->Across),
                                       resolve(Y >> 9, Texture->Down), Texture->Pitch));
}

template <class T> UNWARP_INLINE T fetchInPlane(const Sampler *Texture, float U, float V) {
  if ((Texture->Key == key(Copy, sizeof(Channel<T>), Count<T>)) & !Texture->Normalized)
    return copyNearest<T>(Texture, position(U), position(V));
  return fetchAny<T>(Texture, InPlane, U, V, 0, 0, FinestLevel);
}

UNWARP_INLINE float levelOfSteps(const Sampler *Texture, float4 Across, float4 Down) {
  return math::detail::atLeast(levelOfStep(Texture, Across.x, Across.y, Across.z),
                               levelOfStep(Texture, Down.x, Down.y, Down.z));
}
UNWARP_INLINE float levelOfSteps(const Sampler *Texture, float2 Across, float2 Down) {
  return levelOfSteps(Texture, float4{Across.x, Across.y, 0, 0}, float4{Down.x, Down.y, 0, 0});
}
UNWARP_INLINE float levelOfSteps(const Sampler *Texture, float Across, float Down) {
  return levelOfSteps(Texture, float2{Across, 0}, float2{Down, 0});
}

// What a reference to texels of type T returns.
template <class T, cudaTextureReadMode Mode, int Channels = Count<T>> struct Read {
  using Type = T;
};
template <class T> struct Read<T, cudaReadModeNormalizedFloat, 1> {
  template <class Scalar> static float of(Scalar *, decltype(+Scalar()) = 0);
  static float1 of(...);
  using Type = decltype(of(static_cast<T *>(nullptr)));
};
template <class T> struct Read<T, cudaReadModeNormalizedFloat, 2> {
  using Type = float2;
};
template <class T> struct Read<T, cudaReadModeNormalizedFloat, 4> {
  using Type = float4;
};
template <class T> using Same = T;
template <class T> using Quad = typename Traits<T>::Quad;

} // namespace unwarp::texel

// The three forms of a fetch: from an object, the same through a pointer, and from a reference.
#define UNWARP_FETCH_AS(Widen, name, value, ...)                                                   \
  template <class T> UNWARP_INLINE T name(cudaTextureObject_t Object, __VA_ARGS__) {               \
    using namespace unwarp::texel;                                                                 \
    const Sampler *Texture = reinterpret_cast<const Sampler *>(Object);                            \
    return value;                                                                                  \
  }                                                                                                \
  template <class T> UNWARP_INLINE void name(T *Result, cudaTextureObject_t Object, __VA_ARGS__) { \
    using namespace unwarp::texel;                                                                 \
    const Sampler *Texture = reinterpret_cast<const Sampler *>(Object);                            \
    *Result = value;                                                                               \
  }                                                                                                \
  template <class Stored, int Shape, cudaTextureReadMode Mode>                                     \
  UNWARP_INLINE auto name(const unwarp::references::texture<Stored, Shape, Mode> &Reference,       \
                          __VA_ARGS__) {                                                           \
    using namespace unwarp::texel;                                                                 \
    using T = Widen<typename Read<Stored, Mode>::Type>;                                            \
    const Sampler *Texture = static_cast<const Sampler *>(Reference.__sampler);                    \
    return value;                                                                                  \
  }
#define UNWARP_FETCH(...) UNWARP_FETCH_AS(Same, __VA_ARGS__)
#define UNWARP_FETCH_LOD(name, How, Y, Z, Layer, ...)                                              \
  UNWARP_FETCH(name##Lod, fetchAny<T>(Texture, How, U, Y, Z, Layer, Level), __VA_ARGS__,           \
               float Level)
#define UNWARP_FETCH_MIPMAP(name, How, Y, Z, Layer, Step, ...)                                     \
  UNWARP_FETCH_LOD(name, How, Y, Z, Layer, __VA_ARGS__)                                            \
  UNWARP_FETCH(name##Grad,                                                                         \
               fetchAny<T>(Texture, How, U, Y, Z, Layer, levelOfSteps(Texture, Across, Down)),     \
               __VA_ARGS__, Step Across, Step Down)

// A GPU samples a 1D array along the top edge of its one row, but a 1D layer along the middle.
// clang-format off
UNWARP_FETCH(tex1Dfetch, fetchByIndex<T>(Texture, Index), int Index)
UNWARP_FETCH(tex1D, fetchInPlane<T>(Texture, U, 0), float U)
UNWARP_FETCH(tex2D, fetchInPlane<T>(Texture, U, V), float U, float V)
UNWARP_FETCH(tex3D, fetchAny<T>(Texture, InVolume, U, V, W, 0, FinestLevel), float U, float V, float W)
UNWARP_FETCH(tex1DLayered, fetchAny<T>(Texture, InPlane, U, 0.5f, 0, Layer, FinestLevel), float U, int Layer)
UNWARP_FETCH(tex2DLayered, fetchAny<T>(Texture, InPlane, U, V, 0, Layer, FinestLevel), float U, float V, int Layer)
UNWARP_FETCH(texCubemap, fetchAny<T>(Texture, InCube, U, V, W, 0, FinestLevel), float U, float V, float W)
UNWARP_FETCH(texCubemapLayered, fetchAny<T>(Texture, InCube, U, V, W, Layer, FinestLevel), float U, float V, float W, int Layer)
UNWARP_FETCH_AS(Quad, tex2Dgather, fetchAny<T>(Texture, Gather + (Which & 3), U, V, 0, 0, 0), float U, float V, int Which = 0)
UNWARP_FETCH_MIPMAP(tex1D, InPlane, 0, 0, 0, float, float U)
UNWARP_FETCH_MIPMAP(tex2D, InPlane, V, 0, 0, float2, float U, float V)
UNWARP_FETCH_MIPMAP(tex3D, InVolume, V, W, 0, float4, float U, float V, float W)
UNWARP_FETCH_MIPMAP(tex1DLayered, InPlane, 0.5f, 0, Layer, float, float U, int Layer)
UNWARP_FETCH_MIPMAP(tex2DLayered, InPlane, V, 0, Layer, float2, float U, float V, int Layer)
UNWARP_FETCH_LOD(texCubemap, InCube, V, W, 0, float U, float V, float W)
UNWARP_FETCH_LOD(texCubemapLayered, InCube, V, W, Layer, float U, float V, float W, int Layer)
// clang-format on

#undef UNWARP_FETCH_MIPMAP
#undef UNWARP_FETCH_LOD
#undef UNWARP_FETCH
#undef UNWARP_FETCH_AS

#endif
