// The formats of OpenGL's images that CUDA's arrays can hold.
#pragma once

#include "graphics/OpenGL.h"

#include <texture_types.h>

namespace unwarp::graphics {

struct ImageFormat {
  /// OpenGL's internal format, and how to move its texels unchanged.
  GLenum Stored, Layout, Type;
  int Channels;

  cudaChannelFormatDesc described() const;
};

/// Null if there is no such array.
const ImageFormat *findImageFormat(GLenum Stored);

} // namespace unwarp::graphics
