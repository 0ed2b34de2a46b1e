// Barriers, and the control flow around them, stay outside the loops over rows. So do uniform
// loops: the rows then interleave, which hides the latency of each and sweeps memory in order.
#include "Schedule/Schedule.h"

#include "Analysis/SingleRow.h"
#include "Analysis/SpinWaits.h"
#include "Schedule/JoinLanes.h"

namespace unwarp {
namespace {

class BlockScheduler {
public:
  BlockScheduler(const Expr *Mask, Scheduling &State)
      : Mask(Mask), State(State), K(State.K), Levels(State.Levels),
        Rows(State.Memory,
             [this](Block Inside, Block &Out) { forEachRow(std::move(Inside), this->Mask, Out); }) {
  }

  Block run(Block Stmts) {
    for (Stmt &S : Stmts)
      visit(std::move(S));
    return std::move(Rows.finish());
  }

private:
  Block nested(Block Stmts, const Expr *Under) {
    return BlockScheduler(Under, State).run(std::move(Stmts));
  }

  void forEachRow(Block Inside, const Expr *Under, Block &Out) {
    const unsigned Origin = Inside.front().Origin;
    const ActiveLanes Whole{K.intConstant(0), laneCount(State.Shape, K), Under};
    Block Body = scheduleRow(std::move(Inside), Whole, State);
    if (State.Shape.rows() == 1 || Body.empty()) {
      append(Out, std::move(Body));
      return;
    }
    if (!Under->isTrue() &&
        !llvm::all_of(Body, [](const Stmt &S) { return S.is(StmtKind::LaneLoop); })) {
      Block Guarded;
      const Expr *Any = State.any(Under, Whole.First, Whole.Last, Level::Row, Origin, Guarded);
      Guarded.push_back(makeIf(Origin, Any, std::move(Body)));
      Body = std::move(Guarded);
    }
    Out.push_back({.Kind = StmtKind::RowLoop, .Origin = Origin, .Body = std::move(Body)});
  }

  bool isUniform(const Stmt &S) const {
    return !S.is(StmtKind::Fence) && Levels.of(S) == Level::Block;
  }

  bool mayWaitForRows(const Stmt &S) const {
    return State.Shape.rows() != 1 && contains(S, isWaitPoint);
  }

  /// Whether the rows should go through it together, for an operation that then serves them all.
  bool joinsRows(const Stmt &S) const {
    const BlockShape &Shape = State.Shape;
    const auto NeedsOwnRow = [](const Stmt &Inner) {
      return (Inner.orders() && !Inner.is(StmtKind::Lockstep)) || Inner.PerRow || Inner.OverLanes ||
             Inner.Remainder;
    };
    return Shape.Likely && Shape.rows() > 1 && Shape.Lanes != 0 &&
           Shape.Lanes == Shape.paddedLanes() && reachesBlockWide(S) && !contains(S, NeedsOwnRow);
  }

  bool reachesBlockWide(const Stmt &S) const {
    const auto Reaches = [&](const Stmt &Inner) { return reachesBlockWide(Inner); };
    return !S.PerThread && (isBlockWide(S, Levels) || llvm::any_of(S.Body, Reaches) ||
                            llvm::any_of(S.Else, Reaches));
  }

  bool staysOutside(const Stmt &S) const {
    if (containsBarrier(S))
      return true;
    if (S.PerRow)
      return false;
    if (mayWaitForRows(S) || (S.isBranch() && joinsRows(S)))
      return true;
    if (isUniform(S))
      return contains(
          S, [&](const Stmt &Inner) { return isUniform(Inner) && !Inner.is(StmtKind::If); });
    // One short row alone would wait for each iteration's result.
    return S.isLoop() && !S.PerThread && !S.Remainder && Levels.of(S) == Level::Lane &&
           State.Shape.maxLanes() < WarpSize && !containsLoop(S.Body);
  }

  void visit(Stmt S) {
    if (S.is(StmtKind::BarrierCount)) {
      S.Args = {forAllThreads("vote", K.both(Mask, S.condition()), S.Origin), K.intConstant(0),
                slots()};
      Rows.finish().push_back(std::move(S));
    } else if (S.isBarrier()) {
      Rows.finish().push_back(std::move(S));
    } else if (!contains(
                   S, [&](const Stmt &Inner) { return !isUniform(Inner) || Inner.isBarrier(); })) {
      Rows.addOutside(std::move(S));
    } else if (!S.isBranch() && joinsRows(S)) {
      joint(std::move(S));
    } else if (S.PerRow && !containsBarrier(S) && mayWaitForRows(S)) {
      // The others first send whatever signals come before it, and wait for it to end.
      Rows.finish();
      inRows(std::move(S));
      Rows.finish();
    } else if (!staysOutside(S)) {
      inRows(std::move(S));
    } else if (isUniform(S)) {
      S.Body = nested(std::move(S.Body), Mask);
      S.Else = nested(std::move(S.Else), Mask);
      Rows.finish().push_back(std::move(S));
    } else if (S.isLoop()) {
      maskedLoop(std::move(S));
    } else {
      maskedBranch(std::move(S));
    }
  }

  void inRows(Stmt S) {
    Block Local;
    if (S.isBranch() && State.Shape.rows() != 1)
      localizeRegisters(std::move(S), Level::Row, Levels, K, Local);
    else
      Local.push_back(std::move(S));
    for (Stmt &Part : Local)
      Rows.addInside(std::move(Part));
  }

  const Expr *slots() {
    return K.binary(Op::Mul, rowCount(State.Shape, K), laneCount(State.Shape, K));
  }

  const Expr *forAllThreads(const llvm::Twine &Name, const Expr *Value, unsigned Origin) {
    const Variable *Array = State.addRegister(Name, Value->Ty, Level::Lane);
    Stmt Set = makeAssign(Origin, Array, Value);
    if (Mask->isTrue())
      Rows.addInside(std::move(Set));
    else
      forEachRow(blockOf(std::move(Set)), K.truth(true), Rows.finish());
    return K.read(Array);
  }

  void joint(Stmt S) {
    const unsigned Origin = S.Origin;
    Block Operands;
    const auto Operand = [&](const llvm::Twine &Name, const Expr *Value, const Expr *IfInactive) {
      const Variable *Array = State.addRegister(Name, Value->Ty, Level::Lane);
      Operands.push_back(makeAssign(Origin, Array, K.select(Mask, Value, IfInactive)));
      return K.read(Array);
    };
    JointOperation Made =
        joinLanes(std::move(S), {K.intConstant(0), slots(), Mask}, Operand, State);
    forEachRow(std::move(Operands), K.truth(true), Rows.finish());
    Rows.finish().push_back(std::move(Made.ForAll));
    if (Made.ForEach)
      Rows.addInside(std::move(*Made.ForEach));
  }

  const Expr *anyThread(const Expr *Of, unsigned Origin) {
    return State.any(Of, K.intConstant(0), slots(), Level::Block, Origin, Rows.finish());
  }

  void maskedBranch(Stmt S) {
    const Expr *Then = forAllThreads("mask", K.both(Mask, S.condition()), S.Origin);
    const Expr *Else = S.Else.empty()
                           ? nullptr
                           : forAllThreads("mask", K.both(Mask, K.logicalNot(Then)), S.Origin);
    for (const auto &[Arm, Under] : armsInOrder(S, Then, Else)) {
      const Expr *Any = anyThread(Under, S.Origin);
      Rows.finish().push_back(makeIf(S.Origin, Any, nested(std::move(*Arm), Under)));
    }
  }

  void maskedLoop(Stmt S) {
    const Expr *Running = forAllThreads("running", K.both(Mask, S.condition()), S.Origin);
    const Expr *Any = anyThread(Running, S.Origin);
    const Stmt Test = Rows.finish().back();
    S.Body.push_back(makeAssign(S.Origin, Running->Var, S.condition()));
    Block Body = nested(std::move(S.Body), Running);
    Body.push_back(Test);
    Rows.finish().push_back(makeWhile(S.Origin, Any, std::move(Body)));
  }

  /// The threads that take part; at least one does.
  const Expr *Mask;
  Scheduling &State;
  Kernel &K;
  Uniformity &Levels;
  LoopGatherer Rows;
};

/// Whether each row walks along global memory of its own. In turn, rows that lie end to end are one
/// stream, which the CPU fetches ahead. Side by side they are several short ones.
bool streamsByRow(const Stmt &Loop, const Scheduling &State) {
  if (State.Shape.maxLanes() < WarpSize || containsLoop(Loop.Body))
    return false;
  const VariableSet Changing = assignedIn(Loop);
  const auto IsOfRow = [&](const Expr *E) {
    return E->Kind == Op::Read && State.Levels.of(E) == Level::Row && !Changing.test(E->Var->Id);
  };
  const auto ScalesRow = [&](const Expr *E) {
    return IsOfRow(E) ||
           (E->Kind == Op::Mul && !E->arg(1)->isConstant() && State.Levels.of(E) == Level::Row);
  };
  bool Streams = false;
  walkAccesses(Loop.Body, [&](const Expr *Address, bool) {
    Streams |= State.Levels.varies(Address) && State.Memory.isGlobal(Address) &&
               readsAny(Address, Changing) && contains(Address, ScalesRow);
  });
  // A step that is not a constant is that of a grid, or of a whole row of a matrix.
  const auto StepsByConstant = [&](const Stmt &S) {
    return S.is(StmtKind::Assign) && S.value()->addsConstant() &&
           S.value()->arg(0)->Var == S.Target &&
           S.value()->arg(1)->Bits <= uint64_t{8} * State.Shape.maxLanes() &&
           readsAny(Loop.condition(), assignedIn(S));
  };
  return Streams && llvm::any_of(Loop.Body, StepsByConstant);
}

/// Rows also run a loop one after another if together they carry more through it than the cache
/// holds. Returns whether it marked any.
bool markPerRowLoops(Block &Tree, const Scheduling &State) {
  constexpr uint64_t MaxBytes = 16 << 10;
  bool Marked = false;
  walkMutable(Tree, [&](Stmt &S) {
    if (!S.isLoop() ||
        contains(S, [](const Stmt &Inner) { return Inner.isBarrier() || isWaitPoint(Inner); }))
      return;
    uint64_t Bytes = 0;
    for (const unsigned Id : assignedIn(S) & liveAtEntry(S))
      if (const Variable *Register = State.K.variable(Id); State.Levels.of(Register) == Level::Lane)
        Bytes += Register->Ty->Size;
    S.PerRow = State.Shape.rows() != 1 &&
               ((Bytes * State.Shape.maxSlots() > MaxBytes && State.Shape.threads() != 0) ||
                streamsByRow(S, State));
    Marked |= S.PerRow;
  });
  return Marked;
}

/// Such a branch needs no masks for the whole block, whatever it waits for or draws from.
void markSingleRows(Block &Tree, const Scheduling &State) {
  const auto ConcernsBlock = [&](const Stmt &S) {
    return isWaitPoint(S) || isBlockWide(S, State.Levels);
  };
  if (State.Shape.rows() < 2 || !contains(Tree, ConcernsBlock))
    return;
  const Definitions Defined = findDefinitions(Tree);
  walkMutable(Tree, [&](Stmt &S) {
    if (S.is(StmtKind::If) && S.Else.empty() && contains(S.Body, ConcernsBlock))
      S.PerRow = admitsOneRow(S.condition(), Defined, State.Shape, State.K);
  });
}

} // namespace

Uniformity schedule(Block &Tree, Kernel &K, const BlockShape &Shape) {
  std::optional<Scheduling> State(std::in_place, Tree, K, Shape);
  // What such a loop leaves behind is each row's own.
  if (markPerRowLoops(Tree, *State))
    State.emplace(Tree, K, Shape);
  markSingleRows(Tree, *State);
  Tree = BlockScheduler(K.truth(true), *State).run(std::move(Tree));
  return std::move(State->Levels);
}

} // namespace unwarp
