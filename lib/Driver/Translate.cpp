#include "Driver/Translate.h"

#include "Driver/Budget.h"
#include "Frontend/Sema/Kernels.h"
#include "Host/HostUnit.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/thread.h"

using namespace llvm;

namespace unwarp {
namespace {

/// Clang and the passes recurse on expressions, which generated code makes very deep.
constexpr unsigned TranslatorStackBytes = 1U << 30;

StringRef nameOfSpace(MemorySpace Space) {
  switch (Space) {
  case MemorySpace::Constant:
    return "Constant";
  case MemorySpace::Managed:
    return "Managed";
  case MemorySpace::Texture:
    return "Texture";
  case MemorySpace::Surface:
    return "Surface";
  default:
    return "Device";
  }
}

/// What lane loops must include to call a function by name: as little as will do, since all of
/// <cuda_runtime.h> takes the host compiler longer than most kernels.
SmallVector<std::string> headersOf(const clang::ValueDecl &Function, const ParsedFile &File) {
  if (Function.getIdentifier() &&
      (Function.getName().starts_with("__builtin_") ||
       (!File.isInRuntime(Function.getLocation()) &&
        is_contained({"printf", "malloc", "free"}, Function.getName()))))
    return {};
  const clang::SourceManager &Sources = File.context().getSourceManager();
  SmallVector<std::string> Chain;
  for (clang::SourceLocation At = Sources.getExpansionLoc(Function.getLocation());
       File.isInRuntime(At); At = Sources.getIncludeLoc(Sources.getFileID(At)))
    Chain.push_back(withoutDots(Sources.getFilename(At))
                        .substr(withoutDots(File.environment().RuntimeDir).size() + 1));
  if (Chain.empty())
    return {"cuda_runtime.h"};
  // Our own headers stand alone if they have marked functions. CUDA's count on the runtime's.
  if (Function.hasAttr<clang::AnnotateAttr>() && Chain.front().starts_with("unwarp/"))
    return {Chain.front()};
  return {"cuda_runtime.h", Chain.back()};
}

class Translator {
public:
  explicit Translator(const TranslateOptions &Options)
      : Options(Options), Report(Options.Warnings), Passes(Options.Passes) {}

  std::optional<Translation> run() {
    const std::optional<Views> Read =
        timed("read", [&] { return readViews(Options.Source, Strings, Report); });
    if (!Read)
      return std::nullopt;
    Result.UserFiles = Read->UserFiles.getArrayRef();
    Result.SystemFiles = Read->SystemFiles.getArrayRef();
    if (!Options.OnlyReads)
      translate(*Read);
    return Report.failed() ? std::nullopt : std::optional(std::move(Result));
  }

private:
  template <class Stage> std::invoke_result_t<Stage> timed(StringRef Name, Stage Run) {
    const TimeRegion Timed(Passes.timer(Name));
    return Run();
  }

  void translate(const Views &Read) {
    const View Host = Read.host(), Device = Read.device();
    const bool HasHost = Options.Source.HasHost;
    const DeviceCode Code = findDeviceCode(Device.File, Device.Declared);
    const std::vector<DeviceVariable> Variables =
        pairVariables(HasHost ? &Host : nullptr, Device, Options.Source.Relocatable);

    std::vector<const clang::FunctionDecl *> Kernels;
    for (const KernelFacts &Facts : Code.Kernels) {
      Kernels.push_back(Facts.Kernel);
      describeKernel(Facts, Device.File);
    }

    FallbackRequest Request{Device, Code, Options.Source.Input, HasHost, Read.TestsArch};
    lowerKernels(Kernels, Device, Request);
    addVariables(Variables, Device.File, Request);
    Fallback Made =
        timed("fallback", [&] { return makeFallback(Request, Options.Fallback, Report); });
    if (Report.failed())
      return;
    Result.FallbackObject = std::move(Made.Object);
    Result.FallbackText = std::move(Made.Text);
    for (const unsigned Number : Made.Launched.set_bits())
      Result.Device.Kernels[Number].HasLauncher = true;
    Result.Device.Initializes = Made.Initializes;
    Result.Device.Identity = Options.Source.Identity;
    Result.Device.Architecture = *Options.Source.Around.Arch;
    Result.Device.Machine = Options.Machine;
    Result.Device.Features = join(Options.Fallback.Features, ",");
    Result.Device.Checked = Options.Fallback.Check;

    if (HasHost)
      Result.HostText =
          printHostUnit({Host, Device, Kernels, Device.Declared.Tasks, Variables, Made.Imports,
                         Options.Source.Relocatable, Options.Pedantic, Options.Fallback.Check},
                        Strings, Report);
  }

  void describeKernel(const KernelFacts &Facts, const ParsedFile &File) {
    const clang::FunctionDecl &Function = *Facts.Kernel;
    DescribedKernel &Described = Result.Device.Kernels.emplace_back();
    Described.LinkName = linkName(Function);
    Described.Namespace =
        formatv("unwarp_{0}_{1}", Function.getName(), Namesakes[Function.getName()]++);
    for (const clang::ParmVarDecl *Parameter : Function.parameters()) {
      const clang::TypeInfoChars Shape = File.context().getTypeInfoInChars(Parameter->getType());
      Described.Parameters.emplace_back(Shape.Width.getQuantity(), Shape.Align.getQuantity());
    }
    Described.StaticSharedSize = Facts.StaticSharedSize;
    Described.MaxThreadsPerBlock = Facts.MaxThreadsPerBlock;
    Described.NeedsClusters = Facts.NeedsClusters;
    Described.MayWait = Facts.MayWait;
    Described.CallsHost = Facts.CallsHost && File.environment().Emulation;
  }

  void lowerKernels(ArrayRef<const clang::FunctionDecl *> Kernels, const View &Device,
                    FallbackRequest &Request) {
    const LikelyBlockSizes Sizes = likelyBlockSizes(Device.File, Device.Declared);
    const auto Lower = [&](size_t Index, Effort Spent, Target::Id Machine) -> LoweredKernel {
      const clang::FunctionDecl &Function = *Kernels[Index];
      const DescribedKernel &Described = Result.Device.Kernels[Index];
      const auto OnFibers = [&](RemarkKind Kind, const Twine &Reason) {
        return runOnFibers(kernelName(Function), Device.File.position(Function.getLocation()), Kind,
                           Reason);
      };
      if (Described.CallsHost)
        return {OnFibers(RemarkKind::UndefinedCallee,
                         "it calls host functions, which may block, so each of its threads is an "
                         "operating-system thread")};
      if (!Options.FibersFor.empty())
        return {OnFibers(RemarkKind::Requested, Options.FibersFor + " was given")};
      LoweredKernel Made;
      const auto Attempt = [&] {
        Made = lowerKernel(Function, Described.Namespace, Sizes.lookup(Function.getCanonicalDecl()),
                           {Options.Fallback.Floats, Machine,
                            Options.Fallback.Debug != DebugInfo::None, Kernels.size(), Spent},
                           Named, Passes);
      };
      // The lowering changes only its own tree, and the fallback does without it.
      if (!Options.Passes.Verify)
        CrashRecoveryContext::Enable();
      if (CrashRecoveryContext().RunSafely(Attempt))
        return Made;
      return {OnFibers(RemarkKind::RejectedByCompiler, "unwarp crashed while making its loops")};
    };
    std::vector<LoweredKernel> Lowered;
    for (const size_t Index : seq(Kernels.size()))
      Lowered.push_back(Lower(Index, {}, Options.Machine));
    // Beside lane loops, the fallback runs only for launches that none of their versions fits.
    for (const LoweredKernel &Each : Lowered)
      Request.Hasty.push_back(Each.Decided.How == Way::LaneLoops);
    if (Options.HasBudget) {
      Result.IsOverBudget = !fitBudget(Lowered, [&](size_t Index, Effort Spent) {
        return Lower(Index, Spent, Options.Machine);
      });
      for (const size_t Index : kernelsOverLimit(Lowered))
        Lowered[Index] = {giveUpLaneLoops(*Kernels[Index], Lowered[Index].Decided)};
    }

    Result.Upgrades = Options.Upgrades;
    for (const auto [Index, Oldest] : enumerate(Lowered)) {
      for (Upgrade &Newer : Result.Upgrades)
        Newer.Verdicts.push_back(Oldest.Decided.How == Way::LaneLoops
                                     ? Lower(Index, Oldest.Spent, Newer.Machine).Decided
                                     : Oldest.Decided);
      Result.Verdicts.push_back(std::move(Oldest.Decided));
    }
  }

  void addVariables(ArrayRef<DeviceVariable> Variables, const ParsedFile &File,
                    FallbackRequest &Request) {
    SetVector<const clang::VarDecl *> Exposed;
    for (const DeviceVariable &Variable : Variables) {
      if (Variable.OnHost && Variable.OnDevice)
        Request.OnHost.insert(Variable.OnDevice->getCanonicalDecl());
      if (!Variable.IsDefined)
        continue;
      if (Variable.OnDevice)
        Exposed.insert(Variable.OnDevice->getCanonicalDecl());
      const clang::VarDecl &Declared = Variable.declaration();
      Result.Device.Variables.emplace_back(
          Variable.Name.substr(2), linkName(Declared), addressSymbol(Declared),
          nameOfSpace(memorySpaceOf(Declared)).str(),
          Declared.getASTContext().getTypeSizeInChars(Declared.getType()).getQuantity());
    }
    for (const clang::ValueDecl *Used : Named) {
      if (const auto *Variable = dyn_cast<clang::VarDecl>(Used)) {
        Exposed.insert(Variable->getCanonicalDecl());
        Result.Device.Addresses.push_back(addressSymbol(*Variable));
        continue;
      }
      for (std::string &Header : headersOf(*Used, File))
        if (!is_contained(Result.Device.Headers, Header))
          Result.Device.Headers.push_back(std::move(Header));
    }
    for (const clang::VarDecl *Variable : Exposed)
      Request.Exposed.push_back(Variable->getMostRecentDecl());
  }

  const TranslateOptions &Options;
  Diagnostics Report;
  PassRunner Passes;
  BumpPtrAllocator Allocator;
  UniqueStringSaver Strings{Allocator};
  NamedDeclarations Named;
  /// How many kernels have had each name.
  StringMap<unsigned> Namesakes;
  Translation Result;
};

} // namespace

std::optional<Translation> translate(const TranslateOptions &Options) {
  std::optional<Translation> Result;
  thread(std::optional(TranslatorStackBytes), [&] { Result = Translator(Options).run(); }).join();
  return Result;
}

} // namespace unwarp
