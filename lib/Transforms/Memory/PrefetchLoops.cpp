// The hardware does not foresee the jump from one sweep to the next, and it falls behind a sweep
// with much work between its loads.
#include "Transforms/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/Dependence.h"
#include "Analysis/Displacement.h"
#include "Analysis/LanePatterns.h"
#include "Analysis/Liveness.h"
#include "Transforms/Memory/Prefetch.h"

#include "llvm/ADT/DenseSet.h"

namespace unwarp {

constexpr int64_t IterationsAhead = 3;
/// Longer runs are found by the hardware in time.
constexpr uint64_t MaxRunBytes = 4096;
constexpr size_t MaxStreams = 5;

/// What the loop's counters will be some iterations on. Only one that jumps counts, unless the
/// loop has phases or the lanes leave it one by one; square tiles tend to be in the cache from
/// other blocks.
static llvm::DenseMap<const Expr *, const Expr *>
countersAhead(const Stmt &Loop, const AffineAxis &Lanes, Kernel &K) {
  const VariableSet Changing = assignedIn(Loop.Body);
  const bool AllCount = (Lanes.Bounds.Shape.rows() == 1 && containsBarrier(Loop.Body)) ||
                        Lanes.Levels.varies(Loop.condition());
  llvm::DenseMap<const Expr *, const Expr *> Ahead;
  for (const Stmt &S : Loop.Body) {
    if (!S.is(StmtKind::Assign) || !S.Target->Ty->isInt() || S.value()->Kind != Op::Add)
      continue;
    const Expr *Step = S.value()->arg(1);
    if (S.value()->arg(0) == K.read(S.Target) && !Step->HasLoad && !readsAny(Step, Changing) &&
        (AllCount || !Step->isConstant() || Step->Bits > MaxThreads))
      Ahead[K.read(S.Target)] = K.add(K.read(S.Target), K.binary(Op::Mul, Step, IterationsAhead));
  }
  return Ahead;
}

/// Where the contiguous accesses of the loop will start some iterations on.
static llvm::SmallVector<const Expr *> runsAhead(const Stmt &Loop, const AffineAxis &Lanes,
                                                 Kernel &K) {
  const auto Ahead = countersAhead(Loop, Lanes, K);
  const Definitions Defined = findDefinitions(Loop.Body);
  VariableSet Unknown = assignedIn(Loop.Body);
  for (const auto &Counter : Ahead)
    Unknown.reset(Counter.first->Var->Id);

  llvm::SmallVector<const Expr *> Runs;
  walkAccesses(Loop.Body, [&](const Expr *Address, bool) {
    const uint64_t Size = Address->Ty->Element->Size;
    if (rootObject(Address) || Size * Lanes.Bounds.Shape.maxLanes() > MaxRunBytes)
      return;
    const std::optional<Affine> Parts = Lanes.split(Address);
    if (!Parts || Parts->Stride != static_cast<int64_t>(Size))
      return;
    const Expr *Now = Defined.resolve(Parts->Base, K);
    const Expr *Later = K.replace(Now, [&](const Expr *Part) { return Ahead.lookup(Part); });
    const auto IsNear = [&](const Expr *Other) {
      return std::abs(constantDistance(Later, Other, K).value_or(CacheLine)) < CacheLine;
    };
    const bool GoesOn = Lanes.Levels.varies(Loop.condition())
                            ? constantDistance(Now, Later, K).has_value()
                            : IsNear(Now);
    if (!Now->HasLoad && !readsAny(Now, Unknown) && !GoesOn && llvm::none_of(Runs, IsNear))
      Runs.push_back(Later);
  });
  return Runs;
}

namespace {

struct Run {
  const Expr *Start, *Bytes;
};

} // namespace

/// Whether the value follows from the block's number, given the registers that do.
static bool isOfBlock(const Expr *Value, const VariableSet &OfBlock) {
  return readsAny(Value, OfBlock) ||
         contains(Value, [](const Expr *E) { return E->is(Builtin::BlockX); });
}

/// What the loop will load further along the streams that belong to its block.
static llvm::SmallVector<Run> streamsAhead(const Stmt &Loop, const AffineAxis &Lanes,
                                           const VariableSet &OfBlock, Kernel &K) {
  constexpr int64_t Distance = 2048;
  constexpr uint64_t MinWork = 60;
  llvm::SmallVector<Run> Runs;
  if (sizeOf(Loop.Body) < MinWork || containsBarrier(Loop.Body))
    return Runs;
  const Definitions Defined = findDefinitions(Loop.Body);
  VariableSet Unknown = assignedIn(Loop.Body);
  llvm::DenseMap<const Expr *, const Expr *> Stepped;
  for (const Stmt &S : Loop.Body)
    if (S.is(StmtKind::Assign) && S.value()->addsConstant() && S.value()->arg(0)->Var == S.Target) {
      Stepped[K.read(S.Target)] = S.value();
      Unknown.reset(S.Target->Id);
    }
  LanePatterns Patterns(Lanes);
  llvm::DenseSet<const Expr *> Fetched;
  walkAccesses(Loop.Body, [&](const Expr *Address, bool Stores) {
    if (Stores || rootObject(Address) || !Lanes.Levels.varies(Address))
      return;
    const std::optional<LanePattern> Parts = Patterns.split(Defined.resolve(Address, K));
    if (!Parts || Parts->Base->HasLoad || readsAny(Parts->Base, Unknown))
      return;
    const Expr *Now = Parts->Base;
    const Expr *Next = K.replace(Now, [&](const Expr *Part) { return Stepped.lookup(Part); });
    const int64_t Step = constantDistance(Now, Next, K).value_or(0);
    if (Step < CacheLine || Step > Distance || !isOfBlock(Now, OfBlock) ||
        !Fetched.insert(splitDisplacement(Now, K).Base).second)
      return;
    // The block's other rows take the rest of the step.
    const uint64_t Span =
        std::ranges::max(Patterns.values(Parts->Offset).take_front(Lanes.Bounds.Shape.maxLanes()));
    const auto Ahead = static_cast<int64_t>(llvm::alignTo(Distance, Step));
    const auto Bytes =
        static_cast<int64_t>(std::min<uint64_t>(Step, llvm::alignTo(Span + 1, CacheLine)));
    Runs.push_back({bytesPast(Now, K.intConstant(Ahead), K), K.intConstant(Bytes)});
  });
  return Runs;
}

void prefetchLoops(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes) {
  if (!containsLoop(Tree))
    return;
  const auto &[Levels, Bounds, Lanes] = LaneAnalysis(Tree, Shape, K);
  VariableSet OfBlock;
  llvm::DenseSet<const Stmt *> Alone;
  walk(Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::Assign) && isOfBlock(S.value(), OfBlock))
      OfBlock.set(S.Target->Id);
    if (S.PerThread)
      walk(S, [&](const Stmt &Inner) { Alone.insert(&Inner); });
  });
  walkMutable(Tree, [&](Stmt &Loop) {
    if (!Loop.isLoop() || containsLoop(Loop.Body) || Alone.contains(&Loop) ||
        (Loop.Remainder && Levels.varies(Loop.condition())))
      return;
    llvm::SmallVector<Run> Runs = streamsAhead(Loop, Lanes, OfBlock, K);
    for (const Expr *Start : runsAhead(Loop, Lanes, K))
      Runs.push_back({Start, K.binary(Op::Mul, laneCount(Shape, K),
                                      static_cast<int64_t>(Start->Ty->Element->Size))});
    if (Runs.empty() || Runs.size() > MaxStreams)
      return;
    for (const auto [Start, Bytes] : Runs)
      Loop.Body.insert(Loop.Body.begin(), makePrefetch(Loop.Origin, Start, Bytes, K));
    Notes.push_back(
        K.remark(RemarkKind::Transformed, Loop.Origin, "this loop prefetches its next runs"));
  });
}

} // namespace unwarp
