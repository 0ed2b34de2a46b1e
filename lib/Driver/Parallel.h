// Uses a second CPU where the build has one to spare.
#pragma once

#include "Driver/Options.h"

#include "llvm/Support/Error.h"

namespace unwarp {

using Step = llvm::function_ref<llvm::Error()>;

/// Runs both at once if `--threads` and Make's job server allow it, and otherwise in turn. The
/// first one's failure wins, and `Second` may then not have run.
llvm::Error runSideBySide(const Options &Opts, Step First, Step Second);

} // namespace unwarp
