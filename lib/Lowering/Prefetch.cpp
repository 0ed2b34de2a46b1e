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
constexpr uint64_t MaxTileRowBytes = 256;
constexpr size_t MaxTileStreams = 10;
constexpr unsigned MaxAddressSize = 64;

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

/// The rows of a tile are more streams than the hardware follows, so each block fetches a later
/// one's.
static void prefetchTiles(Block &Tree, const AffineAxis &Lanes, const Callee *Prefetch, Kernel &K) {
  const BlockShape &Shape = Lanes.Bounds.Shape;
  const Block Unchanged = Tree;
  const Definitions Defined = findDefinitions(Unchanged);
  const Expr *Later = K.binary(Op::Add, K.builtin(Builtin::BlockX), IterationsAhead);
  llvm::DenseSet<const Expr *> Seen;
  const std::function<void(Block &)> Visit = [&](Block &Stmts) {
    for (Stmt &S : std::exchange(Stmts, {})) {
      const auto Fetch = [&](const Expr *Address, bool) {
        const uint64_t Size = Address->Ty->Element->Size;
        const std::optional<Affine> Parts =
            rootObject(Address) ? std::nullopt : Lanes.split(Address);
        if (!Parts || Parts->Stride != static_cast<int64_t>(Size) ||
            Size * Shape.Lanes > MaxTileRowBytes || Lanes.Levels.of(Parts->Base) != Level::Row)
          return;
        const Expr *Start = Defined.resolve(Parts->Base, K);
        // Neighbours in the row share its cache lines.
        if (Start->Kind == Op::Element && Start->arg(1)->addsConstant() &&
            std::abs(Start->arg(1)->arg(1)->asSigned()) < Shape.Lanes)
          Start = K.element(Start->arg(0), Start->arg(1)->arg(0));
        const Expr *Ahead = K.replace(
            Start, [&](const Expr *E) { return E->is(Builtin::BlockX) ? Later : nullptr; });
        if (Ahead != Start && !Ahead->HasLoad && Ahead->Size <= MaxAddressSize &&
            Seen.size() < MaxTileStreams && Seen.insert(Ahead).second)
          Stmts.push_back({.Kind = StmtKind::Call,
                           .Origin = S.Origin,
                           .Args = {Ahead, K.constant(K.int32(), Size * Shape.Lanes)},
                           .Function = Prefetch});
      };
      if (S.is(StmtKind::If) && !Lanes.Levels.varies(S.condition())) {
        Visit(S.Body);
        Visit(S.Else);
      } else if (!S.isBranch()) {
        walkAccesses(S, Fetch);
      }
      Stmts.push_back(std::move(S));
    }
  };
  Visit(Tree);
}

void prefetchSweeps(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes) {
  const auto &[Levels, Bounds, Lanes] = LaneAnalysis(Tree, Shape, K);
  const Callee *Prefetch = K.addCallee({"lanes::prefetch", Callee::Pure});
  if (Shape.Size[1] > 1 && Shape.Lanes >= WarpSize / 4)
    prefetchTiles(Tree, Lanes, K.addCallee({"lanes::prefetchFar", Callee::Pure}), K);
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
