// The `unwarp` command.
#pragma once

namespace unwarp {

/// Returns the exit status.
int runDriver(int Argc, char **Argv);

} // namespace unwarp
