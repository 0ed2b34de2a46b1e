// The hardware follows a sweep, but not the jump to the next one.
#include "Lowering/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/Liveness.h"

#include "llvm/ADT/SetVector.h"

namespace unwarp {

constexpr int64_t IterationsAhead = 2;
/// Longer runs are found by the hardware in time.
constexpr uint64_t MaxRunBytes = 4096;
constexpr size_t MaxStreams = 4;

/// What the loop's counters will be some iterations on, for those with a step known only at run
/// time.
static llvm::DenseMap<const Expr *, const Expr *> countersAhead(const Stmt &Loop, Kernel &K) {
  const VariableSet Changing = assignedIn(Loop.Body);
  llvm::DenseMap<const Expr *, const Expr *> Ahead;
  for (const Stmt &S : Loop.Body) {
    if (!S.is(StmtKind::Assign) || !S.Target->Ty->isInt() || S.value()->Kind != Op::Add)
      continue;
    const Expr *Step = S.value()->arg(1);
    if (S.value()->arg(0) == K.read(S.Target) && !Step->HasLoad && !readsAny(Step, Changing) &&
        (!Step->isConstant() || Step->Bits > MaxThreads))
      Ahead[K.read(S.Target)] = K.add(K.read(S.Target), K.binary(Op::Mul, Step, IterationsAhead));
  }
  return Ahead;
}

void prefetchSweeps(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes) {
  const auto &[Levels, Bounds, Lanes] = LaneAnalysis(Tree, Shape, K);
  const Callee *Prefetch = K.addCallee({"lanes::prefetch", Callee::Pure});
  walkMutable(Tree, [&](Stmt &Loop) {
    if (!Loop.isLoop() || Levels.of(Loop) == Level::Lane || containsLoop(Loop.Body))
      return;
    const auto Ahead = countersAhead(Loop, K);
    VariableSet Unknown = assignedIn(Loop.Body);
    for (const auto &Counter : Ahead)
      Unknown.reset(Counter.first->Var->Id);

    llvm::SetVector<const Expr *> Runs;
    walkExprs(Loop.Body, [&](const Expr *E) {
      if (E->Kind != Op::Load || rootObject(E->arg(0)) ||
          E->Ty->Size * Shape.maxLanes() > MaxRunBytes)
        return;
      const std::optional<Affine> Parts = Lanes.split(E->arg(0));
      if (!Parts || Parts->Stride != static_cast<int64_t>(E->Ty->Size) || Parts->Base->HasLoad ||
          readsAny(Parts->Base, Unknown))
        return;
      if (const Expr *Later =
              K.replace(Parts->Base, [&](const Expr *Part) { return Ahead.lookup(Part); });
          Later != Parts->Base)
        Runs.insert(Later);
    });
    if (Runs.empty() || Runs.size() > MaxStreams)
      return;
    for (const Expr *Start : Runs) {
      const Expr *Bytes =
          K.binary(Op::Mul, laneCount(Shape, K), static_cast<int64_t>(Start->Ty->Element->Size));
      Loop.Body.insert(Loop.Body.begin(), {.Kind = StmtKind::Call,
                                           .Origin = Loop.Origin,
                                           .Args = {Start, Bytes},
                                           .Function = Prefetch});
    }
    Notes.push_back(
        K.remark(RemarkKind::Transformed, Loop.Origin, "this loop prefetches its next runs"));
  });
}

} // namespace unwarp
