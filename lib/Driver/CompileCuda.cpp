#include "Driver/CompileCuda.h"

#include "Driver/HostFlags.h"
#include "Driver/HostQuery.h"
#include "Driver/KernelTarget.h"
#include "Driver/Link.h"
#include "Driver/LowerKernel.h"
#include "Driver/Parallel.h"
#include "Driver/Strictness.h"
#include "Driver/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unwarp {
namespace {

/// See <unwarp/units.h>.
constexpr StringLiteral TranslationFormat = "#define __UNWARP_TRANSLATION__ 2";

std::string requestForFibers(const Options &Opts) {
  if (Opts.Check)
    return "--check";
  if (Opts.DeviceDebug)
    return "-G";
  return Opts.ForceFibers ? "--lowering=fibers" : instrumentationFlag(Opts.HostFlags);
}

DebugInfo debugInfoOf(const Options &Opts) {
  DebugInfo Level = DebugInfo::None;
  for (StringRef Flag : Opts.HostFlags)
    if (Flag.consume_front("-g") &&
        (Flag.size() <= 1 || Flag.starts_with("gdb") || Flag.starts_with("dwarf")))
      Level = Flag == "0" ? DebugInfo::None : Flag == "1" ? DebugInfo::Lines : DebugInfo::Full;
  return Opts.DeviceDebug || Opts.Check ? DebugInfo::Full : Level;
}

FallbackOptions fallbackOptions(const Options &Opts) {
  FallbackOptions Made;
  Made.Relocatable = Opts.Language.Relocatable;
  Made.Check = Opts.Check;
  const bool Fast = Opts.Language.FastMath;
  Made.Floats = {.FastFunctions = Fast,
                 .FastDivision = Fast && !Opts.Language.PreciseDivision.value_or(false),
                 .Flushes = Opts.Language.FlushToZero.value_or(Fast),
                 .Fuses = fusesMultiplyAdd(Opts)};
  Made.Debugger = Opts.DeviceDebug;
  Made.Debug = debugInfoOf(Opts);
  Made.Optimization = Opts.DeviceDebug ? 0 : Opts.KernelOptimization;
  const KernelTarget Target = kernelTargetOf(Opts);
  Made.Features = Target.Features;
  Made.Tuning = Target.Tuning;
  const bool IsInstrumented = !instrumentationFlag(Opts.HostFlags).empty();
  Made.MakeText = Opts.Goal == Action::Translate || Opts.Keep || IsInstrumented;
  Made.MakeObject =
      Opts.Goal != Action::Translate && Opts.Goal != Action::CheckSyntax && !IsInstrumented;
  return Made;
}

Expected<TranslateOptions> translateOptions(const Job &J, StringRef Source) {
  const Options &Opts = J.Opts;
  TranslateOptions Result;
  if (Error E = askHostCompiler(J).moveInto(Result.Source.Around))
    return E;
  Result.Source.Input = Source;
  for (const auto &[Name, Value] : nvccMacros(InputKind::Cuda, Opts))
    Result.Source.Identity.push_back("#define " + Name + " " + utostr(Value));
  Result.Source.Identity.emplace_back(TranslationFormat);
  Result.Source.HasHost = Opts.Goal != Action::Module && !Opts.Language.RunTime;
  Result.Source.Relocatable = Opts.Language.Relocatable;
  if (Opts.Strict)
    if (Error E = makeStrict(Opts, Result.Source))
      return E;
  Result.Fallback = fallbackOptions(Opts);
  // A translation may be compiled elsewhere, unless a CPU is named.
  if (Opts.Goal != Action::Translate ||
      any_of(Opts.HostFlags, [](StringRef Flag) { return Flag.starts_with("-march="); }))
    Result.Machine = chooseTarget(Result.Fallback.Features);
  if (Result.Fallback.MakeObject)
    for (const Options &Newer : optionsForNewerCpus(Opts)) {
      const Arguments Features = kernelTargetOf(Newer).Features;
      Result.Upgrades.push_back({chooseTarget(Features), join(Features, ",")});
    }
  Result.Passes = Opts.Passes;
  Result.Passes.Verify = sys::Process::GetEnv("UNWARP_STRICT") == "1";
  Result.HasBudget = Opts.HasBudget;
  Result.FibersFor = requestForFibers(Opts);
  for (const StringRef Flag : Opts.HostFlags)
    if (Flag.contains("pedantic"))
      Result.Pedantic = Flag != "-Wno-pedantic";
  Result.Warnings = Opts.Warnings;
  Result.OnlyReads = Opts.Goal == Action::ListDependencies;
  return Result;
}

/// A translation defines the macros that it needs itself. A build system that compiles it may pass
/// the user's `-DN=4` once more, which must not reach the runtime's headers or the generated code.
std::string undoUserMacros(const LanguageOptions &Language) {
  std::string Lines;
  for (const PreprocessorFlag &Flag : Language.Preprocessor)
    // Reserved names may be the compiler's own.
    if (Flag.Name == "-D" && !Flag.Value.starts_with('_'))
      Lines += "#undef " + Flag.Value.substr(0, Flag.Value.find_first_of("=(")) + '\n';
  return Lines;
}

bool isLowered(const Verdict &Kernel) { return Kernel.How == Way::LaneLoops; }

/// The lowered kernels whose functions or lines in the device's unit the messages name.
BitVector blamedKernels(StringRef Messages, StringRef Unit, const Translation &Result) {
  SmallVector<size_t> Lines;
  for (StringRef Rest : drop_begin(split(Messages, "<unwarp>:")))
    if (size_t Line = 0; !Rest.consumeInteger(10, Line))
      Lines.push_back(Line);
  BitVector Blamed(Result.Verdicts.size());
  Unit = Unit.split("\"<unwarp>\"\n").second;
  size_t First = 1;
  for (const auto [Number, Kernel, Decided] : enumerate(Result.Device.Kernels, Result.Verdicts)) {
    if (!isLowered(Decided))
      continue;
    const auto [Before, After] = Unit.split(Decided.Code);
    First += Before.count('\n');
    const size_t End = First + count(Decided.Code, '\n');
    Blamed[Number] = Messages.contains(Kernel.Namespace + "::") ||
                     any_of(Lines, [&](size_t Line) { return First <= Line && Line < End; });
    First = End;
    Unit = After;
  }
  return Blamed;
}

class UnitCompiler {
public:
  UnitCompiler(const Job &J, StringRef Source, Translation &Result)
      : J(J), Source(Source), Result(Result) {}

  Error compile(const std::string &Object) {
    if (J.Opts.Keep) {
      SmallString<256> Path;
      sys::path::append(Path, J.Opts.KeepDirectory, sys::path::filename(Source) + ".cpp");
      if (Error E = J.Work.write(Path, oneFileText(Result, J.Opts.Language)))
        return E;
    }
    // The host compiler instruments what it is shown, and names its notes after the one object.
    if (!instrumentationFlag(J.Opts.HostFlags).empty())
      return compileText(".cpp", oneFileText(Result, J.Opts.Language),
                         translationFlags(J.Opts, J.Kit), Object);

    const bool HasHost = !Result.HostText.empty() || J.Opts.DryRun;
    const auto CompileHost = [&] {
      return HasHost
                 ? compileText(".host.cpp", Result.HostText, hostUnitFlags(J.Opts, J.Kit), Object)
                 : Error::success();
    };
    if (HasHost && Result.Device.empty() && Result.FallbackObject.empty() && !J.Opts.DryRun)
      return CompileHost();
    if (Error E = J.Work.temporary("device.o").moveInto(DeviceObject))
      return E;
    bool IsRejected = false;
    const auto CompileDevice = [&] {
      return handleErrors(compileLoops(), [&](const ReportedError &) { IsRejected = true; });
    };
    if (Error E = runSideBySide(J.Opts, CompileHost, CompileDevice))
      return E;
    Error Failure = IsRejected ? retryOnFibers() : Error::success();
    errs() << DeviceMessages;
    return Failure ? std::move(Failure) : joinWithDeviceSide(Object, HasHost);
  }

private:
  Error joinWithDeviceSide(const std::string &Object, bool HasHost) {
    Arguments Parts(HasHost, Object);
    Parts.push_back(DeviceObject);
    if (Error E = compileUpgrades(Parts))
      return E;
    if (!Result.FallbackObject.empty()) {
      if (Error E = J.Work.temporary("fallback.o").moveInto(Parts.emplace_back()))
        return E;
      if (Error E = J.Work.write(Parts.back(), Result.FallbackObject))
        return E;
    }
    return joinUnits(J, Parts, Object);
  }

  /// The compiler's messages go to `Diagnostics`, or to stderr if that is null.
  Error compileText(StringRef Extension, StringRef Text, Arguments Flags, const std::string &Object,
                    std::string *Diagnostics = nullptr) {
    Expected<std::string> Path = J.Work.temporary(sys::path::filename(Source) + Extension);
    if (!Path)
      return Path.takeError();
    if (Error E = J.Work.write(*Path, Text))
      return E;
    // Keeps the folder's random name out of the object.
    Flags.push_back(("-fdebug-prefix-map=" + sys::path::parent_path(*Path) + "=.").str());
    if (J.Opts.Goal == Action::Module)
      Flags.emplace_back("-fPIC");
    if (Diagnostics && sys::Process::StandardErrHasColors())
      Flags.insert(Flags.begin(), "-fdiagnostics-color=always");
    append_values(Flags, "-c", "-x", "c++", *Path);
    return J.runHost(Flags, Object, Diagnostics);
  }

  Arguments deviceUnitFlags(const Options &Opts) const {
    Arguments Flags = translationFlags(Opts, J.Kit);
    append_range(Flags, loopFlags(Opts));
    if (Result.IsOverBudget)
      append_range(Flags, hastyLoopFlags(Opts));
    erase_if(Flags, [](const std::string &Flag) { return writesSideFiles({Flag}); });
    return Flags;
  }

  Error compileUpgrades(Arguments &Objects) {
    for (const auto &[Newer, Opts] : zip(Result.Upgrades, optionsForNewerCpus(J.Opts))) {
      // A kernel whose loops the host compiler has rejected stays on fibers.
      for (const auto [Own, Oldest] : zip_equal(Newer.Verdicts, Result.Verdicts))
        if (!isLowered(Oldest))
          Own = Oldest;
      if (none_of(Newer.Verdicts, isLowered))
        continue;
      if (Error E = J.Work.temporary(Opts.Cpus.front() + ".o").moveInto(Objects.emplace_back()))
        return E;
      if (Error E =
              compileText("." + Opts.Cpus.front() + ".cpp", printUpgradeUnit(Result.Device, Newer),
                          deviceUnitFlags(Opts), Objects.back()))
        return E;
    }
    return Error::success();
  }

  Error compileLoops() {
    DeviceText = printDeviceUnit(Result.Device, Result.Verdicts);
    return compileText(".cpp", DeviceText, deviceUnitFlags(J.Opts), DeviceObject, &DeviceMessages);
  }

  /// First without the loops that the compiler's messages point at, and then without any.
  Error retryOnFibers() {
    if (sys::Process::GetEnv("UNWARP_STRICT") == "1" || none_of(Result.Verdicts, isLowered))
      return make_error<ReportedError>();
    const BitVector Blamed = blamedKernels(DeviceMessages, DeviceText, Result);
    for (const unsigned Number : Blamed.set_bits())
      reject(Result.Verdicts[Number]);
    if (Blamed.any() && !errorToBool(compileLoops()))
      return Error::success();
    for (Verdict &Each : make_filter_range(Result.Verdicts, isLowered))
      reject(Each);
    return compileLoops();
  }

  void reject(Verdict &Kernel) const {
    Kernel = runOnFibers(Kernel.Name, Kernel.Position, RemarkKind::RejectedByCompiler,
                         "the host compiler rejected the loops generated for it");
    if (J.Opts.Warnings)
      WithColor::warning(errs(), Source)
          << "the host compiler rejected the loops generated for '" << Kernel.Name
          << "', so it runs on fibers; this is a bug in unwarp, and UNWARP_STRICT=1 shows the "
             "compiler's messages\n";
  }

  const Job &J;
  StringRef Source;
  Translation &Result;
  std::string DeviceText, DeviceObject, DeviceMessages;
};

} // namespace

Expected<Translation> translateFile(const Job &J, StringRef Source) {
  // CMake learns the default architecture from this line.
  J.Work.trace(
      joinWords({"unwarp", "--translate", "-arch",
                 "compute_" + utostr(cudaArchitecture(J.Opts.Language) / 10), Source.str()}));
  if (J.Opts.DryRun)
    return Translation();
  Expected<TranslateOptions> Request = translateOptions(J, Source);
  if (!Request)
    return Request.takeError();
  std::optional<Translation> Result = translate(*Request);
  if (!Result)
    return make_error<ReportedError>();
  return std::move(*Result);
}

std::string oneFileText(const Translation &Result, const LanguageOptions &Language) {
  return "// Generated by unwarp " UNWARP_VERSION ". Do not edit.\n#define UNWARP_ONE_FILE\n" +
         undoUserMacros(Language) + Result.HostText +
         printDeviceUnit(Result.Device, Result.Verdicts) + Result.FallbackText;
}

Error checkVerdicts(const Options &Opts, ArrayRef<Verdict> Verdicts) {
  if (Opts.RequireOptimized && !all_of(Verdicts, std::mem_fn(&Verdict::Optimized)))
    return make_error<ReportedError>();
  return Error::success();
}

Error compileTranslation(const Job &J, StringRef Source, Translation &Result, StringRef Object) {
  return J.produceWithHost(Object, [&](const std::string &Path) {
    if (Error E = UnitCompiler(J, Source, Result).compile(Path))
      return E;
    return checkVerdicts(J.Opts, Result.Verdicts);
  });
}

} // namespace unwarp
