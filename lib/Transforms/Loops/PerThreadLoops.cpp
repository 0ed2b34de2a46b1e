// Lock-step pays when there is arithmetic to share or memory to load as vectors. A loop that mostly
// chases its own thread's data is faster left as it is, where it also keeps its locality.
#include "Transforms/Passes.h"

#include "Analysis/CountedLoop.h"
#include "Analysis/Liveness.h"
#include "Analysis/StrideEstimates.h"
#include "Analysis/StridedAccesses.h"
#include "Analysis/VectorCost.h"
#include "Transforms/Loops/UnrollAndJam.h"
#include "Transforms/Specialize/StripMining.h"

namespace unwarp {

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

/// A loop around a compare-and-swap. In lock-step, the lanes would undo each other's tries.
static bool retries(const Stmt &Loop) {
  return !containsLoop(Loop.Body) && contains(Loop.Body, [](const Stmt &S) {
    return S.is(StmtKind::Atomic) && S.Atomic == AtomicKind::Swap && S.Target;
  });
}

/// A loop that maps consecutive elements of the thread's own to others, which the host compiler can
/// vectorize as it stands.
static bool vectorizesAlone(const Stmt &Loop, const AffineAxis &Lanes) {
  const auto Strided = findStridedAccesses(Loop, Lanes.Pool);
  if (Strided.empty() || (liveAtEntry(Loop.Body) & assignedIn(Loop.Body)).count() != 1)
    return false;
  bool Scatters = false;
  bool Consecutive = true;
  walkAccesses(Loop.Body, [&](const Expr *Address, bool Stores) {
    const Access Kind = classifyAccess(Address, Lanes);
    Scatters |= Stores && Kind >= Access::Strided;
    Consecutive &= Strided.lookup(Address).BytesPerIteration ==
                       static_cast<int64_t>(Address->Ty->Element->Size) ||
                   (!Stores && !readsAny(Address, assignedIn(Loop.Body)));
  });
  return Scatters && Consecutive && !contains(Loop.Body, [](const Stmt &S) {
           return (!S.is(StmtKind::Assign) && !S.is(StmtKind::Store)) ||
                  contains(S.value(), std::mem_fn(&Expr::isScalarCall));
         });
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
  return stripMine(Span, std::move(Body), Length, K);
}

/// A large `switch`. In lock-step, each case would cost a mask and a test.
static bool hasManyCases(const Stmt &S, const Uniformity &Levels) {
  constexpr unsigned MaxCases = 24;
  unsigned Cases = 0;
  for (const Stmt *Case = &S; Case && Case->is(StmtKind::If) && Levels.varies(Case->condition());
       ++Cases)
    Case = Case->Else.empty() ? nullptr : &Case->Else.back();
  return Cases > MaxCases;
}

/// A loop whose iterations are dealt out to the threads, over tensors whose strides the launch
/// gives. Its accesses look scattered, and are mostly consecutive.
static bool sweeps(const Stmt &Loop, const AffineAxis &Lanes, const StrideEstimator &Estimator) {
  const VariableSet Changing = assignedIn(Loop.Body);
  const bool DealsOut = contains(Loop.condition(), [&](const Expr *E) {
    return E->Kind == Op::Lt && readsAny(E->arg(0), Changing) && !Lanes.Levels.varies(E->arg(1)) &&
           Estimator.of(E->arg(0)) == StrideEstimate{1};
  });
  bool Follows = DealsOut && Lanes.Bounds.Shape.Likely && Lanes.Bounds.Shape.target().hasVectors();
  walkAccesses(Loop.Body, [&](const Expr *Address, bool) {
    Follows = Follows && Estimator.followsFromIndex(Address);
  });
  return Follows && !containsLoop(Loop.Body) && !isScalar(Loop, Lanes);
}

using Addresses = llvm::DenseSet<const Expr *>;

/// The addresses at which a thread walks along its own memory, in loops whose iterations will be
/// jammed. Each lane can then load several at once.
static Addresses findJammedWalks(const Block &Tree, const AffineAxis &Lanes) {
  Addresses Found;
  walk(Tree, [&](const Stmt &S) {
    if (jamFactor(S, Lanes) >= 4 && Lanes.Bounds.Shape.target().hasVectors())
      for (const auto &[Address, Moves] : findStridedAccesses(S, Lanes.Pool))
        if (Moves.BytesPerIteration == static_cast<int64_t>(Address->Ty->Element->Size) &&
            classifyAccess(Address, Lanes) >= Access::Strided)
          Found.insert(Address);
  });
  return Found;
}

namespace {

struct Guesses {
  StrideEstimator Strides;
  Addresses Transposed;
};

} // namespace

static void mark(Block &Stmts, LaneSpan Span, const Liveness &Live, Uniformity &Levels,
                 const AffineAxis &Lanes, const Guesses &Known, Kernel &K) {
  Block Result;
  for (Stmt &S : Stmts) {
    const auto NeedsLockstep = [](const Stmt &Inner) {
      return Inner.isMeeting() || Inner.OverLanes;
    };
    const auto Sums = [&](const Stmt &Inner) {
      return Inner.isLoop() && waitsForSums(Inner, Levels);
    };
    const bool HoldsSums = S.isLoop() && !Levels.varies(S.condition()) && contains(S.Body, Sums);
    const bool IsBetterAlone =
        S.isLoop() ? retries(S) || (Lanes.Bounds.Shape.Likely && vectorizesAlone(S, Lanes)) ||
                         (!HoldsSums && !bisects(S, Levels) &&
                          gainFromLockstep(S, Lanes, Known.Transposed) < 0 &&
                          !sweeps(S, Lanes, Known.Strides))
                   : hasManyCases(S, Levels);
    bool PerThread = IsBetterAlone && !contains(S, NeedsLockstep);
    // A uniform result would become a varying one.
    if (PerThread)
      for (const unsigned Id : assignedIn(S) & Live.find(&S)->second.After)
        PerThread &= Levels.of(K.variable(Id)) == Level::Lane;
    if (PerThread && Lanes.Bounds.Shape.Likely && Sums(S)) {
      append(Result, takeTurns(std::move(S), Span, Levels, K));
      continue;
    }
    if (PerThread) {
      S.PerThread = true;
      localizeRegisters(std::move(S), Level::Lane, Levels, K, Result);
      continue;
    }
    if (S.isBranch() && !S.PerThread) {
      mark(S.Body, stripOf(S).value_or(Span), Live, Levels, Lanes, Known, K);
      mark(S.Else, Span, Live, Levels, Lanes, Known, K);
    }
    Result.push_back(std::move(S));
  }
  Stmts = std::move(Result);
}

void markPerThreadLoops(Block &Tree, Kernel &K, const BlockShape &Shape) {
  auto [Levels, Bounds, Lanes] = LaneAnalysis(Tree, Shape, K);
  mark(Tree, {K.intConstant(0), laneCount(Shape, K)}, analyzeLiveness(Tree), Levels, Lanes,
       {{Tree, Lanes}, Shape.Likely ? findJammedWalks(Tree, Lanes) : Addresses()}, K);
}

} // namespace unwarp
