// What `--strict` makes of the command line.
#pragma once

#include "Driver/Options.h"
#include "Frontend/Views.h"

#include "llvm/Support/Error.h"

namespace unwarp {

/// Asks for nvcc's rules in `Request`. Fails on an option's value that nvcc 13 does not know.
llvm::Error makeStrict(const Options &Opts, ViewRequest &Request);

} // namespace unwarp
