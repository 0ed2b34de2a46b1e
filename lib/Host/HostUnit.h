// The host's view as C++: the user's own text, less what only the device runs.
#pragma once

#include "Frontend/Diagnostics.h"
#include "Host/Variables.h"

#include "llvm/Support/StringSaver.h"

namespace clang {
class ValueDecl;
} // namespace clang

namespace unwarp {

struct HostRequest {
  /// The two may be one.
  View Host, Device;
  /// Of the device's view. Their places here are their numbers in the other units.
  llvm::ArrayRef<const clang::FunctionDecl *> Kernels, Tasks;
  llvm::ArrayRef<DeviceVariable> Variables;
  /// What device code uses of the host's, whose addresses this unit must offer.
  llvm::ArrayRef<const clang::ValueDecl *> Imports;
  bool Relocatable = false;
  /// The host compiler would warn of GNU line markers.
  bool Pedantic = false;
  bool Checked = false;
};

std::string printHostUnit(const HostRequest &Request, llvm::UniqueStringSaver &Strings,
                          Diagnostics &Report);

} // namespace unwarp
