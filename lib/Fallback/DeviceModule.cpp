#include "Fallback/DeviceModule.h"

#include "Frontend/Sema/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

namespace unwarp {
namespace {

/// Keeps a hook apart from the module's own copy of the function, which the passes have changed.
constexpr StringLiteral HookSuffix = ".hook";

bool leadsTo(const Constant &Value, const SetVector<GlobalValue *> &Globals) {
  if (auto *Global = dyn_cast<GlobalValue>(&Value))
    return Globals.contains(const_cast<GlobalValue *>(Global));
  return any_of(Value.operand_values(), [&](const llvm::Value *Part) {
    return isa<Constant>(Part) && leadsTo(*cast<Constant>(Part), Globals);
  });
}

Constant *withoutLateValues(Constant &Whole, uint64_t Offset, const DataLayout &Layout,
                            const SetVector<GlobalValue *> &Late, std::vector<LateValue> &Taken) {
  if (!leadsTo(Whole, Late))
    return &Whole;
  if (!isa<ConstantStruct, ConstantArray>(Whole)) {
    Taken.push_back({Offset, &Whole});
    return Constant::getNullValue(Whole.getType());
  }
  auto *Record = dyn_cast<StructType>(Whole.getType());
  SmallVector<Constant *> Parts;
  for (const auto [Index, Part] : enumerate(Whole.operand_values())) {
    const uint64_t Within = Record ? Layout.getStructLayout(Record)->getElementOffset(Index)
                                   : Layout.getTypeAllocSize(Part->getType()) * Index;
    Parts.push_back(withoutLateValues(*cast<Constant>(Part), Offset + Within, Layout, Late, Taken));
  }
  return Record ? ConstantStruct::get(Record, Parts)
                : ConstantArray::get(cast<ArrayType>(Whole.getType()), Parts);
}

} // namespace

DeviceModule::DeviceModule(const FallbackRequest &Request, const FallbackOptions &Options,
                           std::unique_ptr<Module> Generated, Generator &Source,
                           const clang::CodeGenOptions &HookOptions)
    : Request(Request), Options(Options), File(Request.Device.File), IR(std::move(Generated)),
      Hooks(File, HookOptions, IR->getContext(), [&](const clang::Decl &Defined) {
        return !isa<clang::CXXRecordDecl>(Defined) && !File.isUserText(Defined.getLocation()) &&
               !File.context().DeclMustBeEmitted(&Defined);
      }) {
  for (const GlobalValue &Global : IR->global_values())
    if (const clang::Decl *Declared = Source.clang().GetDeclForMangledName(Global.getName()))
      Declarations[&Global] = Declared;
}

StringRef DeviceModule::nameIn(StringRef Namespace, const Function &Function) const {
  const clang::FunctionDecl *Declared = declOf(Function);
  const auto *Scope =
      Declared ? dyn_cast<clang::NamespaceDecl>(Declared->getDeclContext()) : nullptr;
  return Scope && Scope->getName() == Namespace && Declared->getIdentifier() &&
                 File.isInRuntime(Declared->getLocation())
             ? Declared->getName()
             : "";
}

bool DeviceModule::isUsers(const Function &Function) const {
  const clang::FunctionDecl *Declared = declOf(Function);
  return Declared && Declared->getBody(Declared) && File.isUserText(Declared->getLocation()) &&
         !Declared->isImplicit() && !Declared->isDefaulted() &&
         !File.environment().isBundledHeader(File.position(Declared->getLocation()).File);
}

bool DeviceModule::isPlainCxx(const Function &Function) const {
  const clang::FunctionDecl *Declared = declOf(Function);
  if (!Declared || !File.isInRuntime(Declared->getLocation()))
    return false;
  const auto IsIn = [&](StringRef Namespace) { return isInNamespace(*Declared, Namespace); };
  return any_of(ArrayRef<StringRef>{"math", "rounding", "gpu"}, IsIn) ||
         any_of(ArrayRef<StringRef>{"unwarp.vector", "unwarp.pure", "unwarp.opaque"},
                [&](StringRef Mark) { return hasAnnotation(*Declared, Mark); });
}

Function *DeviceModule::findHook(ArrayRef<StringRef> Namespaces, StringRef Name,
                                 const FunctionType *Type) {
  clang::ASTContext &Context = File.context();
  const clang::DeclContext *Scope = Context.getTranslationUnitDecl();
  SmallVector<StringRef> Path{"unwarp"};
  append_range(Path, Namespaces);
  for (const StringRef Inner : Path)
    if (!(Scope = Scope->lookup(&Context.Idents.get(Inner)).find_first<clang::NamespaceDecl>()))
      return nullptr;
  for (const clang::NamedDecl *Found : Scope->lookup(&Context.Idents.get(Name))) {
    const auto *Declared = dyn_cast<clang::FunctionDecl>(Found->getUnderlyingDecl());
    const auto *Hook = Declared ? &cast<Function>(Hooks.require(*Declared)) : nullptr;
    if (Hook && (!Type || Hook->getFunctionType() == Type))
      return cast<Function>(
          IR->getOrInsertFunction(
                (Hook->getName() + (Declared->hasBody() ? HookSuffix.data() : "")).str(),
                Hook->getFunctionType(), Hook->getAttributes())
              .getCallee());
  }
  return nullptr;
}

CallInst *DeviceModule::callHook(IRBuilderBase &Builder, const Twine &Name,
                                 ArrayRef<Value *> Arguments) {
  Function *Hook = findHook({"fallback"}, Name.str());
  assert(Hook && "<unwarp/fallback.h> lacks a hook");
  SmallVector<Value *> Converted;
  for (const auto [Argument, Type] : zip_equal(Arguments, Hook->getFunctionType()->params()))
    Converted.push_back(Type->isIntegerTy() ? Builder.CreateZExtOrTrunc(Argument, Type) : Argument);
  return Builder.CreateCall(Hook, Converted);
}

bool DeviceModule::linkHooks() {
  std::unique_ptr<Module> Definitions = Hooks.finish();
  if (!Definitions)
    return false;
  SmallVector<std::string> Added;
  for (GlobalObject &Defined : Definitions->global_objects()) {
    if (Defined.isDeclaration() || Defined.hasAppendingLinkage())
      continue;
    Defined.setName(Defined.getName() + HookSuffix);
    Defined.setComdat(nullptr);
    Added.push_back(Defined.getName().str());
  }
  if (GlobalVariable *Annotations = Definitions->getNamedGlobal("llvm.global.annotations"))
    Annotations->eraseFromParent();
  Definitions->getModuleFlagsMetadata()->eraseFromParent();
  if (Linker::linkModules(*IR, std::move(Definitions), Linker::LinkOnlyNeeded))
    return false;
  for (const std::string &Name : Added)
    if (GlobalValue *Linked = IR->getNamedValue(Name))
      Linked->setLinkage(GlobalValue::InternalLinkage);
  return true;
}

Function &DeviceModule::addEntry(const Twine &Symbol) {
  LLVMContext &Context = IR->getContext();
  Function &Entry = *Function::Create(
      FunctionType::get(llvm::Type::getVoidTy(Context), PointerType::getUnqual(Context), false),
      GlobalValue::ExternalLinkage, Symbol, *IR);
  Entry.setVisibility(GlobalValue::HiddenVisibility);
  Entry.setUWTableKind(UWTableKind::Async);
  BasicBlock::Create(Context, "", &Entry);
  return Entry;
}

void DeviceModule::offerAddress(const Twine &Symbol, Constant &Target) {
  auto *Pointer = new GlobalVariable(*IR, Target.getType(), /*isConstant=*/true,
                                     GlobalValue::ExternalLinkage, &Target, Symbol);
  Pointer->setVisibility(GlobalValue::HiddenVisibility);
}

Constant *DeviceModule::stringConstant(StringRef Text) {
  Constant *&Known = Strings[Text];
  if (!Known)
    Known = IRBuilder<>(IR->getContext()).CreateGlobalString(Text, "text", 0, IR.get());
  return Known;
}

void DeviceModule::removeUnused() {
  Strings.clear();
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(*IR, Unused);
}

DenseSet<const Function *> callersOf(Module &IR, function_ref<bool(const Function &)> Holds) {
  SetVector<const Function *> Found;
  Found.insert_range(make_pointer_range(make_filter_range(IR, Holds)));
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (const User *Use : Found[Next]->users())
      if (const auto *Call = dyn_cast<CallBase>(Use);
          Call && Call->getCalledOperand() == Found[Next])
        Found.insert(Call->getFunction());
  return {Found.begin(), Found.end()};
}

BasicBlock::iterator startOf(Function &Function) {
  return Function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

void surroundCall(CallInst &Call, StringRef Enter, ArrayRef<Value *> Arguments, StringRef Leave,
                  DeviceModule &Device) {
  constexpr unsigned FrameWords = 8;
  BasicBlock &Entry = Call.getFunction()->getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.begin());
  SmallVector<Value *> All{
      Builder.CreateAlloca(ArrayType::get(Builder.getInt64Ty(), FrameWords), nullptr, "frame")};
  append_range(All, Arguments);
  Builder.SetInsertPoint(&Call);
  Device.callHook(Builder, Enter, All);
  Builder.SetInsertPoint(Call.getParent(), std::next(Call.getIterator()));
  Builder.SetCurrentDebugLocation(Call.getDebugLoc());
  Device.callHook(Builder, Leave, All.front());
}

std::vector<LateValue> takeLateValues(GlobalVariable &Variable,
                                      const SetVector<GlobalValue *> &Late) {
  std::vector<LateValue> Taken;
  if (Variable.hasInitializer())
    Variable.setInitializer(
        withoutLateValues(*Variable.getInitializer(), 0, Variable.getDataLayout(), Late, Taken));
  return Taken;
}

void storeLateValues(ArrayRef<LateValue> Values, Value &Object, IRBuilderBase &Builder) {
  for (const auto [Offset, Part] : Values)
    Builder.CreateAlignedStore(Part, Builder.CreatePtrAdd(&Object, Builder.getInt64(Offset)),
                               Align());
}

void replaceByAddress(GlobalValue &Global, function_ref<Value *(IRBuilderBase &)> Compute) {
  Global.removeDeadConstantUsers();
  convertUsersOfConstantsToInstructions(&Global);
  MapVector<Function *, SmallVector<Use *>> Uses;
  for (Use &Each : Global.uses())
    if (auto *Using = dyn_cast<Instruction>(Each.getUser()))
      Uses[Using->getFunction()].push_back(&Each);
  for (const auto &[Owner, Within] : Uses) {
    IRBuilder<> Builder(&Owner->getEntryBlock(), startOf(*Owner));
    Builder.SetCurrentDebugLocation({});
    Value *Address = Compute(Builder);
    for (Use *Each : Within)
      Each->set(Address);
  }
}

} // namespace unwarp
