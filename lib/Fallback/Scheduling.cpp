#include "Fallback/Passes.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace unwarp {
namespace {

/// Whether it is a volatile access to anything but one of the thread's own variables.
bool isVisibleVolatile(const Instruction &Access) {
  const Value *Address = getLoadStorePointerOperand(&Access);
  return Address && Access.isVolatile() && !Access.isAtomic() &&
         !isa<AllocaInst>(getUnderlyingObject(Address));
}

/// Programs read a flag and then its data with no fence, since a GPU does not load ahead.
void keepLoadsInOrder(Module &IR) {
  if (IR.getTargetTriple().isX86())
    return;
  for (Function &Owner : IR)
    for (Instruction &Each : instructions(Owner))
      if (isa<LoadInst>(Each) && isVisibleVolatile(Each))
        IRBuilder<>(Each.getNextNode()).CreateFence(AtomicOrdering::Acquire);
}

class Scheduler {
public:
  explicit Scheduler(DeviceModule &Device)
      : Device(Device), Ordered(callersOf(*Device.IR, [&](const Function &Each) {
          return Device.nameIn("primitive", Each) == "activeMask" ||
                 (isScheduled(Each) && any_of(instructions(Each), isVisibleVolatile));
        })) {}

  /// The runtime's own functions say for themselves where they give way.
  bool isScheduled(const Function &Each) const {
    const clang::FunctionDecl *Declared = Device.declOf(Each);
    return Declared && !Each.isDeclaration() && !Device.File.isInRuntime(Declared->getLocation());
  }

  /// Clang lays blocks out in source order, so the sites rise in that order too.
  void schedule(Function &Owner) {
    const bool Waits =
        Device.Request.Code.Waiting.contains(Device.declOf(Owner)->getCanonicalDecl());
    if (!Waits && !Ordered.contains(&Owner))
      return;
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
    FindFunctionBackedges(Owner, BackEdges);
    const auto Blocks = to_vector(make_pointer_range(Owner));
    // Each loop's last block, by its first.
    DenseMap<const BasicBlock *, const BasicBlock *> Ends;
    for (const BasicBlock *Each : Blocks)
      for (const auto &[From, To] : BackEdges)
        if (From == Each)
          Ends[To] = From;

    DenseMap<const BasicBlock *, unsigned> SitesBefore;
    for (BasicBlock *Each : Blocks) {
      SitesBefore[Each] = Sites;
      for (Instruction *Inner : to_vector(make_pointer_range(*Each)))
        addPoint(*Inner);
      for (BasicBlock *Header : to_vector(successors(Each)))
        if (Ends.lookup(Header) == Each)
          endIterations(*Header, BackEdges, Sites > SitesBefore.lookup(Header), Waits);
    }
  }

private:
  void addPoint(Instruction &Inner) {
    IRBuilder<> Builder(&Inner);
    auto *Call = dyn_cast<CallInst>(&Inner);
    if (isVisibleVolatile(Inner))
      Device.callHook(Builder, "lockStep", Builder.getInt32(++Sites));
    else if (Call && Ordered.contains(Call->getCalledFunction()))
      surroundCall(*Call, "enterCall", Builder.getInt32(++Sites), "leaveCall", Device);
  }

  /// Lanes that `continue` wait there for the others.
  void endIterations(BasicBlock &Header,
                     ArrayRef<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges,
                     bool HasSites, bool Waits) {
    if (!HasSites && !Waits)
      return;
    SmallVector<BasicBlock *> Latches;
    for (const auto &[From, To] : BackEdges)
      if (To == &Header && !is_contained(Latches, From))
        Latches.push_back(const_cast<BasicBlock *>(From));
    BasicBlock *End = SplitBlockPredecessors(&Header, Latches, ".again");
    IRBuilder<> Builder(End->getTerminator());
    if (HasSites)
      Device.callHook(Builder, "lockStep", Builder.getInt32(++Sites));
    else
      Device.callHook(Builder, "spin", {});
  }

  DeviceModule &Device;
  /// The functions within which it matters where each lane is.
  DenseSet<const Function *> Ordered;
  unsigned Sites = 0;
};

} // namespace

void addSchedulingPoints(DeviceModule &Device) {
  keepLoadsInOrder(*Device.IR);
  Scheduler Points(Device);
  for (Function &Each : *Device.IR)
    if (Points.isScheduled(Each))
      Points.schedule(Each);
}

} // namespace unwarp
