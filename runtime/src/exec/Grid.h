// Runs a validated launch. Streams, errors and validation are built on top of this.
#pragma once

#include <unwarp/launch.h>
#include <unwarp/workers.h>

namespace unwarp {

namespace check {
class Operation;
}

/// Why a grid stopped early. The cause has been printed by then.
enum class DeviceFault : unsigned char {
  None,
  Assert,         ///< cudaErrorAssert
  Trap,           ///< cudaErrorLaunchFailure
  IllegalAddress, ///< cudaErrorIllegalAddress
  StackOverflow,  ///< cudaErrorIllegalAddress
  Misaligned,     ///< cudaErrorMisalignedAddress
  Deadlock,       ///< cudaErrorLaunchTimeout
  OutOfResources, ///< cudaErrorLaunchOutOfResources
};

/// What a grid needs to know of the device at the moment it starts.
struct RunOptions {
  size_t LargestAllocation = SIZE_MAX;
  FindMemory Find = nullptr;
  /// cudaLimitStackSize. Threads get a generous amount on top, since CPU frames are larger.
  size_t StackSize = 1024;
  /// From `workerCount()` on the thread that launched; 0 asks the thread that runs it.
  unsigned Workers = 0;
  /// Names the stream's row in a trace; 0 is the default stream.
  uint64_t StreamId = 0;
  /// Handed back by `runningGridContext()`, for launches from device code.
  void *Context = nullptr;
  /// All blocks are resident at once, and may synchronize.
  bool Cooperative = false;
  /// Under --check.
  check::Operation *Checked = nullptr;
};

/// False under UNWARP_LOWERING=fibers.
bool allowsLaneLoops();

/// Runs a grid to its end on the calling thread and idle workers. It may be called from any number
/// of threads at once, and from inside a kernel.
DeviceFault runGrid(const Kernel &Launched, const LaunchConfiguration &Configuration,
                    const void *const *Arguments, const RunOptions &Options);

/// The `RunOptions::Context` of the grid that the caller belongs to, or null.
void *runningGridContext();

} // namespace unwarp
