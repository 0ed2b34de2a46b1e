#include "Driver/Translate.h"

#include "Driver/LowerKernel.h"
#include "Frontend/Dialect/Repairs.h"
#include "Frontend/Preprocess/Preprocess.h"
#include "Frontend/Print.h"
#include "Frontend/Ptx/PtxAsm.h"
#include "Frontend/Ptx/PtxCheck.h"
#include "Frontend/Sema/BlockSizes.h"
#include "Frontend/Sema/ExecutionSpaces.h"
#include "Frontend/Syntax/Desugar.h"
#include "Frontend/Syntax/TextureReferences.h"
#include "Rewrite/Bindings.h"
#include "Rewrite/Passes.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/thread.h"

#include <set>

using namespace llvm;

namespace unwarp {
namespace {

/// Clang and the passes recurse on expressions, which generated code makes very deep.
constexpr unsigned TranslatorStackBytes = 1U << 30;

/// The option that asks for fibers, if any does.
StringRef requestForFibers(const TranslateOptions &Options) {
  if (Options.Check)
    return "--check";
  if (Options.Debug)
    return "-G";
  return Options.ForceFibers ? "--lowering=fibers" : StringRef(Options.Instrumentation);
}

class Translator {
public:
  explicit Translator(const TranslateOptions &Options)
      : Options(Options), Report(Options.Warnings) {}

  std::optional<Translation> run() {
    std::unique_ptr<ParsedFile> File = parse(/*ReplaceCub=*/true);
    if (File && ReplacedCub)
      if (const Complaint *Fault = find_if(File->complaints(), std::mem_fn(&Complaint::IsError));
          Fault != File->complaints().end()) {
        Report.warning(File->position(Fault->At),
                       "trying the program's own copy of CUB, since with unwarp's: " +
                           Fault->Message);
        File = parse(/*ReplaceCub=*/false);
      }
    if (File)
      reportComplaints(*File, Report);
    if (Report.failed() || !File)
      return std::nullopt;
    const Inventory Declared = takeInventory(*File);
    checkExecutionSpaces(*File, Declared, {Options.DeviceEmulation, ViewsDiffer}, Report);
    checkUntranslatedPtx(*File, Declared, Options.Relocatable, Report);
    if (Report.failed())
      return std::nullopt;

    rewrite(*File, Declared);
    return std::move(Result);
  }

private:
  std::unique_ptr<ParsedFile> parse(bool ReplaceCub) {
    std::optional<Tokens> Device = read(Options.CudaArch, ReplaceCub);
    if (!Device)
      return nullptr;
    std::optional<Tokens> Host = ViewsDiffer ? read(std::nullopt, ReplaceCub) : Tokens();
    if (!Host)
      return nullptr;
    HostView = std::move(*Host);
    return parseWithRepairs(std::move(*Device), HostView, Options.Around, Strings, Report);
  }

  /// One view of the file, as C++ tokens.
  std::optional<Tokens> read(std::optional<unsigned> Arch, bool ReplaceCub) {
    std::optional<Preprocessed> View = preprocess(
        {Options.Input, Options.Identity, Arch, ReplaceCub}, Options.Around, Strings, Report);
    if (!View)
      return std::nullopt;
    ViewsDiffer |= View->TestsArch;
    ReplacedCub |= View->ReplacedCub;
    const auto IsNew = [&](const std::string &Path) { return FilesRead.insert(Path).second; };
    copy_if(View->UserFiles, std::back_inserter(Result.UserFiles), IsNew);
    copy_if(View->SystemFiles, std::back_inserter(Result.SystemFiles), IsNew);
    std::optional<Tokens> Code = desugar(std::move(View->Code), Report);
    if (!Code)
      return std::nullopt;
    qualifyTextureReferences(*Code);
    return Arch ? translateInlinePtx(std::move(*Code), Strings) : std::move(*Code);
  }

  void rewrite(const ParsedFile &File, const Inventory &Declared) {
    const DeviceCode Device = findDeviceCode(File, Declared);
    Edits Out(File.tokens(), Strings);
    placeSharedVariables(File, Declared, Options.Debug, Out);
    if (Options.Check)
      addChecks(File, Device, Options.DeviceEmulation, Out);
    addSchedulingPoints(File, Device, Out);
    useGpuArithmetic(File, Device, Out);
    useDeviceLibrary(File, Device, Options.Check, Out);
    addMissingReturns(File, Declared, Out);
    silenceDeviceCode(File, Declared, Out);
    if (!Options.Relocatable)
      localizeDeviceCode(File, Declared, Device, Out);
    if (ViewsDiffer)
      mergeHostView(File, Declared, HostView, Out, Report);
    registerVariables(File, Declared, Options.Relocatable, Out);

    const LikelyBlockSizes Sizes = likelyBlockSizes(File, Declared);
    const auto Decide = [&](const clang::FunctionDecl &Kernel, StringRef Namespace) {
      return decide(Kernel, Namespace, Sizes.lookup(Kernel.getCanonicalDecl()));
    };
    const std::vector<KernelText> Kernels = kernelTexts(File, Declared, Device);
    writeStubs(File, Kernels, Out);
    Result.Verdicts = writeBindings(File, Declared, Kernels, Decide,
                                    {Options.Check, Options.DeviceEmulation}, Out);
    Result.Text = printForOutput(Out.apply(), Options.Pedantic);
  }

  Verdict decide(const clang::FunctionDecl &Kernel, StringRef Namespace,
                 ArrayRef<BlockSize> Sizes) {
    if (const StringRef Request = requestForFibers(Options); !Request.empty())
      return runOnFibers(Kernel, RemarkKind::Requested, (Request + " was given").str());
    Verdict Decided = lowerKernel(Kernel, Namespace, Sizes, Options.FastMath);
    if (Decided.How == Way::LaneLoops && !Options.Rejected.empty() && Options.Rejected[Lowered++])
      return runOnFibers(Kernel, RemarkKind::RejectedByCompiler,
                         "the host compiler rejected the loops generated for it");
    return Decided;
  }

  const TranslateOptions &Options;
  Diagnostics Report;
  BumpPtrAllocator Allocator;
  UniqueStringSaver Strings{Allocator};
  Tokens HostView;
  bool ViewsDiffer = false, ReplacedCub = false;
  unsigned Lowered = 0;
  std::set<std::string> FilesRead;
  Translation Result;
};

} // namespace

std::optional<Translation> translate(const TranslateOptions &Options) {
  std::optional<Translation> Result;
  thread(std::optional(TranslatorStackBytes), [&] { Result = Translator(Options).run(); }).join();
  return Result;
}

} // namespace unwarp
