#include "Driver/CompileCuda.h"

#include "Driver/HostFlags.h"
#include "Driver/HostQuery.h"
#include "Driver/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unwarp {
namespace {

Expected<TranslateOptions> translateOptions(const Job &J, StringRef Source) {
  const Options &Opts = J.Opts;
  TranslateOptions Result;
  if (Error E = askHostCompiler(J).moveInto(Result.Around))
    return E;
  Result.Input = Source;
  for (const auto &[Name, Value] : nvccMacros(InputKind::Cuda, Opts))
    Result.Identity.push_back("#define " + Name + " " + utostr(Value));
  Result.CudaArch = cudaArchitecture(Opts.Language);
  Result.Relocatable = Opts.Language.Relocatable;
  Result.DeviceEmulation = Opts.Language.DeviceEmulation;
  Result.Debug = Opts.DeviceDebug;
  Result.Check = Opts.Check;
  // A list of headers needs no lowering.
  Result.ForceFibers = Opts.ForceFibers || Opts.Goal == Action::ListDependencies;
  Result.FastMath = Opts.Language.FastMath;
  Result.Pedantic =
      any_of(Opts.HostFlags, [](StringRef Flag) { return Flag.contains("pedantic"); });
  for (StringRef Flag : Opts.HostFlags)
    if (Flag.starts_with("-fsanitize=") || Flag.ends_with("-coverage"))
      Result.Instrumentation = Flag;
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

bool isLowered(const Verdict &Kernel) { return Kernel.How == Way::LaneLoops; }

/// Compiles translated text. The compiler's messages go to `Diagnostics`, or to stderr if null.
Error compileText(const Job &J, StringRef Source, const Translation &Result,
                  const std::string &Object, std::string *Diagnostics) {
  Arguments Flags = translationFlags(J.Opts, J.Kit);
  append_range(Flags, loopFlags(J.Opts, any_of(Result.Verdicts, isLowered)));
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
  if (Error E = J.Work.write(Path, Result.Text))
    return E;

  if (J.Opts.Goal == Action::Module)
    Flags.emplace_back("-fPIC");
  if (Diagnostics && sys::Process::StandardErrHasColors())
    Flags.insert(Flags.begin(), "-fdiagnostics-color=always");
  append_values(Flags, "-c", "-x", "c++", Path.str().str());
  return J.runHost(Flags, Object, Diagnostics);
}

/// Finds, by halving, the kernels whose loops the host compiler rejects, and compiles the file
/// without those.
class Salvager {
public:
  Salvager(const Job &J, TranslateOptions Request, Translation &Result, const std::string &Object)
      : J(J), Request(std::move(Request)), Result(Result), Object(Object) {}

  Error run() {
    Request.Warnings = false; // The first translation has printed them.
    Request.Rejected.resize(count_if(Result.Verdicts, isLowered), true);
    // If this fails too, the fault is in the user's own code, and these messages say so best.
    if (Error E = compile(nullptr))
      return E;
    if (findRejected(0, Request.Rejected.size()))
      return Error::success();
    std::string Repeated;
    return compile(&Repeated);
  }

private:
  /// Enough for one rejected kernel among a thousand. Those that are left stay rejected.
  static constexpr unsigned MaxTrials = 20;

  Error compile(std::string *Diagnostics) {
    if (Error E = runTranslator(Request).moveInto(Result))
      return E;
    return compileText(J, Request.Input, Result, Object, Diagnostics);
  }

  /// At least one of these kernels is rejected. Returns whether the object is up to date.
  bool findRejected(unsigned First, unsigned End) {
    if (End - First == 1 || Trials >= MaxTrials)
      return Trials == 0;
    const unsigned Middle = (First + End) / 2;
    if (!tryLoops(First, Middle))
      findRejected(First, Middle);
    return tryLoops(Middle, End) || findRejected(Middle, End);
  }

  bool tryLoops(unsigned First, unsigned End) {
    ++Trials;
    Request.Rejected.reset(First, End);
    std::string Unwanted;
    const bool Failed = errorToBool(compile(&Unwanted));
    if (Failed)
      Request.Rejected.set(First, End);
    return !Failed;
  }

  const Job &J;
  TranslateOptions Request;
  Translation &Result;
  const std::string &Object;
  unsigned Trials = 0;
};

void warnOfRejected(ArrayRef<Verdict> Verdicts, StringRef Source) {
  for (const Verdict &Kernel : Verdicts)
    if (!Kernel.Reasons.empty() && Kernel.Reasons.front().Kind == RemarkKind::RejectedByCompiler)
      WithColor::warning(errs(), Source)
          << "the host compiler rejected the loops generated for '" << Kernel.Name
          << "', so it runs on fibers; this is a bug in unwarp, and UNWARP_STRICT=1 shows the "
             "compiler's messages\n";
}

Error compileOrRetry(const Job &J, StringRef Source, Translation &Result,
                     const std::string &Object) {
  if (none_of(Result.Verdicts, isLowered) || sys::Process::GetEnv("UNWARP_STRICT") == "1")
    return compileText(J, Source, Result, Object, nullptr);

  std::string Diagnostics;
  Error Failure = compileText(J, Source, Result, Object, &Diagnostics);
  if (!Failure.isA<ReportedError>()) {
    errs() << Diagnostics;
    return Failure;
  }
  consumeError(std::move(Failure));

  Expected<TranslateOptions> Request = translateOptions(J, Source);
  if (!Request)
    return Request.takeError();
  if (Error E = Salvager(J, std::move(*Request), Result, Object).run())
    return E;
  if (J.Opts.Warnings)
    warnOfRejected(Result.Verdicts, Source);
  return Error::success();
}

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
  Expected<Translation> Result = runTranslator(*Request);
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
