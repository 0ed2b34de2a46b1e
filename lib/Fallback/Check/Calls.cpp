// Tells <unwarp/check.h> of the calls by which threads meet, leave, and use the heap.
#include "Fallback/Check/Sites.h"
#include "Frontend/Sema/Kernels.h"

#include "llvm/IR/InstIterator.h"

#include <set>

using namespace llvm;

namespace unwarp {
namespace checks {
namespace {

/// The size of the header's `Call`.
constexpr unsigned CallWords = 4;

class CallMarker {
public:
  explicit CallMarker(DeviceModule &Device)
      : Device(Device), Lines(Device), Ordering(callersOf(*Device.IR, [&](const Function &Each) {
          return !Device.nameIn("primitive", Each).empty() ||
                 any_of(instructions(Each), std::mem_fn(&Instruction::isAtomic));
        })) {}

  void mark(Function &Owner, bool IsUsers) {
    if (IsUsers)
      markReturns(Owner);
    for (Instruction *Each : to_vector(make_pointer_range(instructions(Owner)))) {
      auto *Call = dyn_cast<CallInst>(Each);
      const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      const clang::FunctionDecl *Declared = Callee ? Device.declOf(*Callee) : nullptr;
      if (!Declared || !Call->getDebugLoc())
        continue;
      if (IsUsers)
        markMeeting(*Call, *Callee, *Declared);
      if (Callee->isDeclaration() && markHeapCall(*Call, *Callee, *Declared))
        continue;
      markRuntimeCall(*Call, *Callee, *Declared);
    }
  }

private:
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

  void markMeeting(CallInst &Call, const Function &Callee, const clang::FunctionDecl &Declared) {
    const bool IsLibrary = !Device.isUsers(Callee);
    IRBuilder<> After(Call.getNextNode());
    After.SetCurrentDebugLocation(Call.getDebugLoc());
    if (IsLibrary && Ordering.contains(&Callee) && isInNamespace(Declared, "cuda") &&
        !Declared.isConstexpr()) {
      Lines.callBefore(Call, "beginOrdering", {});
      Device.callHook(After, "endOrdering", {});
    }
    if (!Lines.Meeting.contains(&Callee))
      return;
    Function &Owner = *Call.getFunction();
    IRBuilder<> Entry(&Owner.getEntryBlock(), Owner.getEntryBlock().begin());
    Value *Frame =
        Entry.CreateAlloca(ArrayType::get(Entry.getInt64Ty(), CallWords), nullptr, "call");
    Value *Thread = Lines.threadStateIn(Owner);
    Constant *Number = Lines.number(++Calls);
    Lines.callBefore(Call, "enterCheckedCall", {Frame, Thread, Lines.number(IsLibrary), Number});
    Device.callHook(After, "leaveCheckedCall", {Frame, Thread, Number, Lines.of(Call).Line});
  }

  bool markHeapCall(CallInst &Call, const Function &Callee, const clang::FunctionDecl &Declared) {
    if (Callee.getName() == "malloc" || Callee.getName() == "free") {
      Call.replaceAllUsesWith(Lines.callBefore(
          Call, Callee.getName() == "free" ? "checkFree" : "checkMalloc", Call.getArgOperand(0)));
      Call.eraseFromParent();
    } else if (!Declared.isReplaceableGlobalAllocationFunction()) {
      return false;
    } else if (Call.getType()->isVoidTy()) {
      Call.setArgOperand(0, Lines.callBefore(Call, "checkDelete", Call.getArgOperand(0)));
    } else {
      Lines.callBefore(Call, "checkNew", {&Call, Call.getArgOperand(0)})->moveAfter(&Call);
    }
    return true;
  }

  void markRuntimeCall(CallInst &Call, const Function &Callee,
                       const clang::FunctionDecl &Declared) {
    IRBuilder<> Builder(&Call);
    if (const StringRef Mark = Device.nameIn("marks", Callee);
        !Mark.empty() && hasAnnotation(Declared, "unwarp.fallback"))
      Device.callHook(Builder, Mark, SmallVector<Value *>(Call.args()));
    else if (Device.nameIn("primitive", Callee) == "exitThread")
      Device.callHook(Builder, "noteReturn", {});
    else if (Declared.getIdentifier() && Declared.getName().ends_with("_system") &&
             Device.File.isInRuntime(Declared.getLocation()))
      Device.callHook(Builder, "noteSystemScope", {});
  }

  DeviceModule &Device;
  const Sites Lines;
  const DenseSet<const Function *> Ordering;
  unsigned Calls = 0;
};

} // namespace
} // namespace checks

void checkCalls(DeviceModule &Device) {
  checks::CallMarker Marker(Device);
  for (Function &Each : *Device.IR)
    if (const checks::Author By = checks::authorOf(Each, Device); By != checks::Author::Unchecked)
      Marker.mark(Each, By == checks::Author::User);
}

} // namespace unwarp
