#include "Driver/CompileCuda.h"

#include "Driver/HostFlags.h"
#include "Driver/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unwarp {
namespace {

constexpr unsigned DeviceArchitecture = 800;

TranslateOptions translateOptions(const Job &J, StringRef Source) {
  const Options &Opts = J.Opts;
  std::string Standard = translationStandard(Opts.Language);
  TranslateOptions Result;
  Result.Input = Source;
  Result.PreprocessorArguments = preprocessorFlags(Opts.Language);
  Result.PreprocessorArguments.push_back(Standard);
  Result.HostCompiler = Opts.HostCompiler;
  Result.HostArguments = macroDefiningFlags(Opts);
  Result.HostArguments.push_back(Standard);
  Result.RuntimeIncludeDir = J.Kit.includeDirectory();
  Result.CudaArch = cudaArchitecture(Opts.Language);
  Result.Relocatable = Opts.Language.Relocatable;
  Result.DeviceEmulation = Opts.Language.DeviceEmulation;
  Result.Debug = Opts.DeviceDebug;
  Result.Check = Opts.Check;
  // A list of headers needs no lowering.
  Result.ForceFibers = Opts.ForceFibers || Opts.Goal == Action::ListDependencies;
  Result.Module = Opts.Goal == Action::Module;
  Result.FastMath = Opts.Language.FastMath;
  Result.HostOpenMP = usesOpenMP(Opts.HostFlags);
  Result.Warnings = Opts.Warnings;
  return Result;
}

Expected<Translation> runTranslator(const TranslateOptions &Request) {
  std::optional<Translation> Result = translate(Request);
  if (!Result)
    return make_error<ReportedError>();
  return std::move(*Result);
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

/// Compiles translated text. The compiler's messages go to `Diagnostics`, or to stderr if null.
Error compileText(const Job &J, StringRef Source, StringRef Text, const std::string &Object,
                  std::string *Diagnostics) {
  Arguments Flags = translationFlags(J.Opts, J.Kit);
  append_range(Flags, loopFlags(J.Opts));
  SmallString<256> Path;
  std::string Name = (sys::path::filename(Source) + ".cpp").str();
  if (J.Opts.Keep) {
    sys::path::append(Path, J.Opts.KeepDirectory, Name);
  } else {
    Expected<std::string> Temporary = J.Work.temporary(Name);
    if (!Temporary)
      return Temporary.takeError();
    Path = *Temporary;
    // Keeps the folder's random name out of the object.
    Flags.push_back(("-fdebug-prefix-map=" + sys::path::parent_path(Path) + "=.").str());
  }
  if (Error E = J.Work.write(Path, Text))
    return E;

  if (J.Opts.Goal == Action::Module)
    Flags.emplace_back("-fPIC");
  if (Diagnostics && sys::Process::StandardErrHasColors())
    Flags.insert(Flags.begin(), "-fdiagnostics-color=always");
  append_values(Flags, "-c", "-x", "c++", Path.str().str());
  return J.runHost(Flags, Object, Diagnostics);
}

bool isLowered(const Verdict &Kernel) { return Kernel.How == Way::LaneLoops; }

/// The verdicts for a file that now runs on fibers throughout.
void markRejected(MutableArrayRef<Verdict> Verdicts) {
  for (Verdict &Kernel : Verdicts) {
    if (Kernel.How == Way::Fibers)
      continue;
    Verdict Corrected;
    Corrected.Name = Kernel.Name;
    Corrected.Position = Kernel.Position;
    Corrected.Reasons.push_back({RemarkKind::RejectedByCompiler,
                                 Kernel.Position,
                                 "the host compiler rejected the loops generated for this file",
                                 {}});
    Kernel = std::move(Corrected);
  }
}

Error compileWithoutLowering(const Job &J, StringRef Source, const std::string &Object) {
  TranslateOptions Request = translateOptions(J, Source);
  Request.ForceFibers = true;
  Request.Warnings = false; // The first translation has printed them.
  Expected<Translation> Fallback = runTranslator(Request);
  if (!Fallback)
    return Fallback.takeError();
  return compileText(J, Source, Fallback->Text, Object, nullptr);
}

Error compileOrRetry(const Job &J, StringRef Source, Translation &Result,
                     const std::string &Object) {
  if (none_of(Result.Verdicts, isLowered) || sys::Process::GetEnv("UNWARP_STRICT") == "1")
    return compileText(J, Source, Result.Text, Object, nullptr);

  std::string Diagnostics;
  Error Failure = compileText(J, Source, Result.Text, Object, &Diagnostics);
  if (!Failure.isA<ReportedError>()) {
    errs() << Diagnostics;
    return Failure;
  }
  consumeError(std::move(Failure));

  // If this fails too, the fault is in the user's own code, and these messages say so best.
  if (Error E = compileWithoutLowering(J, Source, Object))
    return E;
  markRejected(Result.Verdicts);
  if (J.Opts.Warnings)
    WithColor::warning(errs(), Source)
        << "the host compiler rejected the generated loops, so this file's kernels run on fibers; "
           "this is a bug in unwarp, and UNWARP_STRICT=1 shows the compiler's messages\n";
  return Error::success();
}

} // namespace

unsigned cudaArchitecture(const LanguageOptions &Language) {
  if (Language.Architectures.empty())
    return DeviceArchitecture;
  auto Runnable = make_filter_range(Language.Architectures,
                                    [](unsigned Arch) { return Arch <= DeviceArchitecture; });
  return Runnable.empty() ? *min_element(Language.Architectures) : *max_element(Runnable);
}

Expected<Translation> translateFile(const Job &J, StringRef Source) {
  TranslateOptions Request = translateOptions(J, Source);
  // CMake learns the default architecture from this line.
  J.Work.trace(joinWords({"unwarp", "--translate", "-arch",
                          "compute_" + utostr(Request.CudaArch / 10), Source.str()}));
  if (J.Opts.DryRun)
    return Translation();
  Expected<Translation> Result = runTranslator(Request);
  if (Result)
    Result->Text.insert(0, undoUserMacros(J.Opts.Language));
  return Result;
}

Error checkVerdicts(const Options &Opts, ArrayRef<Verdict> Verdicts) {
  if (Opts.RequireOptimized && !all_of(Verdicts, std::mem_fn(&Verdict::Optimized)))
    return make_error<ReportedError>();
  return Error::success();
}

Error compileTranslation(const Job &J, StringRef Source, Translation &Result, StringRef Object) {
  return J.produceWithHost(Object, [&](const std::string &Path) {
    if (Error E = compileOrRetry(J, Source, Result, Path))
      return E;
    return checkVerdicts(J.Opts, Result.Verdicts);
  });
}

} // namespace unwarp
