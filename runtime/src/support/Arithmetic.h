// Rounding of sizes.
#pragma once

#include <cstdint>

namespace unwarp {

constexpr uint64_t divideCeil(uint64_t Value, uint64_t By) { return (Value + By - 1) / By; }
constexpr uint64_t roundUp(uint64_t Value, uint64_t To) { return divideCeil(Value, To) * To; }

} // namespace unwarp
