// What copies and resets need to know of the arrays behind textures and surfaces.
#pragma once

#include <driver_types.h>

#include <optional>

namespace unwarp {

struct Context;

/// An array as pitched memory. `Height` and `Depth` are at least 1, and slices lie
/// `Pitch * Height` bytes apart.
struct ArrayLayout {
  char *Base;
  size_t Pitch, ElementSize;
  size_t Width, Height, Depth;
};

/// Nothing if `Array` is not a live array.
std::optional<ArrayLayout> arrayLayout(cudaArray_const_t Array);

/// Ends the handles of a context's arrays, whose memory is about to be freed with the rest.
void forgetArraysOf(const Context &Owner);

} // namespace unwarp
