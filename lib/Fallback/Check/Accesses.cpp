// Tells <unwarp/check.h> of device code's accesses, and of its calls through pointers.
#include "Fallback/Check/Sites.h"
#include "Support/Symbols.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace unwarp {
namespace checks {
namespace {

/// The largest access that the runtime can redirect, and the largest whose value it is shown.
constexpr uint64_t MaxAccess = 4096, MaxValue = 64;

/// The functions that may run, other than as parts of those that are unchecked.
SmallVector<Function *> checkedFunctions(const DeviceModule &Device) {
  SetVector<Function *> Reached;
  for (Function &Each : *Device.IR)
    if (!Each.hasLocalLinkage() || Each.hasAddressTaken() ||
        (Device.isUsers(Each) && !Each.use_empty()))
      Reached.insert(&Each);
  SmallVector<Function *> Checked;
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    Function &Owner = *Reached[Next];
    if (authorOf(Owner, Device) != Author::Unchecked)
      Checked.push_back(&Owner);
    else if (Device.declOf(Owner))
      continue;
    for (Instruction &Each : instructions(Owner))
      if (auto *Call = dyn_cast<CallBase>(&Each); Call && Call->getCalledFunction())
        Reached.insert(Call->getCalledFunction());
  }
  return Checked;
}

/// Whether it points to a copy that the caller has made for this thread.
bool isOwnCopy(const Argument &Parameter) {
  const Function &Owner = *Parameter.getParent();
  const auto *Entry = Owner.hasOneUse() ? dyn_cast<CallInst>(Owner.user_back()) : nullptr;
  return Parameter.hasByValAttr() ||
         (Entry && Entry->getFunction()->getName().starts_with(SymbolPrefix) &&
          isa<AllocaInst>(Entry->getArgOperand(Parameter.getArgNo())));
}

/// Whether a struct has a member of this type at the offset. Those of a union are not all known.
bool hasMemberAt(llvm::Type &Whole, uint64_t Offset, const llvm::Type &Member,
                 const DataLayout &Layout) {
  auto *Struct = dyn_cast<StructType>(&Whole);
  if (!Struct || Offset >= Layout.getTypeStoreSize(Struct))
    return Offset == 0 && &Whole == &Member;
  const StructLayout &Fields = *Layout.getStructLayout(Struct);
  const unsigned Field = Fields.getElementContainingOffset(Offset);
  return !(Struct->hasName() && Struct->getName().starts_with("union.")) &&
         hasMemberAt(*Struct->getElementType(Field), Offset - Fields.getElementOffset(Field),
                     Member, Layout);
}

/// The `[i]` of `object.array[i]`, if `i` varies. Sums of pointers do not count, since programs
/// walk through a whole struct from its first member.
GEPOperator *memberSubscriptIn(Value &Address, const Value &Object, llvm::Type &Type) {
  const auto IsSelection = [](const GEPOperator *Step) {
    const auto *First =
        Step && Step->hasIndices() ? dyn_cast<ConstantInt>(Step->getOperand(1)) : nullptr;
    return First && First->isZero();
  };
  GEPOperator *Found = nullptr;
  for (auto *Step = dyn_cast<GEPOperator>(&Address); IsSelection(Step);
       Step = dyn_cast<GEPOperator>(Step->getPointerOperand()))
    if (isa<Instruction>(Step) && !Step->hasAllConstantIndices())
      Found = Step;
  if (!Found)
    return nullptr;
  const DataLayout &Layout = cast<Instruction>(Found)->getDataLayout();
  APInt Offset(Layout.getPointerSizeInBits(), 0);
  return Found->getPointerOperand()->stripAndAccumulateConstantOffsets(Layout, Offset, true) ==
                     &Object &&
                 hasMemberAt(Type, Offset.getZExtValue(), *Found->getSourceElementType(), Layout)
             ? Found
             : nullptr;
}

/// What the markers of a module's functions collect.
struct Places {
  /// The places of a kernel take shortcuts in a row, so that they do not displace one another.
  uint64_t NextSlot;
  std::vector<QuickCheck> Quick{};
};

class AccessMarker {
public:
  AccessMarker(Function &Owner, const Sites &Lines, Places &Marked)
      : Owner(Owner), Lines(Lines), Marked(Marked), Device(Lines.Device),
        Always(Device.File.environment().Emulation ? MayUseHost : 0U) {}

  void mark() {
    const SetVector<GlobalVariable *> Statics = unregisteredStatics();
    // A struct's copy must be checked as one access, before it is split into its fields.
    for (Instruction *Each : located()) {
      if (auto *Bytes = dyn_cast<MemIntrinsic>(Each))
        checkBytes(*Bytes);
      else if (Use *Address = addressIn(*Each))
        checkIndex(*Address, *Each);
    }
    if (!keepsUsersCode(Device))
      splitVariables(Owner);
    const DenseSet<const Instruction *> Peeking = peekingLoads();
    for (Instruction *Each : located())
      check(*Each, Peeking.contains(Each));
    IRBuilder<> Builder(&Owner.getEntryBlock(), startOf(Owner));
    for (GlobalVariable *Static : Statics)
      Device.callHook(Builder, "noteStatic",
                      {Static, Builder.getInt64(sizeOf(Static->getValueType()))});
  }

private:
  uint64_t sizeOf(llvm::Type *Type) const { return Owner.getDataLayout().getTypeStoreSize(Type); }

  SmallVector<Instruction *> located() const {
    return to_vector(
        make_filter_range(make_pointer_range(instructions(Owner)),
                          [](const Instruction *Each) { return Each->getDebugLoc(); }));
  }

  const clang::FunctionDecl *atomicPrimitiveOf(const Instruction &Each) const {
    const auto *Call = dyn_cast<CallInst>(&Each);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && is_contained({"atomic", "compareAndSwap"}, Device.nameIn("primitive", *Callee))
               ? Device.declOf(*Callee)
               : nullptr;
  }

  /// Like "Add". Empty for a compare-and-swap.
  static StringRef operationOf(const clang::FunctionDecl &Primitive) {
    const clang::TemplateArgument &First = Primitive.getTemplateSpecializationArgs()->get(0);
    if (First.getKind() == clang::TemplateArgument::Integral)
      for (const auto *Operation : First.getIntegralType()->getAsEnumDecl()->enumerators())
        if (Operation->getInitVal() == First.getAsIntegral())
          return Operation->getName();
    return "";
  }

  Use *addressIn(Instruction &Each) const {
    if (isa<StoreInst>(Each))
      return &Each.getOperandUse(1);
    return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(Each) || atomicPrimitiveOf(Each)
               ? &Each.getOperandUse(0)
               : nullptr;
  }

  /// The array that an address lies in, also if an index into it has been checked.
  Value *objectAt(Value *Address) const {
    Value *Object = getUnderlyingObject(Address, /*MaxLookup=*/0);
    return IndexChecks.contains(Object) ? objectAt(cast<CallInst>(Object)->getArgOperand(1))
                                        : Object;
  }

  /// As in `if (x > *best) atomicMax(best, x)`, where a stale value costs only an atomic.
  DenseSet<const Instruction *> peekingLoads() const {
    DenseSet<const Instruction *> Found;
    std::optional<DominatorTree> Dominators;
    for (Instruction &Update : instructions(Owner)) {
      const clang::FunctionDecl *Primitive = atomicPrimitiveOf(Update);
      if (!Primitive || !is_contained({"Min", "Max", "And", "Or"}, operationOf(*Primitive)))
        continue;
      if (!Dominators)
        Dominators.emplace(Owner);
      // Unless variables have become values, each use loads the pointer again.
      const auto Source = [&](Value *Address) {
        Value *Object = objectAt(Address);
        return isa<LoadInst>(Object) ? objectAt(cast<LoadInst>(Object)->getPointerOperand())
                                     : Object;
      };
      for (Instruction &Each : instructions(Owner))
        if (isa<LoadInst>(Each) && Each.getType() == Update.getType() &&
            Source(Each.getOperand(0)) == Source(Update.getOperand(0)) &&
            Dominators->dominates(&Each, &Update))
          Found.insert(&Each);
    }
    return Found;
  }

  /// The variables that the function names, and that the runtime would take for the host's.
  SetVector<GlobalVariable *> unregisteredStatics() const {
    SetVector<GlobalVariable *> Found;
    for (Instruction &Each : instructions(Owner))
      for (Value *Operand : Each.operand_values()) {
        auto *Global = isa<Constant>(Operand)
                           ? dyn_cast<GlobalVariable>(getUnderlyingObject(Operand))
                           : nullptr;
        if (!Global || Global->isConstant() || Global->isThreadLocal() ||
            !Global->getValueType()->isSized())
          continue;
        const auto *Declared = Device.declOf<clang::VarDecl>(*Global);
        const MemorySpace Space = Declared ? memorySpaceOf(*Declared) : MemorySpace::None;
        if (Space == MemorySpace::None ||
            (Space != MemorySpace::Shared && !Declared->isFileVarDecl()))
          Found.insert(Global);
      }
    return Found;
  }

  /// Only the first index of an array is checked, since programs run across rows on purpose.
  void checkIndex(Use &Address, Instruction &Access) {
    Value &Object = *getUnderlyingObject(Address, /*MaxLookup=*/0);
    auto *Local = dyn_cast<AllocaInst>(&Object);
    auto *Global = dyn_cast<GlobalVariable>(&Object);
    const auto *Declared = Global ? Device.declOf<clang::VarDecl>(*Global) : nullptr;
    llvm::Type *Type = Local      ? Local->getAllocatedType()
                       : Declared ? Global->getValueType()
                                  : nullptr;
    if (!Type)
      return;
    Value *Array = &Object;
    std::string Name =
        ("'" + (Declared ? Declared->getName() : Local->getName().split('.').first) + "'").str();
    if (Type->isStructTy()) {
      GEPOperator *Subscript = memberSubscriptIn(*Address, Object, *Type);
      if (!Subscript)
        return;
      Array = Subscript->getPointerOperand();
      Type = Subscript->getSourceElementType();
      Name.insert(0, "an array in ");
    }
    if (!Type->isArrayTy() || Type->getArrayNumElements() == 0)
      return;
    const DataLayout &Layout = Owner.getDataLayout();
    const uint64_t Stride = Layout.getTypeAllocSize(Type->getArrayElementType());
    APInt Offset(Layout.getPointerSizeInBits(), 0);
    if (Stride == 0 ||
        (Address->stripAndAccumulateConstantOffsets(Layout, Offset, true) == &Object &&
         Offset.ult(sizeOf(Type))))
      return;
    Address.set(Lines.callBefore(Access, "checkIndex",
                                 {Address, Array, Lines.number(Type->getArrayNumElements()),
                                  Lines.number(Stride), Device.stringConstant(Name)}));
    IndexChecks.insert(Address);
  }

  /// False for a thread's own variables and for constants, which no other thread can change.
  bool needsCheck(Value *Address) const {
    Value &Object = *objectAt(Address);
    if (Checks.contains(&Object))
      return false;
    // The runtime keeps this one of a thread's registers.
    if (const auto *Call = dyn_cast<CallInst>(&Object); Call && Call->getCalledFunction())
      return Device.nameIn("primitive", *Call->getCalledFunction()) != "carryFlag" &&
             Call->getIntrinsicID() != Intrinsic::threadlocal_address;
    if (const auto *Parameter = dyn_cast<Argument>(&Object))
      return !isOwnCopy(*Parameter);
    auto *Global = dyn_cast<GlobalVariable>(&Object);
    return Global ? !Global->isConstant() && !Global->isThreadLocal() : !isa<AllocaInst>(Object);
  }

  /// Where a value waits while its store is checked.
  Value *valueSlot() {
    if (!Slot) {
      IRBuilder<> Builder(&Owner.getEntryBlock(), Owner.getEntryBlock().begin());
      Slot = Builder.CreateAlloca(ArrayType::get(Builder.getInt8Ty(), MaxValue), nullptr, "stored");
    }
    return Slot;
  }

  void checkAccess(Use &Address, uint64_t Size, Align Alignment, unsigned How,
                   Value *Stored = nullptr) {
    auto &Access = *cast<Instruction>(Address.getUser());
    if (!needsCheck(Address) || Size == 0 || Size > MaxAccess)
      return;
    IRBuilder<> Builder(&Access);
    const Site At = Lines.of(Access);
    How |= Always | (Access.isVolatile() ? Volatile : 0U) | (At.IsCollective ? InCollective : 0U);
    How |= mayNameShared(*objectAt(Address), Device) ? NamesShared : 0U;
    // A type may claim more, but no access of a GPU needs it.
    Alignment = std::min(Alignment, Align(16));
    Constant *Fields = ConstantStruct::getAnon(
        {At.File, At.Line, Builder.getInt32(Size), Builder.getInt32(Alignment.value()),
         Builder.getInt32(How), Builder.getInt32(Marked.NextSlot++ % ShortcutCount)});
    SmallVector<Value *> Arguments{
        Address, new GlobalVariable(*Device.IR, Fields->getType(), /*isConstant=*/true,
                                    GlobalValue::InternalLinkage, Fields, "place")};
    const unsigned Manner = How & (Reads | Writes | Volatile | Atomic);
    if (Manner != Reads)
      Arguments.push_back(Stored ? Stored : Constant::getNullValue(Builder.getPtrTy()));
    CallInst *Check = Device.callHook(Builder,
                                      Manner == Reads    ? "checkRead"
                                      : Manner == Writes ? "checkWrite"
                                                         : "checkAccess",
                                      Arguments);
    Address.set(Check);
    Checks.insert(Check);
    if ((Manner == Reads || Manner == Writes) && hasQuickCheck(Size, Alignment))
      Marked.Quick.push_back({Check, Size, Alignment, Manner == Writes, bool(How & NamesShared)});
  }

  void checkStore(StoreInst &Store) {
    const uint64_t Size = sizeOf(Store.getValueOperand()->getType());
    const bool ShowsValue = Size <= MaxValue && needsCheck(Store.getPointerOperand());
    if (ShowsValue)
      IRBuilder<>(&Store).CreateAlignedStore(Store.getValueOperand(), valueSlot(), Align());
    checkAccess(Store.getOperandUse(1), Size, Store.getAlign(),
                Store.isAtomic() ? Writes | Atomic | Swaps : Writes,
                ShowsValue ? valueSlot() : nullptr);
  }

  void check(Instruction &Each, bool IsPeeking) {
    constexpr unsigned Update = Reads | Writes | Atomic;
    if (auto *Load = dyn_cast<LoadInst>(&Each)) {
      // A store to a bit-field reads its neighbours, which need have no values yet.
      if (!Load->getName().starts_with("bf.load"))
        checkAccess(Load->getOperandUse(0), sizeOf(Load->getType()), Load->getAlign(),
                    Reads | (Load->isAtomic() ? Atomic : 0U) | (IsPeeking ? Peeks : 0U));
    } else if (auto *Store = dyn_cast<StoreInst>(&Each)) {
      checkStore(*Store);
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Each)) {
      const uint64_t Size = sizeOf(Each.getOperand(1)->getType());
      checkAccess(Each.getOperandUse(0), Size, Align(Size), Update | Swaps);
    } else if (const clang::FunctionDecl *Primitive = atomicPrimitiveOf(Each)) {
      const StringRef Operation = operationOf(*Primitive);
      const uint64_t Size =
          Primitive->getASTContext().getTypeSizeInChars(Primitive->getReturnType()).getQuantity();
      if (!Always && !keepsUsersCode(Device) &&
          isSharedVariable(*objectAt(Each.getOperand(0)), Device))
        cast<CallInst>(Each).setCalledFunction(
            withoutLock(*cast<CallInst>(Each).getCalledFunction()));
      checkAccess(Each.getOperandUse(0), Size, Align(Size),
                  Operation == "Exchange" ? Writes | Atomic | Swaps
                  : Operation.empty()     ? Update | Swaps
                                          : Update);
    } else if (auto *Call = dyn_cast<CallInst>(&Each); Call && Call->isIndirectCall() && !Always) {
      Lines.callBefore(*Call, "checkCall", Call->getCalledOperand());
    }
  }

  void checkBytes(MemIntrinsic &Call) {
    auto *Copy = dyn_cast<MemTransferInst>(&Call);
    checkIndex(Call.getRawDestUse(), Call);
    if (Copy)
      checkIndex(Copy->getRawSourceUse(), Call);
    const auto *Length = dyn_cast<ConstantInt>(Call.getLength());
    if (!Length || Length->getZExtValue() > MaxAccess) {
      Lines.callBefore(
          Call, Copy ? "checkCopy" : "checkFill",
          {Call.getRawDest(), Call.getArgOperand(1), Call.getLength(), Lines.number(Always)});
      Call.eraseFromParent();
      return;
    }
    const uint64_t Size = Length->getZExtValue();
    if (Copy)
      checkAccess(Copy->getRawSourceUse(), Size, Copy->getSourceAlign().valueOrOne(), Reads);
    const bool ShowsValue = Size <= MaxValue && needsCheck(Call.getRawDest());
    IRBuilder<> Builder(&Call);
    if (ShowsValue && Copy) {
      Builder.CreateMemCpy(valueSlot(), Align(), Copy->getRawSource(), Align(), Size);
      Copy->setSource(valueSlot());
      Copy->setSourceAlignment(Align());
    } else if (ShowsValue) {
      Builder.CreateMemSet(valueSlot(), Call.getArgOperand(1), Size, Align());
    }
    checkAccess(Call.getRawDestUse(), Size, Call.getDestAlign().valueOrOne(), Writes,
                ShowsValue ? valueSlot() : nullptr);
  }

  Function &Owner;
  const Sites &Lines;
  Places &Marked;
  DeviceModule &Device;
  const unsigned Always;
  AllocaInst *Slot = nullptr;
  DenseSet<const Value *> Checks, IndexChecks;
};

/// Has the runtime told, before anything runs, which functions device code may call by address.
void listFunctions(DeviceModule &Device) {
  SmallVector<Constant *> Addresses;
  for (Function &Each : *Device.IR)
    if (Each.hasAddressTaken(nullptr, false, true, false, false, /*IgnoreCastedDirectCall=*/true) &&
        !Each.isIntrinsic() && !Each.getName().starts_with("__gxx_personality"))
      Addresses.push_back(&Each);
  // The device's objects of such a class have the host's table, whose entries we do not know.
  const auto IsHostsTable = [](const GlobalVariable &Each) {
    StringRef Name = Each.getName();
    return Each.isDeclaration() && Name.consume_front("_ZTV") && !Name.contains('.') &&
           !Name.ltrim('N').starts_with("S") && !Name.contains("__cxxabiv1");
  };
  LLVMContext &Context = Device.IR->getContext();
  if (any_of(Device.IR->globals(), IsHostsTable))
    Addresses.push_back(Constant::getNullValue(PointerType::getUnqual(Context)));
  if (Addresses.empty())
    return;
  Function *List = Function::Create(FunctionType::get(llvm::Type::getVoidTy(Context), false),
                                    GlobalValue::InternalLinkage, "list_functions", *Device.IR);
  IRBuilder<> Builder(BasicBlock::Create(Context, "", List));
  for (Constant *Each : Addresses)
    Device.callHook(Builder, "noteFunction", Each);
  Builder.CreateRetVoid();
  appendToGlobalCtors(*Device.IR, List, /*Priority=*/0);
}

} // namespace
} // namespace checks

void checkAccesses(DeviceModule &Device) {
  const checks::Sites Lines(Device);
  checks::inlineForChecks(Lines);
  checks::Places Marked{.NextSlot = xxh3_64bits(Device.Request.Input)};
  for (Function *Each : checks::checkedFunctions(Device))
    checks::AccessMarker(*Each, Lines, Marked).mark();
  checks::inlineQuickChecks(Marked.Quick, Lines);
  if (!Device.File.environment().Emulation)
    checks::listFunctions(Device);
}

} // namespace unwarp
