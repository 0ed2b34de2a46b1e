#include "Fallback/Check/Sites.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/LowerAtomicPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace unwarp::checks {
namespace {

/// In instructions: a function that is inlined anywhere, and what one function may take in.
constexpr unsigned SmallFunction = 200, MaxInlined = 30'000;
/// A return address and the least that a GPU saves beside it.
constexpr uint64_t SmallestFrame = 16;

using FunctionSet = DenseSet<const Function *>;

void promoteVariables(Function &Owner) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &Each : Owner.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&Each); Variable && isAllocaPromotable(Variable))
      Variables.push_back(Variable);
  DominatorTree Dominators(Owner);
  PromoteMemToReg(Variables, Dominators);
}

void inlineCalls(Function &Owner, const FunctionSet &Recursive, const DeviceModule &Device) {
  const bool IsUsers = Device.isUsers(Owner);
  SmallVector<CallBase *> Work;
  for (Instruction &Each : instructions(Owner))
    if (auto *Call = dyn_cast<CallInst>(&Each))
      Work.push_back(Call);
  unsigned Added = 0;
  for (size_t Next = 0; Next < Work.size() && Added < MaxInlined; ++Next) {
    const Function *Callee = Work[Next]->getCalledFunction();
    const Author By = Callee ? authorOf(*Callee, Device) : Author::Unchecked;
    if (By == Author::Unchecked || Recursive.contains(Callee) || !Work[Next]->getDebugLoc() ||
        (By == Author::User && keepsUsersCode(Device)))
      continue;
    const unsigned Size = Callee->getInstructionCount();
    if (Size > SmallFunction && !(IsUsers && By == Author::Library))
      continue;
    Added += Size;
    InlineFunctionInfo Inlined;
    if (InlineFunction(*Work[Next], Inlined).isSuccess())
      append_range(Work, Inlined.InlinedCallSites);
  }
}

/// Whether the result goes to a return or a store through nothing but sums or products.
bool isOnlyAccumulated(const CallInst &Call) {
  SmallPtrSet<const Value *, 8> Seen;
  for (const Value *Result = &Call; !Result->use_empty() && Seen.insert(Result).second;) {
    if (!Result->hasOneUse())
      return false;
    Result = Result->user_back();
    if (isa<BinaryOperator>(Result) && !cast<BinaryOperator>(Result)->isAssociative())
      return false;
  }
  return true;
}

/// Whether nvcc may turn the call into a jump, perhaps by keeping a running sum or product.
bool mayBecomeLoop(const CallInst &Call, const FunctionSet &Cycle) {
  if (!isOnlyAccumulated(Call))
    return false;
  const auto NeedsFrame = [&](const Instruction &Later) {
    if (const auto *Store = dyn_cast<StoreInst>(&Later))
      return !isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand()));
    const auto *Other = dyn_cast<CallInst>(&Later);
    return Other && Cycle.contains(Other->getCalledFunction());
  };
  if (any_of(make_range(std::next(Call.getIterator()), Call.getParent()->end()), NeedsFrame))
    return false;
  SetVector<const BasicBlock *> Later(llvm::from_range, successors(Call.getParent()));
  for (size_t Next = 0; Next < Later.size(); ++Next) {
    if (any_of(*Later[Next], NeedsFrame))
      return false;
    Later.insert_range(successors(Later[Next]));
  }
  return true;
}

/// The arrays that cannot live in registers, since they are too large, and their index varies.
uint64_t arrayBytesOf(const Function &Owner) {
  constexpr uint64_t LargestUnrolled = 128;
  SmallPtrSet<const AllocaInst *, 4> Indexed;
  for (const Instruction &Each : instructions(Owner))
    if (const auto *Element = dyn_cast<GetElementPtrInst>(&Each);
        Element && !Element->hasAllConstantIndices())
      if (const auto *Array = dyn_cast<AllocaInst>(getUnderlyingObject(Element)))
        Indexed.insert(Array);
  uint64_t Bytes = 0;
  for (const AllocaInst *Array : Indexed)
    if (const std::optional<TypeSize> Size = Array->getAllocationSize(Owner.getDataLayout());
        Size && *Size > LargestUnrolled)
      Bytes += *Size;
  return Bytes;
}

/// A GPU sizes the stack itself for all but recursion. We count no more than it must use.
void countFrames(Function &Owner, const FunctionSet &Cycle, const Sites &Lines) {
  SmallVector<CallInst *> Calls;
  for (Instruction &Each : instructions(Owner))
    if (auto *Call = dyn_cast<CallInst>(&Each); Call && Call->getDebugLoc() &&
                                                Cycle.contains(Call->getCalledFunction()) &&
                                                !mayBecomeLoop(*Call, Cycle))
      Calls.push_back(Call);
  // The functions of a cycle may be inlined into one.
  Constant *Bytes = Lines.number(arrayBytesOf(Owner) + SmallestFrame / Cycle.size());
  for (CallInst *Call : Calls) {
    Lines.callBefore(*Call, "pushFrame", Bytes);
    IRBuilder<> Builder(Call->getNextNode());
    Builder.SetCurrentDebugLocation(Call->getDebugLoc());
    Lines.Device.callHook(Builder, "popFrame", Bytes);
  }
}

} // namespace

void inlineForChecks(const Sites &Lines) {
  const DeviceModule &Device = Lines.Device;
  // Callees first.
  std::vector<SmallVector<Function *, 1>> Groups;
  FunctionSet Recursive;
  {
    CallGraph Graph(*Device.IR);
    for (auto Group = scc_begin(&Graph); !Group.isAtEnd(); ++Group) {
      SmallVector<Function *, 1> &Members = Groups.emplace_back();
      for (const CallGraphNode *Node : *Group)
        if (Node->getFunction() && authorOf(*Node->getFunction(), Device) != Author::Unchecked)
          Members.push_back(Node->getFunction());
      if (Group.hasCycle())
        Recursive.insert_range(Members);
    }
  }
  for (const SmallVector<Function *, 1> &Members : Groups)
    for (Function *Each : Members) {
      inlineCalls(*Each, Recursive, Device);
      if (!Device.isUsers(*Each) || !keepsUsersCode(Device))
        promoteVariables(*Each);
      if (Recursive.contains(Each) && Device.isUsers(*Each) && !Device.File.environment().Emulation)
        countFrames(*Each, FunctionSet(llvm::from_range, Members), Lines);
    }
}

Function *withoutLock(Function &Primitive) {
  const std::string Name = (Primitive.getName() + ".unlocked").str();
  if (Function *Known = Primitive.getParent()->getFunction(Name))
    return Known;
  ValueToValueMapTy Copies;
  Function *Copy = CloneFunction(&Primitive, Copies);
  Copy->setName(Name);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setComdat(nullptr);
  for (Instruction *Each : to_vector(make_pointer_range(instructions(*Copy))))
    if (auto *Call = dyn_cast<CallInst>(Each); Call && Call->hasFnAttr(Attribute::AlwaysInline)) {
      InlineFunctionInfo Inlined;
      InlineFunction(*Call, Inlined);
    }
  FunctionAnalysisManager Unused;
  LowerAtomicPass().run(*Copy, Unused);
  return Copy;
}

void splitVariables(Function &Owner) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  SROAPass(SROAOptions::PreserveCFG).run(Owner, Analyses);
}

} // namespace unwarp::checks
