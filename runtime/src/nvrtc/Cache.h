// Keeps the results of run-time compilations on disk, for all of a user's processes.
#pragma once

#include "nvrtc/Workspace.h"

namespace unwarp {

/// Compiles with the `Arguments` and `-ptx`, unless the same has been done before. A
/// cache that cannot be used costs only time.
Workspace::Outcome buildModuleOnce(const Workspace &Place, std::vector<std::string> Arguments);

} // namespace unwarp
