// A device variable is one object for both sides. The host's unit holds it wherever the host's view
// declares it too, and the device's code reaches it by a pointer.
#pragma once

#include "Frontend/Sema/Inventory.h"

namespace unwarp {

struct DeviceVariable {
  /// Either may be null. Each is the definition, if the view has one.
  const clang::VarDecl *OnHost = nullptr, *OnDevice = nullptr;
  /// Qualified, as the end of the file spells it.
  std::string Name;
  /// False if another file defines it.
  bool IsDefined = false;

  const clang::VarDecl &declaration() const { return OnDevice ? *OnDevice : *OnHost; }
};

/// Those that have names outside any function. `Host` is null for a module. Unless the file is
/// `Relocatable`, one that is only declared `extern` counts as defined, as with nvcc.
std::vector<DeviceVariable> pairVariables(const View *Host, View Device, bool Relocatable);

} // namespace unwarp
