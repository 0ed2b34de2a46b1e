// The floating-point settings of OpenMP's threads, which serve both the host and the device.
#pragma once

#include <unwarp/float_mode.h>

namespace unwarp {

/// Undoes the thread's `DeviceFloatMode` for a while. New threads inherit their maker's settings,
/// and the program's own parallel regions will use the ones that ours starts.
class HostFloatMode {
public:
  HostFloatMode();
  HostFloatMode(const HostFloatMode &) = delete;
  HostFloatMode &operator=(const HostFloatMode &) = delete;
  ~HostFloatMode();

private:
  const DeviceFloatMode *Undone;
};

/// Whether some thread has come to device work with settings of its own.
bool hostChangesFloatMode();

} // namespace unwarp
