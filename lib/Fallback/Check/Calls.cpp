// Tells <unwarp/check.h> of the calls by which threads meet, leave, and use the heap.
#include "Fallback/Check/Sites.h"
#include "Frontend/Sema/Kernels.h"

#include "llvm/IR/InstIterator.h"

#include <set>

using namespace llvm;

namespace unwarp {
namespace checks {
namespace {

/// The header's constants of the same names.
enum CallKind : unsigned { Inner, Meets, Orders };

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
    const auto Surround = [&](CallKind Kind) {
      const Site At = Lines.of(Call);
      surroundCall(Call, "enterCheckedCall",
                   {Lines.number(Kind), Lines.number(++Calls), At.File, At.Line},
                   "leaveCheckedCall", Device);
    };
    if (IsLibrary && Ordering.contains(&Callee) && isInNamespace(Declared, "cuda") &&
        !Declared.isConstexpr())
      Surround(Orders);
    if (Lines.Meeting.contains(&Callee))
      Surround(IsLibrary ? Meets : Inner);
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
