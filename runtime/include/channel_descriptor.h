/* The channel format of a C++ type. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include <unwarp/api/enter.h>

#include <texture_types.h>

UNWARP_BEGIN_C
struct cudaChannelFormatDesc cudaCreateChannelDesc(int X, int Y, int Z, int W,
                                                   enum cudaChannelFormatKind Kind);
UNWARP_END_C

#ifdef __cplusplus
extern "C++" {
namespace unwarp {
namespace texel {

// How a type divides into channels. One that no texture can hold has none.
template <class T> struct Traits {
  typedef char Channel;
  static UNWARP_CONSTEXPR const int Count = 0;
  static UNWARP_CONSTEXPR const cudaChannelFormatKind Kind = cudaChannelFormatKindNone;
};

#define UNWARP_TEXEL(Type, count, family, T, kind)                                                 \
  template <> struct Traits<Type> {                                                                \
    typedef T Channel;                                                                             \
    typedef family##4 Quad;                                                                        \
    static UNWARP_CONSTEXPR const int Count = count;                                               \
    static UNWARP_CONSTEXPR const cudaChannelFormatKind Kind = cudaChannelFormatKind##kind;        \
  };
#define UNWARP_TEXELS(family, T, kind)                                                             \
  UNWARP_TEXEL(T, 1, family, T, kind)                                                              \
  UNWARP_TEXEL(family##1, 1, family, T, kind)                                                      \
  UNWARP_TEXEL(family##2, 2, family, T, kind)                                                      \
  UNWARP_TEXEL(family##4, 4, family, T, kind)
UNWARP_TEXEL(char, 1, char, char, Signed)
UNWARP_TEXELS(char, signed char, Signed)
UNWARP_TEXELS(uchar, unsigned char, Unsigned)
UNWARP_TEXELS(short, short, Signed)
UNWARP_TEXELS(ushort, unsigned short, Unsigned)
UNWARP_TEXELS(int, int, Signed)
UNWARP_TEXELS(uint, unsigned, Unsigned)
UNWARP_TEXELS(float, float, Float)
#undef UNWARP_TEXELS
#undef UNWARP_TEXEL

UNWARP_CONSTEXPR inline cudaChannelFormatDesc format(int Bits, int Count,
                                                     cudaChannelFormatKind Kind) {
  return {Count > 0 ? Bits : 0, Count > 1 ? Bits : 0, Count > 2 ? Bits : 0, Count > 3 ? Bits : 0,
          Kind};
}

} // namespace texel
} // namespace unwarp

template <class T> UNWARP_CONSTEXPR inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef unwarp::texel::Traits<T> Traits;
  return unwarp::texel::format(8 * sizeof(typename Traits::Channel), Traits::Count, Traits::Kind);
}
UNWARP_CONSTEXPR inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return unwarp::texel::format(16, 1, cudaChannelFormatKindFloat);
}
UNWARP_CONSTEXPR inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() {
  return cudaCreateChannelDescHalf();
}
UNWARP_CONSTEXPR inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return unwarp::texel::format(16, 2, cudaChannelFormatKindFloat);
}
UNWARP_CONSTEXPR inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return unwarp::texel::format(16, 4, cudaChannelFormatKindFloat);
}
}
#endif

#include <unwarp/api/leave.h>

#endif
