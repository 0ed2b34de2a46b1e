// What the command line asks of the passes.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace unwarp {

struct PassOptions {
  /// Names of passes, "import" for the tree before the first, or "all".
  std::vector<std::string> DumpAfter;
  std::vector<std::string> Disabled;
  bool Time = false;
  /// Verifies the tree after each pass.
  bool Verify = false;
};

/// Whether the passes exist, and those to disable are optional.
llvm::Error checkPassNames(const PassOptions &Options);

} // namespace unwarp
