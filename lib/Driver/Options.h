// What the command line asks for, as plain data.
#pragma once

#include "Pipeline/PassOptions.h"
#include "Report/Text.h"

#include <optional>
#include <string>
#include <vector>

namespace unwarp {

using Arguments = std::vector<std::string>;

enum class Action {
  Link,
  Run,
  Archive,
  DeviceLink,
  MergeReports,
  Compile,
  Translate,
  Module,
  Preprocess,
  ListDependencies,
  CheckSyntax,
};

/// A question that is answered on stdout, in place of any action.
enum class Query { Help, Version, CompileFlags, LinkFlags, Root, Architectures, Codes };

enum class InputKind { Cuda, Cxx, C, Linkable, LinkerFlag, Unknown };

enum class RuntimeLibrary { None, Shared, Static };

struct Input {
  std::string Text; ///< A path, or the flag itself.
  InputKind Kind;
};

/// `-I`, `-isystem`, `-iquote`, `-idirafter`, `-include`, `-D` or `-U`, with its value.
struct PreprocessorFlag {
  std::string Name;
  std::string Value;

  bool isMacro() const { return Name == "-D" || Name == "-U"; }
  bool isSearchPath() const { return !isMacro() && Name != "-include"; }
};

/// What decides the meaning of a source file, and so what a compilation database supplies.
struct LanguageOptions {
  std::vector<PreprocessorFlag> Preprocessor;
  std::string Standard;
  std::vector<unsigned> Architectures; ///< As values of `__CUDA_ARCH__`.
  bool SpecificArchitecture = false;   ///< One of them is like `sm_90a`.
  bool Relocatable = false;
  bool DeviceEmulation = false;
  bool FastMath = false;
  bool RunTime = false; ///< As NVRTC reads it.
  /// `-ftz` and `-prec-div`, which win over what `--use_fast_math` implies.
  std::optional<bool> FlushToZero, PreciseDivision;
};

struct DependencyOptions {
  bool WhileCompiling = false;
  bool SystemHeaders = true;
  bool PhonyTargets = false;
  std::string File;
  std::string Target;
};

enum class Processor : bool { X86_64, AArch64 };

#ifdef __aarch64__
inline constexpr Processor OwnProcessor = Processor::AArch64;
#else
inline constexpr Processor OwnProcessor = Processor::X86_64;
#endif

/// What the host compiler has said of itself.
struct HostIdentity {
  bool IsClang = false;
  /// Zero if it has not been asked.
  unsigned Version = 0;
  Processor Target = OwnProcessor;
};

struct Options {
  Action Goal = Action::Link;
  std::vector<Query> Queries;
  std::vector<Input> Inputs;
  std::optional<InputKind> ForcedKind;
  std::string Output;
  std::string OutputDirectory;
  std::string ModuleExtension;
  std::string CompilationDatabase;

  LanguageOptions Language;
  DependencyOptions Dependencies;

  std::string HostCompiler = "g++";
  HostIdentity Host;
  Arguments HostFlags;
  /// `--cpus`, from the oldest to the newest.
  Arguments Cpus;
  unsigned KernelOptimization = 3;
  /// Large files get less optimization, unless -Ofc=0 is given.
  bool HasBudget = true;
  bool FuseMultiplyAdd = true;
  bool DeviceDebug = false;
  bool Check = false;
  bool Strict = false;
  bool RefuseCrossCalls = false;
  bool ForceFibers = false;
  PassOptions Passes;

  std::string Archiver = "ar";
  Arguments ArchiverFlags;
  Arguments Libraries;
  Arguments LibraryDirectories;
  RuntimeLibrary Runtime = RuntimeLibrary::Shared;
  Arguments RunArguments;

  RemarkLevel Remarks = RemarkLevel::None;
  Arguments Reports;
  std::string Profile;
  bool RequireOptimized = false;
  bool Warnings = true;

  unsigned Threads = 0; ///< Zero for one on each CPU.
  bool ForwardUnknown = false;
  bool Verbose = false;
  bool DryRun = false;
  bool Keep = false;
  std::string KeepDirectory;
};

} // namespace unwarp
