// Ends a grid early, as a GPU does after a failed assertion, a trap or a bad access.
#pragma once

#include "Grid.h"

#include <string_view>

namespace unwarp {

struct GridRun;

void reportFault(const GridRun &Run, std::string_view Message);

/// Takes the calling thread out of its grid, which has failed, without unwinding.
[[noreturn]] void leaveGrid();

/// Fails the calling thread's grid, says why and where if no other thread did first, and leaves.
[[noreturn]] void failGrid(DeviceFault Cause, std::string_view Message);

/// From now on, a bad access or stack overflow in a kernel on this thread fails its grid. Those of
/// host code go to the handler that the program had before.
void catchBadAccesses();
/// Puts our handler back in front of one that the program has installed since.
void reclaimBadAccesses();

} // namespace unwarp
