// The verdicts of one file or of a whole build, with what a profile measured.
#pragma once

#include "Support/Verdict.h"

#include "llvm/Support/Error.h"

#include <optional>

namespace unwarp {

struct KernelTime {
  uint64_t Launches = 0;
  double Seconds = 0;
};

struct ReportedKernel {
  Verdict Outcome;
  /// The folder that relative paths in `Outcome` start from.
  std::string Directory;
  std::optional<KernelTime> Time;
};

using Report = std::vector<ReportedKernel>;

/// A kernel in a header is reported by each file that includes it. Keeps one of those that agree.
void removeRepeats(Report &Kernels);

/// Reads the JSON that UNWARP_PROFILE wrote, and puts the costliest misses first.
llvm::Error addProfile(Report &Kernels, llvm::StringRef Profile);

} // namespace unwarp
