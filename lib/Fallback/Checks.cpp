// Tells <unwarp/check.h> of device code's accesses and calls. Library functions are inlined first,
// so that what they do is found at the user's own line.
#include "Fallback/Passes.h"
#include "Frontend/Sema/Kernels.h"
#include "Support/Symbols.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <set>

using namespace llvm;

namespace unwarp {
namespace {

/// The header's constants of the same names.
enum AccessBits : unsigned {
  Reads = 1,
  Writes = 2,
  Volatile = 4,
  Atomic = 8,
  Swaps = 16,
  MayUseHost = 32
};
enum CallKind : unsigned { Inner, Meets, Orders };

/// The largest access that the runtime can redirect.
constexpr uint64_t MaxAccess = 4096;
/// Past this many instructions, a function's remaining library calls go unchecked.
constexpr unsigned MaxInlined = 50'000;

/// The functions and the variables that the kernels' threads can reach.
SetVector<const Constant *> reachedByKernels(const DeviceModule &Device) {
  SetVector<const Constant *> Reached;
  const auto AddOperands = [&](const User &Using) {
    for (const Value *Operand : Using.operand_values())
      if (const auto *Part = dyn_cast_or_null<Constant>(Operand); Part && !isa<ConstantData>(Part))
        Reached.insert(Part);
  };
  for (const Function &Each : *Device.IR)
    if (!Each.hasLocalLinkage() && !Each.isDeclaration() &&
        !Each.getName().starts_with(StringRef(symbolOf(Part::Task, 0)).drop_back()))
      Reached.insert(&Each);
  for (const GlobalVariable &Each : Device.IR->globals())
    if (Device.declOf<clang::VarDecl>(Each))
      Reached.insert(&Each);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    AddOperands(*Reached[Next]);
    if (const auto *Owner = dyn_cast<Function>(Reached[Next]))
      for_each(instructions(*Owner), AddOperands);
  }
  return Reached;
}

void promoteVariables(Function &Owner) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &Each : Owner.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&Each); Variable && isAllocaPromotable(Variable))
      Variables.push_back(Variable);
  DominatorTree Dominators(Owner);
  PromoteMemToReg(Variables, Dominators);
}

class Instrumenter {
public:
  explicit Instrumenter(DeviceModule &Device)
      : Device(Device), Always(Device.File.environment().Emulation ? MayUseHost : 0U),
        Meeting(callersOf(*Device.IR, [&](const Function &Each) { return isMeeting(Each); })),
        Ordering(callersOf(*Device.IR, [&](const Function &Each) {
          return !Device.nameIn("primitive", Each).empty() ||
                 any_of(instructions(Each), std::mem_fn(&Instruction::isAtomic));
        })) {}

  void instrument(Function &Owner) {
    markReturns(Owner);
    for (Instruction *Each : to_vector(make_pointer_range(instructions(Owner))))
      if (auto *Call = dyn_cast<CallInst>(Each))
        markCall(*Call);
    inlineLibraries(Owner);
    const SetVector<GlobalVariable *> Statics = unregisteredStatics(Owner);
    for (Instruction *Each : to_vector(make_pointer_range(instructions(Owner))))
      if (Each->getDebugLoc())
        check(*Each);
    IRBuilder<> Builder(&Owner.getEntryBlock(), startOf(Owner));
    for (GlobalVariable *Static : Statics)
      Device.callHook(Builder, "noteStatic",
                      {Static, Builder.getInt64(sizeOf(Static->getValueType()))});
  }

private:
  uint64_t sizeOf(llvm::Type *Type) const {
    return Device.IR->getDataLayout().getTypeStoreSize(Type);
  }

  bool isMeeting(const Function &Callee) const {
    const StringRef Name = Device.nameIn("primitive", Callee);
    return Name.contains_insensitive("barrier") ||
           is_contained({"warpSync", "shuffle", "ballot", "match"}, Name);
  }

  /// The arguments, and then the user's file and line.
  SmallVector<Value *> withSite(ArrayRef<Value *> Arguments, const Instruction &At) {
    const DILocation *Place = At.getDebugLoc();
    while (Place->getInlinedAt())
      Place = Place->getInlinedAt();
    SmallVector<Value *> All(Arguments);
    append_values(All, Device.stringConstant(Place->getFilename()),
                  ConstantInt::get(llvm::Type::getInt32Ty(At.getContext()), Place->getLine()));
    return All;
  }

  CallInst *callWithSite(Instruction &Before, StringRef Hook, ArrayRef<Value *> Arguments) {
    IRBuilder<> Builder(&Before);
    return Device.callHook(Builder, Hook, withSite(Arguments, Before));
  }

  Constant *number(uint64_t Value) const {
    return ConstantInt::get(llvm::Type::getInt64Ty(Device.IR->getContext()), Value);
  }

  /// The variables that the function names, and that the runtime would take for the host's.
  SetVector<GlobalVariable *> unregisteredStatics(Function &Owner) const {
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

  /// A thread that leaves by a `return` means to.
  void markReturns(Function &Owner) {
    std::set<std::pair<unsigned, unsigned>> Places;
    if (Owner.getReturnType()->isVoidTy())
      forEachStatement(Device.declOf(Owner)->getBody(), [&](const clang::Stmt &Statement) {
        if (!isa<clang::ReturnStmt>(Statement))
          return;
        const SourcePosition At = Device.File.position(Statement.getBeginLoc());
        Places.emplace(At.Line, At.Column);
      });
    for (BasicBlock &Each : Owner)
      if (const DebugLoc At = Each.getTerminator()->getDebugLoc();
          At && Places.contains({At.getLine(), At.getCol()})) {
        IRBuilder<> Builder(Each.getTerminator());
        Device.callHook(Builder, "noteReturn", {});
      }
  }

  void markCall(CallInst &Call) {
    const Function *Callee = Call.getCalledFunction();
    const clang::FunctionDecl *Declared = Callee ? Device.declOf(*Callee) : nullptr;
    if (!Declared || !Call.getDebugLoc())
      return;
    const bool IsLibrary = !Device.isUsers(*Callee);
    const auto Surround = [&](CallKind Kind) {
      surroundCall(Call, "enterCheckedCall", withSite({number(Kind), number(++Calls)}, Call),
                   "leaveCheckedCall", Device);
    };
    if (IsLibrary && Ordering.contains(Callee) && isInNamespace(*Declared, "cuda") &&
        !Declared->isConstexpr())
      Surround(Orders);
    if (Meeting.contains(Callee))
      Surround(IsLibrary ? Meets : Inner);
  }

  /// The runtime's primitives, samplers and distributions work on memory of its own.
  bool isCheckedInline(const Function &Callee) const {
    const clang::FunctionDecl *Declared = Device.declOf(Callee);
    if (Callee.isDeclaration() || !Declared || Device.isUsers(Callee))
      return false;
    if (!Device.File.isInRuntime(Declared->getLocation()))
      return true;
    const SourcePosition At = Device.File.position(Declared->getLocation());
    const StringRef Header = At.File;
    return !isInNamespace(*Declared, "primitive") && !isInNamespace(*Declared, "math") &&
           !hasAnnotation(*Declared, "unwarp.fallback") &&
           !hasAnnotation(*Declared, "unwarp.opaque") && !Header.contains("/unwarp/texture/") &&
           !Header.ends_with("/unwarp/curand/poisson.h");
  }

  void inlineLibraries(Function &Owner) {
    SmallVector<CallBase *> Work;
    for (Instruction &Each : instructions(Owner))
      if (auto *Call = dyn_cast<CallInst>(&Each))
        Work.push_back(Call);
    unsigned Added = 0;
    for (size_t Next = 0; Next < Work.size() && Added < MaxInlined; ++Next) {
      Function *Callee = Work[Next]->getCalledFunction();
      if (!Callee || !isCheckedInline(*Callee))
        continue;
      if (Promoted.insert(Callee).second)
        promoteVariables(*Callee);
      Added += Callee->getInstructionCount();
      InlineFunctionInfo Inlined;
      if (InlineFunction(*Work[Next], Inlined).isSuccess())
        append_range(Work, Inlined.InlinedCallSites);
    }
  }

  /// Only the first index of a named array is checked, since programs run across rows on purpose.
  void checkIndex(Use &Address, Value &Object, Instruction &Access) {
    auto *Local = dyn_cast<AllocaInst>(&Object);
    auto *Global = dyn_cast<GlobalVariable>(&Object);
    const auto *Declared = Global ? Device.declOf<clang::VarDecl>(*Global) : nullptr;
    llvm::Type *Type = Local      ? Local->getAllocatedType()
                       : Declared ? Global->getValueType()
                                  : nullptr;
    if (!Type || !Type->isArrayTy() || Type->getArrayNumElements() == 0 || Address == &Object)
      return;
    const uint64_t Stride =
        Device.IR->getDataLayout().getTypeAllocSize(Type->getArrayElementType());
    if (Stride > 0)
      Address.set(
          callWithSite(Access, "checkIndex",
                       {Address, &Object, number(Type->getArrayNumElements()), number(Stride),
                        Device.stringConstant(Declared ? Declared->getName()
                                                       : Local->getName().split('.').first)}));
  }

  /// False for a thread's own variables and for constants, which no other thread can change.
  bool mayBeSharedOrStray(Use &Address, Instruction &Access) {
    Value &Object = *getUnderlyingObject(Address, /*MaxLookup=*/0);
    checkIndex(Address, Object, Access);
    // The runtime keeps this one of a thread's registers.
    if (const auto *Call = dyn_cast<CallInst>(&Object); Call && Call->getCalledFunction())
      return Device.nameIn("primitive", *Call->getCalledFunction()) != "carryFlag";
    auto *Global = dyn_cast<GlobalVariable>(&Object);
    return Global ? !Global->isConstant() && !Global->isThreadLocal() : !isa<AllocaInst>(Object);
  }

  void checkAccess(Use &Address, uint64_t Size, Align Alignment, unsigned How) {
    auto &Access = *cast<Instruction>(Address.getUser());
    if (mayBeSharedOrStray(Address, Access))
      Address.set(callWithSite(Access, "checkAccess",
                               {Address, number(Size), number(Alignment.value()),
                                number(How | Always | (Access.isVolatile() ? Volatile : 0U))}));
  }

  void check(Instruction &Each) {
    constexpr unsigned Update = Reads | Writes | Atomic | Swaps;
    if (auto *Load = dyn_cast<LoadInst>(&Each)) {
      // A store to a bit-field reads its neighbours, which need have no values yet.
      if (!Load->getName().starts_with("bf.load"))
        checkAccess(Load->getOperandUse(0), sizeOf(Load->getType()), Load->getAlign(),
                    Load->isAtomic() ? Reads | Atomic : Reads);
    } else if (auto *Store = dyn_cast<StoreInst>(&Each)) {
      checkAccess(Store->getOperandUse(1), sizeOf(Store->getValueOperand()->getType()),
                  Store->getAlign(), Store->isAtomic() ? Writes | Atomic | Swaps : Writes);
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Each)) {
      const uint64_t Size = sizeOf(Each.getOperand(1)->getType());
      checkAccess(Each.getOperandUse(0), Size, Align(Size), Update);
    } else if (auto *Bytes = dyn_cast<MemIntrinsic>(&Each)) {
      checkBytes(*Bytes);
    } else if (auto *Call = dyn_cast<CallInst>(&Each); Call && Call->getCalledFunction()) {
      checkCall(*Call, *Call->getCalledFunction());
    }
  }

  void checkBytes(MemIntrinsic &Call) {
    auto *Copy = dyn_cast<MemTransferInst>(&Call);
    const auto *Size = dyn_cast<ConstantInt>(Call.getLength());
    if (Size && Size->getZExtValue() <= MaxAccess) {
      if (Copy)
        checkAccess(Copy->getRawSourceUse(), Size->getZExtValue(),
                    Copy->getSourceAlign().valueOrOne(), Reads);
      checkAccess(Call.getRawDestUse(), Size->getZExtValue(), Call.getDestAlign().valueOrOne(),
                  Writes);
      return;
    }
    mayBeSharedOrStray(Call.getRawDestUse(), Call);
    if (Copy)
      mayBeSharedOrStray(Copy->getRawSourceUse(), Call);
    callWithSite(Call, Copy ? "checkCopy" : "checkFill",
                 {Call.getRawDest(), Call.getArgOperand(1), Call.getLength(), number(Always)});
    Call.eraseFromParent();
  }

  void checkAtomic(CallInst &Call, const clang::FunctionDecl &Primitive) {
    const clang::TemplateArgument &First = Primitive.getTemplateSpecializationArgs()->get(0);
    unsigned How = Reads | Writes | Atomic | Swaps;
    if (First.getKind() == clang::TemplateArgument::Integral) {
      const auto IsExchange = [&](const clang::EnumConstantDecl *Operation) {
        return Operation->getName() == "Exchange" &&
               Operation->getInitVal() == First.getAsIntegral();
      };
      How &= any_of(First.getIntegralType()->getAsEnumDecl()->enumerators(), IsExchange) ? ~Reads
                                                                                         : ~Swaps;
    }
    const uint64_t Size =
        Primitive.getASTContext().getTypeSizeInChars(Primitive.getReturnType()).getQuantity();
    checkAccess(Call.getArgOperandUse(0), Size, Align(Size), How);
  }

  void checkCall(CallInst &Call, const Function &Callee) {
    const clang::FunctionDecl *Declared = Device.declOf(Callee);
    if (!Declared)
      return;
    if (is_contained({"atomic", "compareAndSwap"}, Device.nameIn("primitive", Callee)))
      return checkAtomic(Call, *Declared);
    if (Device.nameIn("primitive", Callee) == "exitThread") {
      IRBuilder<> Builder(&Call);
      Device.callHook(Builder, "noteReturn", {});
    }
    if (!Callee.isDeclaration())
      return;
    if (Callee.getName() == "malloc" || Callee.getName() == "free") {
      Call.replaceAllUsesWith(callWithSite(
          Call, Callee.getName() == "free" ? "checkFree" : "checkMalloc", Call.getArgOperand(0)));
      Call.eraseFromParent();
    } else if (Declared->isReplaceableGlobalAllocationFunction()) {
      if (Call.getType()->isVoidTy())
        return Call.setArgOperand(0, callWithSite(Call, "checkDelete", Call.getArgOperand(0)));
      callWithSite(Call, "checkNew", {&Call, Call.getArgOperand(0)})->moveAfter(&Call);
    }
  }

  DeviceModule &Device;
  unsigned Always;
  DenseSet<const Function *> Meeting, Ordering, Promoted;
  unsigned Calls = 0;
};

} // namespace

void addChecks(DeviceModule &Device) {
  const SetVector<const Constant *> Reached = reachedByKernels(Device);
  Instrumenter Checks(Device);
  for (Function &Each : *Device.IR)
    if (Reached.contains(&Each) && !Each.isDeclaration() && Device.isUsers(Each))
      Checks.instrument(Each);
}

} // namespace unwarp
