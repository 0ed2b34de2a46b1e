// The whole translator as one call: CUDA in, the units of a file and its verdicts out.
#pragma once

#include "Emit/DeviceUnit.h"
#include "Fallback/Fallback.h"
#include "Frontend/Views.h"
#include "Pipeline/PassOptions.h"

namespace unwarp {

struct TranslateOptions {
  ViewRequest Source;
  FallbackOptions Fallback;
  Target::Id Machine = Target::Portable;
  /// The CPUs to lower the kernels for as well, without their verdicts.
  std::vector<Upgrade> Upgrades;
  PassOptions Passes;
  /// See Budget.h.
  bool HasBudget = true;
  /// The option that asks for fibers, if any does.
  std::string FibersFor;
  bool Pedantic = false; ///< The host compiler would warn of GNU line markers.
  bool Warnings = true;
  /// Nothing is wanted but the names of the files.
  bool OnlyReads = false;
};

struct Translation {
  /// Empty for a module.
  std::string HostText;
  DeviceUnit Device;
  std::string FallbackObject, FallbackText;
  std::vector<Verdict> Verdicts;
  std::vector<Upgrade> Upgrades;
  /// Even with the least effort, the lane loops are too long for all of the host compiler's passes.
  bool IsOverBudget = false;
  /// Every file that was read, for depfiles.
  std::vector<std::string> UserFiles, SystemFiles;
};

/// Prints diagnostics to stderr, and returns nothing after an error.
std::optional<Translation> translate(const TranslateOptions &Options);

} // namespace unwarp
