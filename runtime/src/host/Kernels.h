// What the host can ask about a kernel and set for it.
#pragma once

#include "host/Status.h"

#include <unwarp/launch.h>

#include <vector>

namespace unwarp {

/// What a `CUfunction` or `cudaFunction_t` stands for.
struct Function {
  const Kernel *Described;
  /// The settings for cuLaunchGrid, which stay with the function.
  Extent BlockDim = {1, 1, 1};
  size_t DynamicSharedSize = 0;
  std::vector<char> Arguments = {};
};

/// The same handle each time.
cudaFunction_t functionHandle(const Kernel &Described);
/// Null for a handle that is not live.
Function *findFunction(cudaFunction_t Handle);
/// Ends the handle and the settings of a kernel whose code is about to be unloaded.
void forgetKernel(const Kernel &Described);

/// Finds a kernel by its address in the program, or by its handle.
cudaError_t resolveKernel(const void *Address, const Kernel *&Found);

/// The most dynamic shared memory that a launch on the current device may ask for.
size_t dynamicSharedLimit(const Kernel &Described);
/// How many blocks one multiprocessor holds.
int residentBlocks(const Kernel &Described, size_t Threads, size_t DynamicSharedSize);

void resetKernelSettings(int Device);

} // namespace unwarp
