#include "graphics/ImageFormats.h"

#include <algorithm>

namespace unwarp::graphics {
namespace {

// clang-format off
#define UNWARP_FORMATS(Name, Unsized, Channels, Layout, IntegerLayout, Floats, Integers)           \
  {Unsized, Layout, GL_UNSIGNED_BYTE, Channels},                                                   \
  {GL_##Name##16F##Floats, Layout, GL_HALF_FLOAT, Channels},                                       \
  {GL_##Name##32F##Floats, Layout, GL_FLOAT, Channels},                                            \
  {GL_##Name##8UI##Integers, IntegerLayout, GL_UNSIGNED_BYTE, Channels},                           \
  {GL_##Name##16UI##Integers, IntegerLayout, GL_UNSIGNED_SHORT, Channels},                         \
  {GL_##Name##32UI##Integers, IntegerLayout, GL_UNSIGNED_INT, Channels},                           \
  {GL_##Name##8I##Integers, IntegerLayout, GL_BYTE, Channels},                                     \
  {GL_##Name##16I##Integers, IntegerLayout, GL_SHORT, Channels},                                   \
  {GL_##Name##32I##Integers, IntegerLayout, GL_INT, Channels}
#define UNWARP_ALL_FORMATS(Name, Unsized, Channels, Layout, ...)                                   \
  {GL_##Name##8, Layout, GL_UNSIGNED_BYTE, Channels},                                              \
  {GL_##Name##16, Layout, GL_UNSIGNED_SHORT, Channels},                                            \
  UNWARP_FORMATS(Name, Unsized, Channels, Layout, __VA_ARGS__)

/// As on a GPU, three channels are padded to four.
constexpr ImageFormat ImageFormats[] = {
    UNWARP_ALL_FORMATS(R, GL_RED, 1, GL_RED, GL_RED_INTEGER, , ),
    UNWARP_ALL_FORMATS(RG, GL_RG, 2, GL_RG, GL_RG_INTEGER, , ),
    UNWARP_ALL_FORMATS(RGB, GL_RGB, 4, GL_RGBA, GL_RGBA_INTEGER, , ),
    UNWARP_ALL_FORMATS(RGBA, GL_RGBA, 4, GL_RGBA, GL_RGBA_INTEGER, , ),
    UNWARP_ALL_FORMATS(ALPHA, GL_ALPHA, 1, GL_ALPHA, GL_ALPHA_INTEGER, _ARB, _EXT),
    UNWARP_ALL_FORMATS(INTENSITY, GL_INTENSITY, 1, GL_RED, GL_RED_INTEGER, _ARB, _EXT),
    UNWARP_ALL_FORMATS(LUMINANCE, GL_LUMINANCE, 1, GL_RED, GL_RED_INTEGER, _ARB, _EXT),
    UNWARP_FORMATS(LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, 2, GL_LUMINANCE_ALPHA,
                   GL_LUMINANCE_ALPHA_INTEGER_EXT, _ARB, _EXT),
    {GL_LUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, 2},
    {GL_LUMINANCE16_ALPHA16, GL_LUMINANCE_ALPHA, GL_UNSIGNED_SHORT, 2},
    {GL_SRGB8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    // OpenGL 1.0 gave only the number of channels.
    {3, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    {4, GL_RGBA, GL_UNSIGNED_BYTE, 4}};
#undef UNWARP_ALL_FORMATS
#undef UNWARP_FORMATS
// clang-format on

} // namespace

cudaChannelFormatDesc ImageFormat::described() const {
  const auto Is = [&](auto... Types) { return ((Type == GLenum(Types)) || ...); };
  const int Bits = Is(GL_BYTE, GL_UNSIGNED_BYTE)           ? 8
                   : Is(GL_INT, GL_UNSIGNED_INT, GL_FLOAT) ? 32
                                                           : 16;
  return {Bits, Channels > 1 ? Bits : 0, Channels > 2 ? Bits : 0, Channels > 2 ? Bits : 0,
          Is(GL_FLOAT, GL_HALF_FLOAT)     ? cudaChannelFormatKindFloat
          : Is(GL_BYTE, GL_SHORT, GL_INT) ? cudaChannelFormatKindSigned
                                          : cudaChannelFormatKindUnsigned};
}

const ImageFormat *findImageFormat(GLenum Stored) {
  const auto *Found = std::ranges::find(ImageFormats, Stored, &ImageFormat::Stored);
  return Found == std::end(ImageFormats) ? nullptr : Found;
}

} // namespace unwarp::graphics
