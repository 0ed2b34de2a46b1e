// Takes each input through the steps that the options ask for.
#pragma once

#include "Driver/Job.h"
#include "Support/Verdict.h"

namespace unwarp {

/// `Verdicts` receives those of every file that was translated, even if the build then fails.
llvm::Error build(const Job &J, std::optional<std::vector<Verdict>> &Verdicts);

/// Where the build's result goes, or that of its first input if each has its own.
std::string primaryOutput(const Options &Opts);

} // namespace unwarp
