// Lists of headers in the form that make and Ninja read.
#pragma once

#include "Driver/Options.h"
#include "Driver/Translate.h"

#include "llvm/ADT/StringRef.h"

namespace unwarp {

/// The rule for a translated file. `Target` applies unless the options name one.
std::string dependencyRule(const DependencyOptions &Opts, llvm::StringRef Target,
                           llvm::StringRef Source, const Translation &Result);

/// The flags that make the host compiler write such a rule to `File`.
Arguments dependencyFlags(const DependencyOptions &Opts, llvm::StringRef Target,
                          llvm::StringRef File);

} // namespace unwarp
