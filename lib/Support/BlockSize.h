#pragma once

#include <array>

namespace unwarp {

/// blockDim along x, y and z; 0 where it is known only at run time.
using BlockSize = std::array<unsigned, 3>;

/// A block whose threads all lie along y.
constexpr BlockSize ColumnBlock{1, 0, 1};
/// Says that the other guesses may all be wrong.
constexpr BlockSize AnyBlock{};

} // namespace unwarp
