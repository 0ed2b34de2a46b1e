// The instructions that kernels may use: the build machine's, unless the host's flags name a CPU.
#pragma once

#include "Driver/Options.h"

namespace unwarp {

struct KernelTarget {
  std::vector<std::string> Features;
  /// LLVM's name for the CPU.
  std::string Tuning;
  bool IsNative = true;
};

KernelTarget kernelTargetOf(const Options &Opts);

/// What tells the host compiler and <unwarp/target.h> of it.
Arguments kernelTargetFlags(const KernelTarget &Target);

} // namespace unwarp
