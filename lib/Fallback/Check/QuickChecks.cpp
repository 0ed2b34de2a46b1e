// Inlines the common case of the checks that are likely to run most.
#include "Fallback/Check/Sites.h"
#include "Frontend/Sema/Kernels.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace unwarp::checks {
namespace {

/// Each takes about as long to compile as 50 instructions.
constexpr size_t MaxInlinedChecks = 400;

void sortByLoopDepth(MutableArrayRef<QuickCheck> Checks) {
  DenseMap<const BasicBlock *, unsigned> Depths;
  for (const QuickCheck &Each : Checks) {
    if (Depths.contains(Each.Call->getParent()))
      continue;
    Function &Owner = *Each.Call->getFunction();
    const LoopInfo Loops{DominatorTree(Owner)};
    for (const BasicBlock &Part : Owner)
      Depths[&Part] = Loops.getLoopDepth(&Part);
  }
  stable_sort(Checks, [&](const QuickCheck &A, const QuickCheck &B) {
    return Depths.at(A.Call->getParent()) > Depths.at(B.Call->getParent());
  });
}

/// A product is fused with its sum only within a basic block, and a check between them splits that.
void keepProductsWithSums(Function &Owner) {
  for (Instruction *Each : to_vector(make_pointer_range(instructions(Owner))))
    if (Each->getOpcode() == Instruction::FMul && Each->hasAllowContract() && Each->hasOneUse())
      if (auto *Sum = dyn_cast<BinaryOperator>(Each->user_back());
          Sum && Sum->getParent() == Each->getParent())
        Each->moveBefore(Sum->getIterator());
}

} // namespace

bool hasQuickCheck(uint64_t Size, Align Alignment) {
  constexpr uint64_t Word = 4, Largest = 16;
  return Size < Word ? Alignment >= Size : Size <= Largest && Size % Word == 0 && Alignment >= Word;
}

bool isSharedVariable(const Value &Object, const DeviceModule &Device) {
  const auto *Global = dyn_cast<GlobalVariable>(&Object);
  const auto *Declared = Global ? Device.declOf<clang::VarDecl>(*Global) : nullptr;
  return Declared && memorySpaceOf(*Declared) == MemorySpace::Shared;
}

bool mayNameShared(const Value &Pointer, const DeviceModule &Device) {
  constexpr size_t MaxSources = 16;
  SmallSetVector<const Value *, MaxSources> Sources;
  Sources.insert(&Pointer);
  for (size_t Next = 0; Next < std::min(Sources.size(), MaxSources); ++Next) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Sources[Next], Objects, nullptr, /*MaxLookup=*/0);
    for (const Value *Each : Objects) {
      if (isSharedVariable(*Each, Device))
        return true;
      const auto *Parameter = dyn_cast<Argument>(Each);
      if (!Parameter)
        continue;
      for (const User *Caller : Parameter->getParent()->users())
        if (const auto *Call = dyn_cast<CallInst>(Caller);
            Call && Call->getCalledFunction() == Parameter->getParent())
          Sources.insert(Call->getArgOperand(Parameter->getArgNo()));
    }
  }
  return false;
}

void inlineQuickChecks(MutableArrayRef<QuickCheck> Checks, const Sites &Lines) {
  DeviceModule &Device = Lines.Device;
  if (keepsUsersCode(Device) || Device.Options.Optimization < 2)
    return;
  if (Checks.size() > MaxInlinedChecks)
    sortByLoopDepth(Checks);
  DenseMap<Function *, Value *> Blocks;
  for (const QuickCheck &Each : Checks.take_front(MaxInlinedChecks)) {
    Function &Owner = *Each.Call->getFunction();
    Instruction *Thread = Lines.threadStateIn(Owner);
    Value *&Block = Blocks[&Owner];
    if (!Block) {
      keepProductsWithSums(Owner);
      IRBuilder<> Builder(Thread->getNextNode());
      Block = Device.callHook(Builder, "blockStateOf", Thread);
    }
    SmallVector<Value *> Arguments{Block, Thread, Lines.number(Each.Size),
                                   Lines.number(Log2(Each.Alignment))};
    append_range(Arguments, Each.Call->args());
    IRBuilder<> Builder(Each.Call);
    Each.Call->replaceAllUsesWith(Device.callHook(
        Builder, Twine(Each.Writes ? "write" : "read") + (Each.IsShared ? "Shared" : "Global"),
        Arguments));
    Each.Call->eraseFromParent();
  }
}

} // namespace unwarp::checks
