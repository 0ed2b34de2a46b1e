// What the fallback defines for itself, and what it shares with the host's unit.
#include "Fallback/Passes.h"
#include "Frontend/Sema/ExecutionSpaces.h"
#include "Frontend/Sema/Kernels.h"
#include "Frontend/Sema/Names.h"
#include "Support/Symbols.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/AST/Mangle.h"

using namespace llvm;

namespace unwarp {
namespace {

/// Sets a relocatable function apart from the host's function of the same name.
constexpr StringLiteral DeviceSuffix = ".device";

bool isLeftAsZeros(const clang::VarDecl &Variable) {
  const auto *Construction = dyn_cast_or_null<clang::CXXConstructExpr>(Variable.getInit());
  return !Variable.hasInit() || (Construction && Construction->getConstructor()->isTrivial() &&
                                 Construction->getNumArgs() == 0);
}

bool hasConstantValue(const clang::VarDecl &Variable) {
  return isLeftAsZeros(Variable) || Variable.hasConstantInitialization() ||
         Variable.evaluateValue();
}

bool isOwnVariable(const clang::VarDecl &Variable, const FallbackRequest &Request) {
  // The device's definition gives the host's object its first value.
  if (Request.OnHost.contains(Variable.getCanonicalDecl()))
    return !isLeftAsZeros(Variable) && hasConstantValue(Variable);
  if (!Request.HasHost || memorySpaceOf(Variable) != MemorySpace::None)
    return true;
  const clang::QualType Type = Variable.getType();
  return (Type.isConstant(Variable.getASTContext()) || Type->isReferenceType()) &&
         hasConstantValue(Variable);
}

/// Under emulation a host function must be the host's own, for the sake of its static variables.
bool isImportedFunction(const clang::FunctionDecl &Function, const ParsedFile &File) {
  return File.environment().Emulation && !isa<clang::CXXMethodDecl>(Function) &&
         File.isUserText(Function.getLocation()) && Function.hasBody() &&
         executionSpaceOf(Function, File) == ExecutionSpace::Host && Speller().address(Function);
}

bool isImportedVariable(const clang::VarDecl &Variable, const FallbackRequest &Request) {
  if (Request.OnHost.contains(Variable.getCanonicalDecl()))
    return true;
  const clang::VarDecl *Definition = Variable.getDefinition();
  return Definition && Definition->isFileVarDecl() && !isOwnVariable(*Definition, Request);
}

/// Whether only another file's device code can define it.
bool isDeviceSymbol(const clang::FunctionDecl &Function, const DeviceModule &Device) {
  const ExecutionSpace Space = executionSpaceOf(Function, Device.File);
  return !Device.File.isInRuntime(Function.getLocation()) &&
         !Function.hasAttr<clang::AsmLabelAttr>() &&
         Device.File.isUserText(Function.getFirstDecl()->getLocation()) &&
         (Space == ExecutionSpace::Device ||
          (Space == ExecutionSpace::HostDevice && Device.Options.Relocatable));
}

/// The virtual tables that belong with a function of the device's.
DenseSet<GlobalValue *> deviceTables(DeviceModule &Device) {
  clang::ASTContext &Context = Device.File.context();
  const std::unique_ptr<clang::MangleContext> Mangler(Context.createMangleContext());
  DenseSet<GlobalValue *> Tables;
  for (const Function &Each : *Device.IR) {
    const auto *Method = Device.declOf<clang::CXXMethodDecl>(Each);
    const clang::CXXMethodDecl *Key = Method && Method->getParent()->isDynamicClass()
                                          ? Context.getCurrentKeyFunction(Method->getParent())
                                          : nullptr;
    if (!Key || !isDeviceSymbol(*Key, Device))
      continue;
    std::string Name;
    raw_string_ostream Stream(Name);
    Mangler->mangleCXXVTable(Method->getParent(), Stream);
    Tables.insert(Device.IR->getNamedValue(Name));
  }
  return Tables;
}

void localizeFunction(Function &Each, DeviceModule &Device) {
  const clang::FunctionDecl *Declared = Device.declOf(Each);
  const bool IsShared =
      Declared && isDeviceSymbol(*Declared, Device) &&
      (Each.isDeclaration() || (Device.Options.Relocatable && !Each.isDiscardableIfUnused()));
  // A program's own `strlen` must not be taken for the library's.
  if (IsShared || (!Each.isDeclaration() && Declared && Declared->getBuiltinID(true)))
    Each.setName(Each.getName() + DeviceSuffix);
  if (!IsShared && !Each.isDeclaration() && Declared)
    Each.setLinkage(GlobalValue::InternalLinkage);
}

void localizeVariable(GlobalVariable &Each, DeviceModule &Device) {
  const auto *Declared = Device.declOf<clang::VarDecl>(Each);
  const bool HasSpace = Declared && memorySpaceOf(*Declared) != MemorySpace::None;
  if (Each.hasAvailableExternallyLinkage() && !Declared)
    Each.setInitializer(nullptr), Each.setLinkage(GlobalValue::ExternalLinkage);
  // As with nvcc, a file that is not relocatable has its own copy of an `extern` variable.
  if (Each.isDeclaration() && HasSpace && !Device.Request.HasHost && !Device.Options.Relocatable &&
      memorySpaceOf(*Declared) != MemorySpace::Shared)
    Each.setInitializer(Constant::getNullValue(Each.getValueType()));
  if (Each.isDeclaration() || Each.hasAppendingLinkage() || Each.hasLocalLinkage())
    return;
  if (!Device.Options.Relocatable || (Each.isConstant() && !HasSpace) ||
      (Declared && Device.Request.OnHost.contains(Declared->getCanonicalDecl())))
    Each.setLinkage(GlobalValue::InternalLinkage);
  else if (!Declared || !Declared->isFileVarDecl())
    Each.setName(Each.getName() + DeviceSuffix);
}

class Importer {
public:
  Importer(DeviceModule &Device, Fallback &Result, Diagnostics &Report)
      : Device(Device), Request(Device.Request), Result(Result), Report(Report),
        Initializer(Device.addEntry(InitializerSymbol)), Builder(&Initializer.getEntryBlock()) {}

  void run() {
    for (GlobalValue &Global : Device.IR->global_values())
      if (Request.HasHost && isImported(Global))
        Imported.insert(&Global);
    for (GlobalVariable *Variable : to_vector(make_pointer_range(Device.IR->globals())))
      initialize(*Variable);
    runConstructors();
    Result.Initializes = !Initializer.getEntryBlock().empty();
    Builder.CreateRetVoid();

    for (GlobalValue *Global : Imported) {
      const auto &Declared = *Device.declOf<clang::ValueDecl>(*Global);
      Result.Imports.push_back(&Declared);
      GlobalVariable *Pointer =
          Device.IR->getOrInsertGlobal(addressSymbol(Declared), Builder.getPtrTy());
      Pointer->setConstant(true);
      Pointer->setVisibility(GlobalValue::HiddenVisibility);
      replaceByAddress(*Global,
                       [&](IRBuilderBase &At) { return At.CreateLoad(At.getPtrTy(), Pointer); });
    }
    if (!Result.Initializes)
      Initializer.eraseFromParent();
  }

private:
  bool isImported(const GlobalValue &Global) {
    if (const auto *Function = Device.declOf<clang::FunctionDecl>(Global))
      return isImportedFunction(*Function, Device.File);
    const auto *Variable = Device.declOf<clang::VarDecl>(Global);
    if (!Variable || !isImportedVariable(*Variable, Request))
      return false;
    if (!Global.isThreadLocal() && Speller().address(*Variable))
      return true;
    if (!Variable->isExternallyVisible())
      Report.error(Device.File.position(Variable->getLocation()),
                   "device code cannot reach the host variable '" + Variable->getName() + "'");
    return false;
  }

  void initialize(GlobalVariable &Variable) {
    if (!Variable.hasInitializer() || Variable.hasAppendingLinkage())
      return;
    const bool IsHosts = Imported.contains(&Variable);
    // The host's pointers lead to the host's functions.
    if (IsHosts && !Request.ViewsMayDiffer && !Variable.getInitializer()->needsRelocation())
      return;
    const std::vector<LateValue> Late = takeLateValues(Variable, Imported);
    Constant *First = Variable.getInitializer();
    GlobalVariable *Own = &Variable;
    if (IsHosts) {
      Own = new GlobalVariable(*Device.IR, First->getType(), /*isConstant=*/true,
                               GlobalValue::InternalLinkage, First, "first_value");
      Own->setAlignment(Variable.getAlign());
    }
    Own->setConstant(Own->isConstant() && Late.empty());
    storeLateValues(Late, *Own, Builder);
    if (!IsHosts)
      return;
    Constant *From = Own;
    if (First->isNullValue() && Late.empty())
      From = Constant::getNullValue(Builder.getPtrTy());
    Device.callHook(
        Builder, "setVariable",
        {&Variable, From,
         Builder.getInt64(Variable.getDataLayout().getTypeAllocSize(First->getType()))});
  }

  /// They must come before the variables are registered.
  void runConstructors() {
    GlobalVariable *List = Device.IR->getNamedGlobal("llvm.global_ctors");
    if (!List)
      return;
    for (const Value *Entry : List->getInitializer()->operand_values())
      Builder.CreateCall(cast<Function>(cast<Constant>(Entry)->getOperand(1)));
    List->eraseFromParent();
  }

  DeviceModule &Device;
  const FallbackRequest &Request;
  Fallback &Result;
  Diagnostics &Report;
  SetVector<GlobalValue *> Imported;
  Function &Initializer;
  IRBuilder<> Builder;
};

} // namespace

bool isOwnDefinition(const clang::Decl &Defined, const FallbackRequest &Request) {
  const ParsedFile &File = Request.Device.File;
  if (auto *Variable = dyn_cast<clang::VarDecl>(&Defined)) {
    if (!Variable->isThisDeclarationADefinition() || !isOwnVariable(*Variable, Request))
      return false;
    // Nothing destroys a variable on a GPU.
    const_cast<clang::VarDecl *>(Variable)->addAttr(
        clang::NoDestroyAttr::CreateImplicit(File.context()));
    return memorySpaceOf(*Variable) != MemorySpace::None || hasConstantValue(*Variable);
  }
  const auto *Function = dyn_cast<clang::FunctionDecl>(&Defined);
  if (!Function)
    return true;
  if (Function->hasAttr<clang::ConstructorAttr>() || Function->hasAttr<clang::DestructorAttr>())
    return false;
  if (!Request.HasHost)
    return true;
  return !isImportedFunction(*Function, File) &&
         (!File.context().DeclMustBeEmitted(Function) ||
          executionSpaceOf(*Function, File) != ExecutionSpace::Host);
}

void localizeSymbols(DeviceModule &Device, Generator &Source) {
  SmallVector<std::pair<const clang::VarDecl *, GlobalVariable *>> Exposed;
  for (const clang::VarDecl *Variable : Device.Request.Exposed)
    Exposed.emplace_back(Variable,
                         Device.IR->getNamedGlobal(Source.clang().GetMangledName(Variable)));

  const DenseSet<GlobalValue *> Tables = deviceTables(Device);
  for (GlobalObject &Each : Device.IR->global_objects()) {
    Each.setComdat(nullptr);
    if (Each.getName().starts_with(SymbolPrefix))
      continue;
    if (Tables.contains(&Each) && (Each.isDeclaration() || Device.Options.Relocatable))
      Each.setName(Each.getName() + DeviceSuffix);
    else if (auto *Variable = dyn_cast<GlobalVariable>(&Each))
      localizeVariable(*Variable, Device);
    else
      localizeFunction(cast<Function>(Each), Device);
    // Thunks and the like have no declarations.
    if (isa<Function>(Each) && !Device.declOf<clang::Decl>(Each) && !Each.isDeclaration() &&
        (Device.Request.HasHost || Each.isDiscardableIfUnused()))
      Each.setLinkage(GlobalValue::InternalLinkage);
  }

  // The host's variables are wanted too, for their first values.
  SmallVector<Constant *> Kept;
  for (const auto &[Declared, Variable] : Exposed)
    if (Device.Request.HasHost && isImportedVariable(*Declared, Device.Request))
      Kept.push_back(Variable);
    else
      Device.offerAddress(addressSymbol(*Declared), *Variable);
  Constant *List = ConstantArray::get(
      ArrayType::get(PointerType::getUnqual(Device.IR->getContext()), Kept.size()), Kept);
  auto *Holder = new GlobalVariable(*Device.IR, List->getType(), /*isConstant=*/true,
                                    GlobalValue::ExternalLinkage, List);
  Device.removeUnused();
  Holder->eraseFromParent();
}

void importFromHost(DeviceModule &Device, Fallback &Result, Diagnostics &Report) {
  Importer(Device, Result, Report).run();
}

} // namespace unwarp
