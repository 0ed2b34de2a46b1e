// The whole translator as one call: CUDA in, OpenMP C++ and verdicts out.
#pragma once

#include "Support/Verdict.h"

#include <optional>
#include <string>
#include <vector>

namespace unwarp {

struct TranslateOptions {
  std::string Input;
  /// `-I`, `-isystem`, `-D`, `-U`, `-include`, `-std=` and the like, spelled as for Clang.
  std::vector<std::string> PreprocessorArguments;
  /// The compiler that will build the output, and its flags. Its macros and its system include
  /// folders are the ones that the user's code sees.
  std::string HostCompiler = "g++";
  std::vector<std::string> HostArguments;
  std::string RuntimeIncludeDir;
  unsigned CudaArch = 800;
  bool Relocatable = false;     ///< `-rdc=true`
  bool DeviceEmulation = false; ///< `-deviceemu`
  bool Debug = false;           ///< `-G`
  bool Check = false;           ///< `--check`
  bool ForceFibers = false;     ///< `--lowering=fibers`
  bool Module = false;          ///< `-ptx`: the driver API finds kernels and variables by name.
  bool FastMath = false;        ///< `--use_fast_math`
  bool HostOpenMP = false;      ///< The user's own `omp` pragmas count.
  bool Warnings = true;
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
