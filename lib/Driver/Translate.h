// The whole translator as one call: CUDA in, OpenMP C++ and verdicts out.
#pragma once

#include "Frontend/Preprocess/Environment.h"
#include "Support/Verdict.h"

#include "llvm/ADT/BitVector.h"

#include <optional>
#include <string>
#include <vector>

namespace unwarp {

struct TranslateOptions {
  std::string Input;
  Environment Around;
  /// `#define` lines that say "this is CUDA".
  std::vector<std::string> Identity;
  unsigned CudaArch = 800;
  bool Relocatable = false;     ///< `-rdc=true`
  bool DeviceEmulation = false; ///< `-deviceemu`
  bool Debug = false;           ///< `-G`
  bool Check = false;           ///< `--check`
  bool ForceFibers = false;     ///< `--lowering=fibers`
  bool FastMath = false;        ///< `--use_fast_math`
  bool Pedantic = false;        ///< The host compiler would warn of GNU line markers.
  bool Warnings = true;
  /// The host flag that asks for a sanitizer or for coverage, which need the user's own lines.
  std::string Instrumentation;
  /// Of the kernels that could have lane loops, in order, those that are not to get them.
  llvm::BitVector Rejected;
};

struct Translation {
  std::string Text;
  std::vector<Verdict> Verdicts;
  /// Every file that was read, for depfiles.
  std::vector<std::string> UserFiles, SystemFiles;
};

/// Prints diagnostics to stderr, and returns nothing after an error.
std::optional<Translation> translate(const TranslateOptions &Options);

} // namespace unwarp
