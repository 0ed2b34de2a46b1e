// Keeps the host's floating-point settings and the device's arithmetic apart.
#ifndef UNWARP_FLOAT_MODE_H
#define UNWARP_FLOAT_MODE_H

#include <fenv.h>

namespace unwarp {

// While this lives, the thread rounds to nearest, keeps subnormals and traps on nothing. Then it
// gets its own settings back, and its own exception flags.
class DeviceFloatMode {
public:
  DeviceFloatMode() noexcept;
  DeviceFloatMode(const DeviceFloatMode &) = delete;
  DeviceFloatMode &operator=(const DeviceFloatMode &) = delete;
  ~DeviceFloatMode();

private:
  friend class HostFloatMode;

  fenv_t Saved;
  bool Differs;
};

} // namespace unwarp

#endif
