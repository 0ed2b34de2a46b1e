// What texture and surface handles point to, as far as inline code reads it.
#ifndef UNWARP_TEXTURE_DESCRIPTORS_H
#define UNWARP_TEXTURE_DESCRIPTORS_H

namespace unwarp {
namespace texel {

// The ways of fetching that have code of their own.
enum Method { Copy = 1, FilterFloats, ScaleBytes };

// A fetch takes such a way if the key of its result type is the texture's.
constexpr int key(int How, int ChannelBytes, int Channels) {
  return How << 8 | ChannelBytes << 4 | Channels;
}

struct Axis {
  int Size;
  // The texels that stand in for those before the first and after the last; -1 for the border.
  int Before, After;
  // A normalized coordinate is clamped to Limit, cut to FractionBits, and wrapped by Mask.
  float Limit;
  int FractionBits, Mask;
};

struct Sampler {
  const void *Base;
  int Key;
  // In texels.
  int Pitch;
  int Normalized, Linear;
  Axis Across, Down;
};

struct Surface {
  char *Base;
  int RowBytes, Height, Depth;
};

// What references start out with. They have no texels.
extern const Sampler UnboundSampler;
extern const Surface UnboundSurface;

} // namespace texel
} // namespace unwarp

#endif
