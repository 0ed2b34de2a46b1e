#pragma once

#include <array>

namespace unwarp {

/// blockDim along x, y and z; 0 where it is known only at run time.
using BlockSize = std::array<unsigned, 3>;

/// A block whose threads all lie along y.
constexpr BlockSize ColumnBlock{1, 0, 1};
/// Goes with a ColumnBlock whose width is only a guess.
constexpr BlockSize AnyBlock{};

} // namespace unwarp
