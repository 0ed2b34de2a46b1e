#include "Driver/HostFlags.h"

#include "Driver/KernelTarget.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unwarp {
namespace {

bool hasFlag(const Arguments &Flags, std::initializer_list<StringRef> Prefixes) {
  return any_of(Flags, [&](StringRef Flag) {
    return any_of(Prefixes, [&](StringRef Prefix) { return Flag.starts_with(Prefix); });
  });
}

void addFlag(Arguments &Flags, const PreprocessorFlag &Flag) {
  append_values(Flags, Flag.Name, Flag.Value);
}

/// The user's host flags among those that kernels need.
Arguments codeGenerationFlags(const Options &Opts) {
  // The user's flags may refine the target and the fusing. What follows them they cannot undo,
  // since under nvcc they would never reach a kernel.
  Arguments Flags = kernelTargetFlags(kernelTargetOf(Opts));
  append_range(Flags, Opts.HostFlags);
  if (hasFlag(Opts.HostFlags, {"-ffast-math", "-Ofast", "-funsafe-math-optimizations",
                               "-ffinite-math-only", "-fassociative-math"}))
    append_values(Flags, "-fno-fast-math", "-fno-unsafe-math-optimizations");
  if (!fusesMultiplyAdd(Opts))
    Flags.emplace_back("-ffp-contract=off");
  else if (!hasFlag(Opts.HostFlags, {"-ffp-contract="}))
    // The intrinsics that never fuse say so with a pragma, which Clang ignores in the plain mode.
    // Its older drivers do not pass the other mode on.
    append_range(Flags, Opts.Host.IsClang ? Arguments{"-Xclang", "-ffp-contract=fast-honor-pragmas"}
                                          : Arguments{"-ffp-contract=fast"});

  // Instrumented, the host's code is compiled along with the device's, and its level counts.
  if (Opts.DeviceDebug || instrumentationFlag(Opts.HostFlags).empty() ||
      !hasFlag(Opts.HostFlags, {"-O"}))
    Flags.push_back("-O" + std::to_string(Opts.DeviceDebug ? 0 : Opts.KernelOptimization));
  // The units of a file are joined as machine code.
  if (hasFlag(Opts.HostFlags, {"-flto"}))
    Flags.emplace_back("-fno-lto");
  if (Opts.DeviceDebug || Opts.Check)
    Flags.emplace_back("-g");
  append_values(Flags, "-fno-math-errno", "-fno-trapping-math", "-fwrapv", "-fno-strict-aliasing",
                "-fopenmp-simd");
  return Flags;
}

/// What every unit needs. nvcc respells the code that it shows g++, and so lets more pass.
Arguments unitFlags(const Options &Opts, const Toolkit &Kit) {
  Arguments Flags = {translationStandard(Opts.Language), "-isystem", Kit.includeDirectory()};
  for (const PreprocessorFlag &Flag : Opts.Language.Preprocessor)
    if (Flag.isSearchPath())
      addFlag(Flags, Flag);
  Flags.emplace_back("-fpermissive");
  return Flags;
}

} // namespace

std::string translationStandard(const LanguageOptions &Language) {
  auto [Dialect, Year] = StringRef(Language.Standard).split("++");
  if (Language.Standard.empty())
    return "-std=gnu++17";
  if (is_contained({"98", "03", "0x", "11", "1y", "14"}, Year))
    return ("-std=" + Dialect + "++17").str();
  return "-std=" + Language.Standard;
}

Arguments preprocessorFlags(const LanguageOptions &Language) {
  Arguments Flags;
  for (const PreprocessorFlag &Flag : Language.Preprocessor)
    addFlag(Flags, Flag);
  return Flags;
}

Arguments macroQueryFlags(const Options &Opts) {
  Arguments Flags = Opts.HostFlags;
  erase_if(Flags, [](const std::string &Flag) { return writesSideFiles({Flag}); });
  append_values(Flags, translationStandard(Opts.Language), "-x", "c++", "-E", "-dM", "-v",
                "/dev/null");
  return Flags;
}

Arguments hostUnitFlags(const Options &Opts, const Toolkit &Kit) {
  Arguments Flags = unitFlags(Opts, Kit);
  // sccache replays the steps of `--dryrun`. It skips those without this, and reports success.
  Flags.emplace_back("-D__NVCC__=1");
  if (Opts.DeviceDebug || Opts.Check)
    Flags.emplace_back("-g");
  append_range(Flags, Opts.HostFlags);
  if (hasFlag(Opts.HostFlags, {"-flto"}))
    Flags.emplace_back("-fno-lto");
  return Flags;
}

Arguments translationFlags(const Options &Opts, const Toolkit &Kit) {
  Arguments Flags = unitFlags(Opts, Kit);
  append_range(Flags, codeGenerationFlags(Opts));
  // Tuned for an Intel CPU, g++ 12.2 can turn a branch into several conditional moves and overwrite
  // the condition between them. One move is the limit that its generic tuning has.
  if (!Opts.Host.IsClang)
    Flags.emplace_back("--param=max-rtl-if-conversion-insns=1");
  return Flags;
}

Arguments loopFlags(const Options &Opts) {
  // At -O0 Clang gives each inlined temporary a slot of its own, which can outgrow a fiber's stack.
  if (Opts.Host.IsClang && Opts.KernelOptimization == 0 && !Opts.DeviceDebug)
    return {"-w", "-O1"};
  // The user's warnings are for the user's own text.
  if (Opts.Host.IsClang)
    return {"-w"};
  // Kernels index across the rows of an array. A call to memcpy costs more than the few vectors
  // that a lane loop copies. The two gcse passes take a third of the time on a large kernel, and
  // unrolling what each vector loop leaves over would double its size.
  return {"-w",
          "-fno-aggressive-loop-optimizations",
          "-fno-tree-loop-distribute-patterns",
          "-fno-gcse",
          "-fno-gcse-after-reload",
          "--param=max-completely-peel-times=4"};
}

Arguments hastyLoopFlags(const Options &Opts) {
  if (Opts.DeviceDebug || Opts.KernelOptimization == 0)
    return {};
  if (Opts.Host.IsClang)
    return {"-O1"};
  // The first keeps multiplications fused. The others bound what grows with a function's square.
  return {"-O1",
          "-fexpensive-optimizations",
          "-fno-thread-jumps",
          "-fira-region=one",
          "--param=sccvn-max-alias-queries-per-access=50",
          "--param=dse-max-alias-queries-per-store=16",
          "--param=max-cselib-memory-locations=50"};
}

Arguments sourceFlags(InputKind Kind, const Options &Opts, const Toolkit &Kit) {
  Arguments Flags;
  for (const auto &[Name, Value] : nvccMacros(Kind, Opts))
    Flags.push_back("-D" + Name + "=" + std::to_string(Value));
  if (Kind == InputKind::Cuda)
    append_values(Flags, translationStandard(Opts.Language), "-include", "cuda_runtime.h");
  else if (Kind == InputKind::Cxx && !Opts.Language.Standard.empty())
    Flags.push_back("-std=" + Opts.Language.Standard);
  append_values(Flags, "-isystem", Kit.includeDirectory());
  if (Opts.Check && Kind == InputKind::Cxx)
    append_values(Flags, "-g", "-include", "unwarp/checked_file.h");
  append_range(Flags, preprocessorFlags(Opts.Language));
  append_range(Flags, Opts.HostFlags);
  append_values(Flags, "-x", Kind == InputKind::C ? "c" : "c++");
  return Flags;
}

Arguments libraryPathFlags(const Toolkit &Kit) {
  // CMake copies each -L into links of its own, which have no run path, but not its long form.
  const std::string ByName = Kit.libraryDirectory() + "/by-name";
  return {"--library-directory=" + ByName, "-L" + Kit.libraryDirectory(), "-Xlinker",
          "-rpath=" + ByName};
}

Arguments runtimeLinkFlags(const Options &Opts, const Toolkit &Kit) {
  if (Opts.Runtime == RuntimeLibrary::None)
    return {};
  if (Opts.Runtime == RuntimeLibrary::Shared)
    return {"-lcudart"};
  // Plugins and modules must share the program's copy of the runtime.
  Arguments Flags{"-lcudart_static", "-Xlinker",
                  "--dynamic-list=" + Kit.libraryDirectory() + "/libunwarp.exports"};
  // The static runtime brings libgomp, which must not get ahead of the program's own OpenMP.
  if (Opts.Host.IsClang && is_contained(Opts.HostFlags, "-fopenmp"))
    Flags.insert(Flags.begin(), "-lomp");
  return Flags;
}

bool fusesMultiplyAdd(const Options &Opts) {
  return Opts.FuseMultiplyAdd && !is_contained(Opts.HostFlags, "-ffp-contract=off");
}

std::string instrumentationFlag(const Arguments &HostFlags) {
  for (StringRef Flag : reverse(HostFlags))
    if (Flag.starts_with("-fsanitize=") || Flag.ends_with("-coverage"))
      return Flag.str();
  return {};
}

bool usesOpenMP(const Arguments &HostFlags) {
  return is_contained(HostFlags, "-fopenmp") || hasFlag(HostFlags, {"-fopenmp="});
}

bool writesSideFiles(const Arguments &HostFlags) {
  return hasFlag(HostFlags, {"--coverage", "-coverage", "-ftest-coverage", "-fprofile-",
                             "-gsplit-dwarf", "-fstack-usage", "-fsave-optimization-record",
                             "-ftime-trace", "-fdump-", "-save-temps", "-MD", "-MMD"});
}

} // namespace unwarp
