// Arrays: pitched memory with a texel format and no padding.
#pragma once

#include "host/Arrays.h"

#include <texture_types.h>

#include <memory>
#include <vector>

namespace unwarp::texel {

struct Format {
  cudaChannelFormatKind Kind = cudaChannelFormatKindNone;
  int ChannelBytes = 0;
  int Channels = 0;

  size_t texelBytes() const { return size_t(ChannelBytes) * Channels; }
};

/// Fails with cudaErrorInvalidChannelDescriptor unless textures can have this format.
cudaError_t parseFormat(const cudaChannelFormatDesc *Described, Format &Parsed);

struct Array {
  cudaChannelFormatDesc Described;
  /// As given, with 0 for a missing dimension.
  cudaExtent Extent;
  unsigned Flags;
  ArrayLayout Layout;
  /// A level is freed with its mipmap.
  bool IsLevel;
  const Context *Owner;
};

/// Null for a handle that is not live.
std::shared_ptr<const Array> findArray(cudaArray_const_t Handle);
/// Empty for a handle that is not live.
std::vector<cudaArray_t> levelsOf(cudaMipmappedArray_const_t Handle);

} // namespace unwarp::texel
