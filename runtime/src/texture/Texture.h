// Textures and surfaces in full: what inline code reads, then what the sampler and queries need.
#pragma once

#include "texture/Array.h"

#include <unwarp/texture/descriptors.h>

#include <array>

namespace unwarp::texel {

/// One level of a texture.
struct Image {
  const char *Base;
  size_t Pitch;
  /// Across, down, and through the slices or layers.
  std::array<Axis, 3> Axes;
};

struct Texture : Sampler {
  cudaResourceDesc Resource;
  cudaTextureDesc Settings;
  std::optional<cudaResourceViewDesc> View;
  Format Texels;
  /// The address modes that take effect.
  std::array<cudaTextureAddressMode, 3> Modes;
  /// Whether integers are read as fractions.
  bool Scaled;
  std::vector<Image> Levels;
};

inline constexpr size_t MaxLinearTexels = size_t(1) << 28;

/// Checks `Made`'s Resource, Settings and View, and works out the rest from them.
cudaError_t complete(Texture &Made);

struct SurfaceObject : Surface {
  cudaResourceDesc Resource;
};

/// Likewise.
cudaError_t complete(SurfaceObject &Made);

cudaResourceDesc resourceOf(cudaArray_const_t Handle);

} // namespace unwarp::texel
