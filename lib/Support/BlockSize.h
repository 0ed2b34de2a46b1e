#pragma once

#include <array>

namespace unwarp {

/// blockDim along x, y and z.
using BlockSize = std::array<unsigned, 3>;

} // namespace unwarp
