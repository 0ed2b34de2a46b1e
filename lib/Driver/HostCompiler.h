// Which compiler `-ccbin` names, and what it builds for.
#pragma once

#include "Driver/Workspace.h"

namespace unwarp {

/// Resolves `Opts.HostCompiler`, which may name a program or its folder, and fills in `Opts.Host`.
llvm::Error identifyHostCompiler(Options &Opts, Workspace &Work);

/// Fails if it is too old to compile a translation. It may still compile C and C++ files, and link.
llvm::Error checkHostVersion(const Options &Opts);

} // namespace unwarp
