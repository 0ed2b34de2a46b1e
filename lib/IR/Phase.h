// What a tree stands for, on its way from one thread to a block.
#pragma once

#include <cstdint>

namespace unwarp {

/// Bits, so that a set of phases has the same type.
enum class Phase : uint8_t {
  Thread = 1, ///< The program of one thread, in terms of threadIdx.
  Lane = 2,   ///< The same, in terms of the thread's Row and Lane.
  Block = 4,  ///< The program of a block, with loops over rows and lanes.

  None = 0,
  Unscheduled = Thread | Lane,
  Mapped = Lane | Block,
  Any = Thread | Lane | Block,
};

inline bool includes(Phase Set, Phase One) {
  return (static_cast<uint8_t>(Set) & static_cast<uint8_t>(One)) != 0;
}

/// How widely a value is shared.
enum class Level : uint8_t {
  Block, ///< Uniform.
  Row,   ///< The same in each row.
  Lane,  ///< Varying.
};

} // namespace unwarp
