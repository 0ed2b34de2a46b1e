// The values of `__device__` and `__constant__` variables: their initial ones, for a reset, and one
// set for each device.
#pragma once

#include <unwarp/launch.h>

namespace unwarp {

/// The device must be idle.
void resetVariables(int Device);

/// Whether `Address` lies in a variable of which several devices each have their own.
bool isPerDeviceVariable(const void *Address);

/// Code knows a variable by one address. So while this object lives, the variables hold one
/// device's values and other devices' work waits. With one device it does nothing.
class ResidentVariables {
public:
  ResidentVariables(int Device, bool Needed);
  ResidentVariables(const ResidentVariables &) = delete;
  ResidentVariables &operator=(const ResidentVariables &) = delete;
  ~ResidentVariables();

private:
  bool Holds = false;
};

} // namespace unwarp
