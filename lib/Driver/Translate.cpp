#include "Driver/Translate.h"

#include "Driver/LowerKernel.h"
#include "Frontend/BlockSizes.h"
#include "Frontend/Desugar.h"
#include "Frontend/ExecutionSpaces.h"
#include "Frontend/Preprocess.h"
#include "Frontend/Print.h"
#include "Frontend/PtxAsm.h"
#include "Frontend/PtxCheck.h"
#include "Frontend/TextureReferences.h"
#include "Rewrite/Passes.h"
#include "Rewrite/Stubs.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/thread.h"

#include <set>

using namespace llvm;

namespace unwarp {
namespace {

/// Clang and the passes recurse on expressions, which generated code makes very deep.
constexpr unsigned TranslatorStackBytes = 1U << 30;

std::vector<std::string> cudaIdentity(const TranslateOptions &Options) {
  std::vector<std::string> Lines;
  const auto Define = [&](StringRef Name, unsigned Value = 1) {
    Lines.push_back(("#define " + Name + " " + Twine(Value)).str());
  };
  Define("__CUDACC__");
  Define("__NVCC__");
  Define("__CUDACC_VER_MAJOR__", UNWARP_CUDA_MAJOR);
  Define("__CUDACC_VER_MINOR__", UNWARP_CUDA_MINOR);
  Define("__CUDACC_VER_BUILD__", 0);
  Define("__CUDA_ARCH_LIST__", Options.CudaArch);
  if (Options.Relocatable)
    Define("__CUDACC_RDC__");
  if (Options.Debug)
    Define("__CUDACC_DEBUG__");
  if (Options.DeviceEmulation)
    Define("__DEVICE_EMULATION__");
  return Lines;
}

/// The option that asks for fibers, if any does.
StringRef requestForFibers(const TranslateOptions &Options) {
  if (Options.Check)
    return "--check";
  if (Options.Debug)
    return "-G";
  return Options.ForceFibers ? "--lowering=fibers" : "";
}

class Translator {
public:
  explicit Translator(const TranslateOptions &Options)
      : Options(Options), Report(Options.Warnings) {}

  std::optional<Translation> run() {
    const std::optional<Environment> Around = askHostCompiler(
        {Options.PreprocessorArguments, Options.RuntimeIncludeDir, {}, {}, Options.HostOpenMP},
        Options.HostCompiler, Options.HostArguments, Report);
    std::optional<Tokens> DeviceView = Around ? read(*Around, Options.CudaArch) : std::nullopt;
    if (!DeviceView)
      return std::nullopt;
    const std::optional<Tokens> HostView = ViewsDiffer ? read(*Around, std::nullopt) : Tokens();
    if (!HostView)
      return std::nullopt;

    const std::unique_ptr<ParsedFile> File =
        ParsedFile::parse(std::move(*DeviceView), *Around, Report);
    if (!File)
      return std::nullopt;
    const Inventory Declared = takeInventory(*File);
    checkExecutionSpaces(*File, Declared, {Options.DeviceEmulation, ViewsDiffer}, Report);
    checkUntranslatedPtx(*File, Declared, Options.Relocatable, Report);
    if (Report.failed())
      return std::nullopt;

    rewrite(*File, Declared, *HostView);
    return std::move(Result);
  }

private:
  /// One view of the file, as C++ tokens.
  std::optional<Tokens> read(const Environment &Around, std::optional<unsigned> Arch) {
    const std::optional<Preprocessed> View =
        preprocess({Options.Input, cudaIdentity(Options), Arch}, Around, Strings, Report);
    if (!View)
      return std::nullopt;
    ViewsDiffer |= View->TestsArch;
    const auto IsNew = [&](const std::string &Path) { return FilesRead.insert(Path).second; };
    copy_if(View->UserFiles, std::back_inserter(Result.UserFiles), IsNew);
    copy_if(View->SystemFiles, std::back_inserter(Result.SystemFiles), IsNew);
    std::optional<Tokens> Code = desugar(View->Code, Report);
    if (!Code)
      return std::nullopt;
    qualifyTextureReferences(*Code);
    return Arch ? translateInlinePtx(std::move(*Code), Strings) : std::move(*Code);
  }

  void rewrite(const ParsedFile &File, const Inventory &Declared, ArrayRef<Token> HostView) {
    const DeviceCode Device = findDeviceCode(File, Declared);
    Edits Out(File.tokens(), Strings);
    placeSharedVariables(File, Declared, Options.Debug, Out);
    if (Options.Check)
      addChecks(File, Device, Options.DeviceEmulation, Out);
    addSchedulingPoints(File, Device, Out);
    useGpuArithmetic(File, Device, Out);
    addMissingReturns(File, Declared, Out);
    silenceDeviceCode(File, Declared, Out);
    if (!Options.Relocatable)
      localizeDeviceCode(File, Declared, Device, Out);
    if (ViewsDiffer)
      mergeHostView(File, Declared, HostView, Out, Report);
    registerVariables(File, Declared, Out);

    const StringRef Request = requestForFibers(Options);
    const LikelyBlockSizes Sizes = likelyBlockSizes(File, Declared);
    const auto Decide = [&](const clang::FunctionDecl &Kernel, StringRef Namespace) {
      if (!Request.empty())
        return runOnFibers(Kernel, RemarkKind::Requested, (Request + " was given").str());
      return lowerKernel(Kernel, Namespace, Sizes.lookup(Kernel.getCanonicalDecl()),
                         Options.FastMath);
    };
    Result.Verdicts =
        writeStubs(File, Declared, Device, Decide, {Options.Check, Options.DeviceEmulation}, Out);
    Result.Text = printForOutput(Out.apply(), any_of(Options.HostArguments, [](StringRef Flag) {
                                   return Flag.contains("pedantic");
                                 }));
  }

  const TranslateOptions &Options;
  Diagnostics Report;
  BumpPtrAllocator Allocator;
  UniqueStringSaver Strings{Allocator};
  bool ViewsDiffer = false;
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
