#include "Fallback/Fallback.h"

#include "Fallback/Passes.h"
#include "Fallback/Text/Text.h"
#include "Frontend/Dialect/Repairs.h"
#include "Support/Symbols.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/BackendUtil.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace unwarp {
namespace {

clang::CodeGenOptions generatorOptions(const FallbackRequest &Request, DebugInfo Debug) {
  clang::CodeGenOptions Made = Request.Device.File.compiler().getCodeGenOpts();
  Made.MainFileName = Request.Input;
  // Unoptimized, Clang would leave the inline members of an `extern template` to the host.
  Made.OptimizationLevel = 2;
  Made.setInlining(clang::CodeGenOptions::NormalInlining);
  Made.setFramePointer(clang::CodeGenOptions::FramePointerKind::None);
  Made.DiscardValueNames = false;
  Made.CXXCtorDtorAliases = false;
  Made.ClearASTBeforeBackend = false;
  Made.DisableFree = false;
  Made.EmitVersionIdentMetadata = false;
  // Kernels do all of these, and a GPU lets them.
  Made.RelaxedAliasing = true;
  Made.EnableNoundefAttrs = false;
  Made.StrictReturn = false;
  Made.setFiniteLoops(clang::CodeGenOptions::FiniteLoopsKind::Never);
  Made.setDebugInfo(Debug == DebugInfo::Full    ? codegenoptions::FullDebugInfo
                    : Debug == DebugInfo::Lines ? codegenoptions::DebugLineTablesOnly
                                                : codegenoptions::NoDebugInfo);
  // Valgrind cannot read Clang's form of version 5.
  Made.DwarfVersion = Debug == DebugInfo::None ? 0 : 4;
  return Made;
}

bool hasHandler(const Function &Owner) {
  return any_of(instructions(Owner), [](const Instruction &Each) {
    const auto *Call = dyn_cast<CallBase>(&Each);
    return Call && Call->getCalledOperand()->getName() == "__cxa_begin_catch";
  });
}

/// Drops what holds in C++ and not in a kernel, and what only the front end needed.
void relax(DeviceModule &Device) {
  for (Function &Each : *Device.IR) {
    // Across a barrier, other threads write through the same `__restrict__` pointer.
    for (Argument &Parameter : Each.args())
      Parameter.removeAttr(Attribute::NoAlias);
    for (Instruction &Inner : make_early_inc_range(instructions(Each)))
      if (auto *Mark = dyn_cast<IntrinsicInst>(&Inner))
        if (Mark->getIntrinsicID() == Intrinsic::var_annotation)
          Mark->eraseFromParent();
    // Device code has no exceptions, but a host function that it calls under emulation may.
    if (!Each.hasPersonalityFn() || (Device.isUsers(Each) && hasHandler(Each)))
      continue;
    for (BasicBlock &Part : Each)
      if (auto *Call = dyn_cast<InvokeInst>(Part.getTerminator()))
        changeToCall(Call);
    removeUnreachableBlocks(Each);
    Each.setPersonalityFn(nullptr);
  }
  // The runtime changes `threadIdx` and its kin, and a debugger must look for them there.
  for (GlobalVariable &Each : Device.IR->globals())
    if (Each.isThreadLocal() && Each.isDeclaration()) {
      Each.setConstant(false);
      Each.eraseMetadata(LLVMContext::MD_dbg);
    }
}

/// So that a debugger knows them in every function.
void describeIndices(Generator &Source, const ParsedFile &File) {
  clang::ASTContext &Context = File.context();
  for (const StringRef Name : {"threadIdx", "blockIdx", "blockDim", "gridDim"})
    Source.clang().CompleteExternalDeclaration(Context.getTranslationUnitDecl()
                                                   ->lookup(&Context.Idents.get(Name))
                                                   .find_first<clang::VarDecl>());
}

/// Kernels read their own arrays through wider types, which is safe in a GPU's registers wherever
/// the array lies. The optimizer still finds the alignments that it can prove.
void distrustAlignments(Function &Owner) {
  for (Argument &Parameter : Owner.args())
    if (!Parameter.hasByValAttr())
      Parameter.removeAttr(Attribute::Alignment);
  Owner.removeRetAttr(Attribute::Alignment);
  for (Instruction &Each : instructions(Owner)) {
    if (auto *Call = dyn_cast<CallBase>(&Each)) {
      Call->removeRetAttr(Attribute::Alignment);
      for (const unsigned Index : seq(Call->arg_size()))
        if (!Call->isByValArgument(Index))
          Call->removeParamAttr(Index, Attribute::Alignment);
    } else if (isa<LoadInst, StoreInst>(Each) && !Each.isAtomic()) {
      setLoadStoreAlignment(&Each, Align());
      Each.setMetadata(LLVMContext::MD_align, nullptr);
    }
  }
}

/// Marks a function that only the kernels in `FallbackRequest::Hasty` reach.
constexpr StringLiteral HastyMark = "unwarp-hasty";

void markHastyFunctions(DeviceModule &Device) {
  SetVector<const Function *> Tuned;
  for (const Function &Each : *Device.IR)
    if (!Each.hasLocalLinkage() || Each.hasAddressTaken())
      Tuned.insert(&Each);
  for (const unsigned Number : Device.Request.Hasty.set_bits())
    Tuned.remove(Device.IR->getFunction(symbolOf(Part::Thread, Number)));
  for (size_t Next = 0; Next < Tuned.size(); ++Next)
    for (const Instruction &Each : instructions(*Tuned[Next]))
      if (const auto *Call = dyn_cast<CallBase>(&Each); Call && Call->getCalledFunction())
        Tuned.insert(Call->getCalledFunction());
  for (Function &Each : *Device.IR) {
    if (Tuned.contains(&Each))
      continue;
    Each.addFnAttr(HastyMark);
    // Kernels share one copy of a long function, such as `pow`.
    Each.removeFnAttr(Attribute::AlwaysInline);
    hideFloatConstants(Each);
  }
}

/// Beside inlining, a hasty function gets only the passes that leave less for the back end to do.
bool isWorthRunning(StringRef Pass, const Any &Unit) {
  const Function *Owner = nullptr;
  if (const auto *Whole = any_cast<const Function *>(&Unit))
    Owner = *Whole;
  else if (const auto *Inner = any_cast<const Loop *>(&Unit))
    Owner = (*Inner)->getHeader()->getParent();
  return !Owner || !Owner->hasFnAttribute(HastyMark) ||
         is_contained({SROAPass::name(), EarlyCSEPass::name(), SimplifyCFGPass::name()}, Pass);
}

std::string compileObject(DeviceModule &Device, clang::CodeGenOptions Backend) {
  const FallbackOptions &Options = Device.Options;
  markHastyFunctions(Device);
  if (Options.Debug == DebugInfo::None)
    StripDebugInfo(*Device.IR);
  const std::string Features = Options.Features.empty() ? "" : "+" + join(Options.Features, ",+");
  for (Function &Each : *Device.IR) {
    distrustAlignments(Each);
    Each.addFnAttr("target-features", Features);
    Each.addFnAttr("tune-cpu", Options.Tuning);
    Each.removeFnAttr("target-cpu");
    if (Options.Debugger)
      Each.addFnAttr("frame-pointer", "all");
  }
  const bool IsAllHasty = Device.Request.Hasty.all() && !Options.Relocatable &&
                          Device.Request.Device.Declared.Tasks.empty();
  Backend.OptimizationLevel = std::min(Options.Optimization, IsAllHasty ? 1U : 3U);
  Backend.PassBuilderCallbacks.emplace_back([](PassBuilder &Builder) {
    Builder.getPassInstrumentationCallbacks()->registerShouldRunOptionalPassCallback(
        isWorthRunning);
  });
  Backend.VectorizeLoop = Backend.VectorizeSLP = Backend.OptimizationLevel > 1;
  Backend.UnrollLoops = Backend.OptimizationLevel > 1;

  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
  clang::CompilerInstance &Compiler = Device.File.compiler();
  SmallString<0> Bytes;
  clang::emitBackendOutput(Compiler, Backend, Compiler.getTarget().getDataLayoutString(),
                           Device.IR.get(), clang::Backend_EmitObj,
                           Compiler.getVirtualFileSystemPtr(),
                           std::make_unique<raw_svector_ostream>(Bytes));
  return Bytes.str().str();
}

Fallback generate(const FallbackRequest &Request, const FallbackOptions &Options,
                  Diagnostics &Report) {
  const auto &[File, Declared] = Request.Device;
  foldUndefinedConstants(Declared);
  dropSharedInitializers(Declared);

  const bool NeedsLines = Options.Check || Options.MakeText;
  clang::CodeGenOptions Settings = generatorOptions(
      Request, std::max(Options.Debug, NeedsLines ? DebugInfo::Lines : DebugInfo::None));
  // Clang would cut what a file's name has in common with this folder out of it.
  if (NeedsLines)
    Settings.DebugCompilationDir.insert(0, "/.");
  // The pass for arithmetic looks for these conversions, and does not see the hooks.
  const clang::CodeGenOptions HookSettings = generatorOptions(Request, DebugInfo::None);
  Settings.StrictFloatCastOverflow = false;
  LLVMContext Context;
  Generator Source(File, Settings, Context,
                   [&](const clang::Decl &Defined) { return isOwnDefinition(Defined, Request); });
  for (const clang::FunctionDecl *Entry : entriesOf(Declared))
    Source.require(*Entry);
  for (const clang::VarDecl *Variable : Request.Exposed)
    Source.require(*Variable);
  if (Options.Debugger)
    describeIndices(Source, File);
  std::unique_ptr<Module> Generated = Source.finish();
  if (!Generated)
    return {};

  DeviceModule Device(Request, Options, std::move(Generated), Source, HookSettings);
  Fallback Result;
  shareGridConstants(Device);
  relax(Device);
  Result.Launched = addEntries(Device, Source);
  localizeSymbols(Device, Source);
  applyFloatRules(Device);
  if (Options.Check)
    checkCalls(Device);
  addSchedulingPoints(Device);
  useGpuArithmetic(Device);
  useDeviceLibrary(Device);
  if (Options.Check)
    checkAccesses(Device);
  placeSharedVariables(Device);
  importFromHost(Device, Result, Report);
  if (Report.failed() || !Device.linkHooks())
    return {};
  Device.removeUnused();
  assert(!verifyModule(*Device.IR, &errs()) && "a pass broke the fallback");

  if (Device.IR->empty() && Device.IR->global_empty())
    return Result;
  if (Options.MakeText)
    Result.Text = printAsCxx(Device, Report);
  if (Options.MakeObject)
    Result.Object = compileObject(Device, Settings);
  return Result;
}

} // namespace

Fallback makeFallback(const FallbackRequest &Request, const FallbackOptions &Options,
                      Diagnostics &Report) {
  Fallback Result = generate(Request, Options, Report);
  reportComplaints(Request.Device.File, Report);
  return Result;
}

} // namespace unwarp
