// What copies need to know of the arrays behind textures and surfaces.
#pragma once

#include <driver_types.h>

#include <optional>

namespace unwarp {

/// An array as pitched memory. `Height` and `Depth` are at least 1, and slices lie
/// `Pitch * Height` bytes apart.
struct ArrayLayout {
  char *Base;
  size_t Pitch, ElementSize;
  size_t Width, Height, Depth;
};

/// Nothing if `Array` is not a live array.
std::optional<ArrayLayout> arrayLayout(cudaArray_const_t Array);

} // namespace unwarp
