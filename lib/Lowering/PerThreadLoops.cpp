// Lock-step pays when there is arithmetic to share or memory to load as vectors. A loop that mostly
// chases its own thread's data is faster left as it is, where it also keeps its locality.
#include "Lowering/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/CountedLoop.h"
#include "Analysis/Liveness.h"
#include "Lowering/Runs.h"

namespace unwarp {

void localizeRegisters(Stmt Branch, Level To, Uniformity &Levels, Kernel &K, Block &Out) {
  const VariableSet Needed = liveAtEntry(Branch);
  llvm::DenseMap<const Variable *, const Variable *> Own;
  for (const unsigned Id : assignedIn(Branch)) {
    const Variable *Outer = K.variable(Id);
    if (Levels.of(Outer) >= To)
      continue;
    const Variable *Local = Outer;
    if (Needed.test(Id)) {
      Local = Own[Outer] = K.cloneVariable(Outer);
      Out.push_back(makeAssign(Branch.Origin, Local, K.read(Outer)));
    }
    Levels.Levels[Local] = To;
  }
  K.replaceAll(Branch, [&](const Expr *E) -> const Expr * {
    const Variable *Copy = E->Kind == Op::Read ? Own.lookup(E->Var) : nullptr;
    return Copy ? K.read(Copy) : nullptr;
  });
  walkMutable(Branch, [&](Stmt &S) {
    if (const Variable *Copy = Own.lookup(S.Target))
      S.Target = Copy;
  });
  Out.push_back(std::move(Branch));
}

/// A search that halves its range: one thread alone would mispredict every other step, and all
/// threads take about as many.
static bool bisects(const Stmt &Loop, const Uniformity &Levels) {
  bool Halves = false;
  walkExprs(Loop.Body, [&](const Expr *E) {
    Halves |= E->Ty->isInt() && ((E->Kind == Op::Div && E->arg(1)->isInt(2)) ||
                                 (E->Kind == Op::Shr && E->arg(1)->isInt(1)));
  });
  const auto Chooses = [&](const Stmt &S) {
    return S.is(StmtKind::If) ? Levels.varies(S.condition())
                              : S.is(StmtKind::Assign) && S.value()->Kind == Op::Select;
  };
  return Halves && contains(Loop.Body, Chooses) && !contains(Loop.Body, [](const Stmt &S) {
           return !S.is(StmtKind::Assign) && !S.is(StmtKind::If);
         });
}

/// An addition that comes free with its product.
static bool fuses(const Expr *E) {
  return (E->Kind == Op::Add || E->Kind == Op::Sub) &&
         llvm::any_of(E->Args, [](const Expr *Arg) { return Arg->Kind == Op::Mul; });
}

/// In scalar operations per lane: what lock-step saves, less what it costs.
static int64_t gainFromLockstep(const Stmt &Loop, const AffineAxis &Lanes) {
  constexpr int64_t CallCost = 2;
  // Much of a gather's time does not depend on its width.
  const int64_t GatherCost = Lanes.Bounds.Shape.maxLanes() < WarpSize / 2 ? 5 : 3;
  constexpr int64_t CallGain = 8;
  constexpr int64_t RowCallGain = 40;
  constexpr int64_t DivergenceCost = 4;
  const bool Diverges = Lanes.Levels.varies(Loop.condition()) && !Loop.Remainder;
  int64_t Gain = 0;
  int64_t Costs = 0;
  const auto Access = [&](const Expr *Address) {
    const enum Access Kind = classifyAccess(Address, Lanes);
    const Variable *Object = rootObject(Address);
    const std::optional<Affine> Parts = Lanes.split(Address);
    if (Kind == Access::Uniform)
      return;
    if (Kind == Access::Contiguous)
      Gain += 2;
    else if (Kind == Access::Scattered || (Parts && std::abs(Parts->Stride) > 64))
      Costs += GatherCost;
    else if (Object && Object->Where != Space::Global)
      Costs += 1;
  };
  walkExprs(Loop, [&](const Expr *E) {
    if (E->Kind == Op::Load)
      Access(E->arg(0));
    else if (E->Kind == Op::Call && E->Function->Kind == Callee::Pure)
      Costs += CallCost;
    else if ((E->Kind == Op::Call || E->Kind == Op::Div) && E->Ty->isFloat())
      Gain += CallGain;
    else if (E->Kind >= Op::Add && Lanes.Levels.varies(E) && !fuses(E) &&
             (E->Ty->isFloat() || E->Kind >= Op::Shl))
      ++Gain;
  });
  walk(Loop, [&](const Stmt &S) {
    if (S.is(StmtKind::Store))
      Access(S.address());
    else if (Lanes.Levels.callsByRow(S))
      Gain += RowCallGain;
    else if (S.is(StmtKind::Call) || S.is(StmtKind::Atomic))
      Costs += CallCost;
  });
  return Gain - Costs * (Diverges ? DivergenceCost : 1) - (Costs != 0 ? 1 : 0);
}

/// A long floating-point sum, in which one thread alone would wait for each addition.
static bool waitsForSums(const Stmt &Loop, const Uniformity &Levels) {
  constexpr uint64_t MaxSize = 50;
  constexpr int64_t MinTrips = 32;
  const std::optional<CountedLoop> Counted = matchCountedLoop(Loop);
  if (!Counted || Levels.varies(Loop.condition()) || sizeOf(Loop.Body) > MaxSize ||
      (Counted->Limit->isConstant() && Counted->Limit->value() < MinTrips * Counted->Step))
    return false;
  const auto Sums = [](const Stmt &S) {
    return S.value()->Ty->isFloat() && contains(S.value(), [&](const Expr *E) {
             return S.Target ? E->Var == S.Target : E->Kind == Op::Load && E->arg(0) == S.address();
           });
  };
  const auto IsSimple = [](const Stmt &S) {
    return S.is(StmtKind::Assign) || S.is(StmtKind::Store);
  };
  return llvm::all_of(Loop.Body, IsSimple) && llvm::any_of(Loop.Body, Sums);
}

/// A few threads take turns, so that their sums overlap and their streams still fit the prefetcher.
static Block takeTurns(Stmt Loop, LaneSpan Span, Uniformity &Levels, Kernel &K) {
  constexpr int64_t Threads = 8;
  for (Stmt &S : Loop.Body)
    S.PerThread = Levels.of(S) == Level::Lane;
  Block Body;
  localizeRegisters(std::move(Loop), Level::Lane, Levels, K, Body);
  const auto Length = [&](const Expr *First, Block &) {
    return K.binary(Op::Min, K.binary(Op::Sub, Span.Last, First), Threads);
  };
  return forEachRun(Span, std::move(Body), Length, K);
}

static void mark(Block &Stmts, LaneSpan Span, const Liveness &Live, Uniformity &Levels,
                 const AffineAxis &Lanes, Kernel &K) {
  Block Result;
  for (Stmt &S : Stmts) {
    const auto NeedsLockstep = [](const Stmt &Inner) {
      return Inner.isMeeting() || Inner.OverLanes;
    };
    const auto Sums = [&](const Stmt &Inner) {
      return Inner.isLoop() && waitsForSums(Inner, Levels);
    };
    const bool HoldsSums = S.isLoop() && !Levels.varies(S.condition()) && contains(S.Body, Sums);
    bool PerThread = S.isLoop() && !HoldsSums && !contains(S, NeedsLockstep) &&
                     !bisects(S, Levels) && gainFromLockstep(S, Lanes) < 0;
    // A uniform result would become a varying one.
    if (PerThread)
      for (const unsigned Id : assignedIn(S) & Live.find(&S)->second.After)
        PerThread &= Levels.of(K.variable(Id)) == Level::Lane;
    if (PerThread && Lanes.Bounds.Shape.SmallGrid && waitsForSums(S, Levels)) {
      append(Result, takeTurns(std::move(S), Span, Levels, K));
      continue;
    }
    if (PerThread) {
      S.PerThread = true;
      localizeRegisters(std::move(S), Level::Lane, Levels, K, Result);
      continue;
    }
    if (S.isBranch()) {
      mark(S.Body, runOf(S).value_or(Span), Live, Levels, Lanes, K);
      mark(S.Else, Span, Live, Levels, Lanes, K);
    }
    Result.push_back(std::move(S));
  }
  Stmts = std::move(Result);
}

void markPerThreadLoops(Block &Tree, Kernel &K, const BlockShape &Shape) {
  Uniformity Levels = analyzeUniformity(Tree);
  const Ranges Bounds(Tree, Shape);
  mark(Tree, {K.intConstant(0), laneCount(Shape, K)}, analyzeLiveness(Tree), Levels,
       {Level::Lane, Levels, Bounds, K}, K);
}

} // namespace unwarp
