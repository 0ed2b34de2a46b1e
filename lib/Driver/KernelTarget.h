// The instructions that kernels may use: the build machine's, unless the host's flags name a CPU.
#pragma once

#include "Driver/Options.h"

#include "llvm/Support/Error.h"

namespace unwarp {

struct KernelTarget {
  std::vector<std::string> Features;
  /// LLVM's name for the CPU.
  std::string Tuning;
  bool IsNative = true;
};

/// Checks the names in `--cpus`, and sorts them.
llvm::Error orderCpus(Options &Opts);

/// Under `--cpus`, that of the oldest.
KernelTarget kernelTargetOf(const Options &Opts);

/// The options that compile for each of the others alone.
std::vector<Options> optionsForNewerCpus(const Options &Opts);

/// What tells the host compiler and <unwarp/target.h> of it.
Arguments kernelTargetFlags(const KernelTarget &Target);

} // namespace unwarp
