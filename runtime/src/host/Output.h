// The text of printf in device code, which waits for the host as it does on a GPU.
#pragma once

namespace unwarp {

/// Writes out what kernels have printed so far. Without any, it takes no lock.
void flushDeviceOutput();

} // namespace unwarp
