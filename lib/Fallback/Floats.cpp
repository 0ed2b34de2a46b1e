// Single-precision arithmetic under -ftz=true and --use_fast_math. The CPU flushes for each kernel
// that has no other subnormal values to keep, and only what the others reach flushes in its code.
#include "Fallback/Passes.h"
#include "Fallback/Text/Text.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace unwarp {
namespace {

using Functions = SetVector<const Function *>;

void addCallees(Functions &Reached, const Module &IR) {
  bool CallsIndirectly = false;
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const Instruction &Each : instructions(*Reached[Next])) {
      const auto *Call = dyn_cast<CallBase>(&Each);
      if (Call && Call->getCalledFunction())
        Reached.insert(Call->getCalledFunction());
      else if (Call && Call->isIndirectCall() && !std::exchange(CallsIndirectly, true))
        for (const Function &Target : IR)
          if (Target.hasAddressTaken())
            Reached.insert(&Target);
    }
}

/// Has the CPU flush for the kernels that allow it. Returns what may run while it does not.
Functions startFlushing(DeviceModule &Device) {
  DenseSet<const clang::Decl *> Kernels;
  for (const KernelFacts &Facts : Device.Request.Code.Kernels)
    Kernels.insert(Facts.Kernel->getCanonicalDecl());
  DenseSet<const clang::Decl *> Tasks;
  for (const clang::FunctionDecl *Task : Device.Request.Device.Declared.Tasks)
    Tasks.insert(Task->getCanonicalDecl());

  Functions Unaided;
  for (Function *Each : to_vector(make_pointer_range(*Device.IR))) {
    const clang::FunctionDecl *Declared = Device.declOf(*Each);
    if (!Declared || Each->isDeclaration())
      continue;
    const bool IsKernel = Kernels.contains(Declared->getCanonicalDecl());
    if (IsKernel && !needsSubnormals(*Declared)) {
      IRBuilder<> Builder(&Each->getEntryBlock(), startOf(*Each));
      Device.callHook(Builder, "flushOnProcessor", {});
    } else if (IsKernel || Tasks.contains(Declared->getCanonicalDecl()) ||
               Device.Options.Relocatable) {
      Unaided.insert(Each);
    }
  }
  addCallees(Unaided, *Device.IR);
  return Unaided;
}

FloatUse floatUseOf(const Instruction &Operation, const DeviceModule &Device) {
  if (const auto *Call = dyn_cast<CallInst>(&Operation)) {
    const Function *Callee = Call->getCalledFunction();
    if (const clang::FunctionDecl *Declared = Callee ? Device.declOf(*Callee) : nullptr)
      return unwarp::floatUseOf(*Declared);
    const std::string Name = !Callee || !Callee->isDeclaration() ? ""
                             : Callee->isIntrinsic()             ? mathFunctionOf(*Callee)
                                                                 : Callee->getName().str();
    return Name.empty() ? FloatUse::Ordinary : floatUseOfMath(Name);
  }
  if (Operation.getOpcode() == Instruction::FNeg)
    return FloatUse::Selects;
  return isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(Operation)
             ? FloatUse::FollowsProcessor
             : FloatUse::Ordinary;
}

/// What is left after the blocks of PTX that keep subnormal values.
SmallVector<Instruction *> flushableInstructions(Function &Owner, const DeviceModule &Device) {
  SmallVector<Instruction *> Found;
  bool Keeps = false;
  for (Instruction &Each : instructions(Owner)) {
    const auto *Call = dyn_cast<CallInst>(&Each);
    const StringRef Name =
        Call && Call->getCalledFunction() ? Device.nameIn("ptx", *Call->getCalledFunction()) : "";
    Keeps = Name == "keepSubnormals" || (Keeps && Name != "stopKeepingSubnormals");
    if (!Keeps)
      Found.push_back(&Each);
  }
  return Found;
}

bool isFused(const Value &Product, const FloatRules &Rules) {
  const auto *Operation = dyn_cast<BinaryOperator>(&Product);
  return Rules.Fuses && Operation && Operation->getOpcode() == Instruction::FMul &&
         Operation->hasOneUser() &&
         is_contained({Instruction::FAdd, Instruction::FSub}, Operation->user_back()->getOpcode());
}

/// Marks each call to `flushConstant`.
constexpr StringLiteral FlushesConstantMark = "unwarp-flushes-constant";

void flushAround(Instruction &Operation, bool ProcessorFlushes, DeviceModule &Device) {
  const FloatUse Kind = floatUseOf(Operation, Device);
  if (Kind == FloatUse::Ordinary || Kind == FloatUse::Unflushed)
    return;
  // The optimizer folds constants without knowing of the CPU's mode.
  const bool OnlyConstants = ProcessorFlushes && Kind == FloatUse::FollowsProcessor;
  const auto IsFlushed = [&](const Value &Each) {
    return Each.getType()->isFloatTy() && !isFused(Each, Device.Options.Floats);
  };
  IRBuilder<> Builder(&Operation);
  const auto Flush = [&](Value *Each) {
    CallInst *Call = Device.callHook(Builder, OnlyConstants ? "flushConstant" : "flush", Each);
    if (OnlyConstants)
      Call->addFnAttr(Attribute::get(Call->getContext(), FlushesConstantMark));
    return Call;
  };
  for (Use &Operand : Operation.operands())
    if (Kind != FloatUse::Selects && IsFlushed(*Operand) && !isa<SIToFPInst, UIToFPInst>(Operand))
      Operand.set(Flush(Operand.get()));
  if (!IsFlushed(Operation))
    return;
  Builder.SetInsertPoint(Operation.getParent(), std::next(Operation.getIterator()));
  CallInst *Flushed = Flush(&Operation);
  Operation.replaceUsesWithIf(Flushed, [&](const Use &Each) { return Each.getUser() != Flushed; });
}

} // namespace

void applyFloatRules(DeviceModule &Device) {
  const FloatRules &Rules = Device.Options.Floats;
  if (!Rules.Flushes && !Rules.FastDivision)
    return;
  const Functions Unaided = Rules.Flushes ? startFlushing(Device) : Functions();
  for (Function *Owner : to_vector(make_pointer_range(*Device.IR))) {
    const clang::FunctionDecl *Declared = Device.declOf(*Owner);
    if (Device.isPlainCxx(*Owner) || (Declared && floatUseOf(*Declared) != FloatUse::Ordinary))
      continue;
    for (Instruction *Operation : flushableInstructions(*Owner, Device)) {
      if (Rules.Flushes)
        flushAround(*Operation, !Unaided.contains(Owner), Device);
      if (Rules.FastDivision && Operation->getOpcode() == Instruction::FDiv &&
          Operation->getType()->isFloatTy()) {
        IRBuilder<> Builder(Operation);
        Operation->setOperand(1, Device.callHook(Builder, "divisor", Operation->getOperand(1)));
      }
    }
  }
}

void hideFloatConstants(Function &Owner) {
  for (Instruction &Each : make_early_inc_range(instructions(Owner)))
    if (auto *Call = dyn_cast<CallInst>(&Each); Call && Call->hasFnAttr(FlushesConstantMark)) {
      Call->replaceAllUsesWith(
          IRBuilder<>(Call).CreateArithmeticFence(Call->getArgOperand(0), Call->getType()));
      Call->eraseFromParent();
    }
}

} // namespace unwarp
