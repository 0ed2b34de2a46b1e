// Reads a file once for each side, every header included.
#pragma once

#include "Frontend/Diagnostics.h"
#include "Frontend/Sema/Inventory.h"
#include "Frontend/Strict/StrictOptions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/StringSaver.h"

#include <set>

namespace unwarp {

struct ViewRequest {
  std::string Input;
  /// Its `Arch` is the device's.
  Environment Around;
  /// `#define` lines that say "this is CUDA".
  std::vector<std::string> Identity;
  /// False for a module, which has only the device's side.
  bool HasHost = true;
  bool Relocatable = false;
  std::optional<StrictOptions> Strict;
};

struct Views {
  struct Parsed {
    std::unique_ptr<ParsedFile> File;
    Inventory Declared;
    /// Under `--strict`, the tokens as the preprocessor left them.
    Tokens Written;
  };

  View device() const { return {*Device.File, Device.Declared}; }
  /// Most files read the same on both sides, and then one parse serves both.
  View host() const { return Host.File ? View{*Host.File, Host.Declared} : device(); }

  Parsed Device, Host;
  /// Some file looked at `__CUDA_ARCH__`.
  bool TestsArch = false;
  /// Every file that either side read, in order.
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> UserFiles,
      SystemFiles;
};

/// Nothing after an error, which has been reported.
std::optional<Views> readViews(const ViewRequest &Request, llvm::UniqueStringSaver &Strings,
                               Diagnostics &Report);

} // namespace unwarp
