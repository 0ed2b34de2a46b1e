#include "Fallback/Passes.h"

#include "clang/AST/ASTContext.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace unwarp {
namespace {

/// The runtime's `SharedVariable`.
GlobalVariable *describeShared(GlobalVariable &Shared, const clang::VarDecl &Declared,
                               DeviceModule &Device) {
  IRBuilder<> Make(Shared.getContext());
  const bool IsUsers = !Device.File.isInRuntime(Declared.getLocation());
  Constant *Fields = ConstantStruct::getAnon(
      {Make.getInt64(Shared.getDataLayout().getTypeAllocSize(Shared.getValueType())),
       Make.getInt64(Declared.getASTContext().getDeclAlign(&Declared).getQuantity()),
       Device.stringConstant(IsUsers ? Declared.getName() : "a collective's storage")});
  return new GlobalVariable(*Device.IR, Fields->getType(), /*isConstant=*/true, Shared.getLinkage(),
                            Fields, Shared.getName() + ".shared");
}

/// A pointer that a debugger follows when it is asked for the variable.
GlobalVariable *pointerForDebugger(GlobalVariable &Shared) {
  SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
  Shared.getDebugInfo(Descriptions);
  if (Descriptions.empty())
    return nullptr;
  LLVMContext &Context = Shared.getContext();
  auto *Pointer =
      new GlobalVariable(*Shared.getParent(), Shared.getType(), /*isConstant=*/false,
                         GlobalValue::InternalLinkage, Constant::getNullValue(Shared.getType()),
                         "shown", nullptr, GlobalValue::LocalDynamicTLSModel);
  Pointer->addDebugInfo(
      DIGlobalVariableExpression::get(Context, Descriptions.front()->getVariable(),
                                      DIExpression::get(Context, dwarf::DW_OP_deref)));
  return Pointer;
}

/// To Clang the addresses are constants, so it copies `float *rows[] = {a, b}` from a table.
void buildTablesInFunctions(Module &IR, const SetVector<GlobalValue *> &Shared) {
  for (GlobalVariable &Table : IR.globals()) {
    const std::vector<LateValue> Late = takeLateValues(Table, Shared);
    if (Late.empty())
      continue;
    replaceByAddress(Table, [&](IRBuilderBase &Builder) -> Value * {
      Value *Own = &Table;
      if (Table.isConstant()) {
        Own = Builder.CreateAlloca(Table.getValueType(), nullptr, "table");
        cast<AllocaInst>(Own)->setAlignment(Table.getPointerAlignment(IR.getDataLayout()));
        Builder.CreateMemCpy(Own, Align(), &Table, Align(),
                             IR.getDataLayout().getTypeAllocSize(Table.getValueType()));
      }
      storeLateValues(Late, *Own, Builder);
      return Own;
    });
  }
}

} // namespace

void dropSharedInitializers(const Inventory &Declared) {
  for (const clang::VarDecl *Variable : Declared.Variables)
    if (memorySpaceOf(*Variable) == MemorySpace::Shared && Variable->hasInit())
      const_cast<clang::VarDecl *>(Variable)->setInit(nullptr);
}

void placeSharedVariables(DeviceModule &Device) {
  SetVector<GlobalValue *> All;
  for (GlobalVariable &Variable : Device.IR->globals())
    if (const auto *Declared = Device.declOf<clang::VarDecl>(Variable);
        Declared && memorySpaceOf(*Declared) == MemorySpace::Shared)
      All.insert(&Variable);
  buildTablesInFunctions(*Device.IR, All);

  for (GlobalValue *Each : All) {
    auto &Shared = *cast<GlobalVariable>(Each);
    GlobalVariable *Described =
        Shared.isDeclaration()
            ? nullptr
            : describeShared(Shared, *Device.declOf<clang::VarDecl>(Shared), Device);
    GlobalVariable *Shown = Device.Options.Debugger ? pointerForDebugger(Shared) : nullptr;
    replaceByAddress(Shared, [&](IRBuilderBase &Builder) {
      Value *Address = Described ? Device.callHook(Builder, "staticShared", Described)
                                 : Device.callHook(Builder, "dynamicShared", {});
      if (Shown)
        Builder.CreateStore(Address, Builder.CreateThreadLocalAddress(Shown), /*isVolatile=*/true);
      return Address;
    });
    if (Described)
      Shared.setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace unwarp
