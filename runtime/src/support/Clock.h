// The clock that times kernels.
#pragma once

#include <chrono>
#include <cstdint>

namespace unwarp {

inline uint64_t nanosecondsNow() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace unwarp
