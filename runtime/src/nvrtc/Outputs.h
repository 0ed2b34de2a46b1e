// NVRTC and nvJitLink hand out each text of a build through two calls: for its size, and for a
// copy.
#pragma once

#include "nvrtc/Compiler.h"

#include <algorithm>

namespace unwarp {

using BuildOutput = std::string RuntimeBuild::*;

/// A text's size counts its terminating null.
inline void deliver(const std::string &Text, size_t *Size) { *Size = Text.size() + 1; }
inline void deliver(const std::string &Text, char *Copy) { *std::ranges::copy(Text, Copy).out = 0; }

} // namespace unwarp
