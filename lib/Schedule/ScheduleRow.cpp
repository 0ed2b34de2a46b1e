// Within a row, uniform statements and branches stay as they are, and runs of varying statements
// become lane loops. A varying branch becomes, by preference: shorter bounds, an `if` inside the
// lane loop, or a mask.
#include "Analysis/Displacement.h"
#include "Schedule/JoinLanes.h"
#include "Transforms/Specialize/StripMining.h"

namespace unwarp {
namespace {

/// A larger branch gets a mask, so that it is skipped when no lane takes it.
constexpr uint64_t MaxInlineBranch = 400;
/// With less vector work than this, a loop of its own costs more than it saves.
constexpr uint64_t MinVectorWork = 3;
constexpr uint64_t MaxScalarBranch = 60;
constexpr int MaxBroadcasts = 16;

class RowScheduler {
public:
  RowScheduler(const ActiveLanes &Active, Scheduling &State)
      : Active(Active), State(State), K(State.K), Levels(State.Levels),
        Loop(State.Memory, [this](Block Inside, Block &Out) { close(std::move(Inside), Out); }) {}

  Block run(Block Stmts) {
    const bool Spills = llvm::count_if(Stmts, [&](const Stmt &S) { return isCostlyBroadcast(S); }) >
                        2 * MaxBroadcasts;
    int Broadcasts = 0;
    for (Stmt &S : Stmts) {
      if (Spills && isCostlyBroadcast(S) && Broadcasts++ % MaxBroadcasts == 0)
        Loop.finish();
      visit(std::move(S));
    }
    return std::move(Loop.finish());
  }

private:
  bool isMasked() const { return !Active.Mask->isTrue(); }
  /// Such a row is one or two vectors however few of its lanes are active.
  bool isShortRow() const { return State.Shape.maxLanes() <= WarpSize; }

  void visit(Stmt S) {
    const bool Varies = Levels.of(S) == Level::Lane;
    if (S.isWarpOperation() || S.is(StmtKind::Fence)) {
      meeting(std::move(S));
    } else if (!contains(S, [&](const Stmt &Inner) {
                 return Levels.of(Inner) == Level::Lane || Inner.is(StmtKind::Fence);
               })) {
      Loop.addOutside(std::move(S));
    } else if (!Varies) {
      S.Body = scheduleRow(std::move(S.Body), Active, State);
      S.Else = scheduleRow(std::move(S.Else), Active, State);
      Loop.finish().push_back(std::move(S));
    } else if (S.PerThread) {
      addLanes(std::move(S));
    } else if (S.isLoop()) {
      maskedLoop(std::move(S));
    } else if (const std::optional<LaneSpan> Run = stripOf(S);
               Run && !Levels.varies(Run->First) && !Levels.varies(Run->Last) &&
               !(isShortRow() && isCheapAsSelect(S))) {
      restrictTo(*Run, std::move(S));
    } else if (S.is(StmtKind::If)) {
      branch(std::move(S));
    } else if (canCombine(S, Levels) || Levels.callsByRow(S)) {
      joint(std::move(S));
    } else {
      simple(std::move(S));
    }
  }

  /// Compilers broadcast each uniform operand ahead of the lane loop, and spill those that do not
  /// fit in registers. A loop over a few vectors does not earn that back.
  bool isCostlyBroadcast(const Stmt &S) const {
    return S.is(StmtKind::Assign) && S.Target->Ty->isFloat() && Levels.of(S) != Level::Lane &&
           State.Shape.maxLanes() <= 2 * WarpSize &&
           State.Shape.maxLanes() * S.Target->Ty->Size > State.Shape.target().bytes();
  }

  // Lane loops.

  void addLanes(Stmt S) {
    const unsigned Origin = S.Origin;
    Loop.addInside(isMasked() ? makeIf(Origin, Active.Mask, blockOf(std::move(S))) : std::move(S));
  }

  /// An array with `Value` for every lane within the bounds, whatever its mask.
  const Expr *forAllLanes(const llvm::Twine &Name, const Expr *Value, unsigned Origin) {
    const Variable *Array = State.addRegister(Name, Value->Ty, Level::Lane);
    Loop.addInside(makeAssign(Origin, Array, Value));
    return K.read(Array);
  }

  /// The one index of `tile[y][x]`, if it takes work to get it.
  const Expr *flatIndex(const Expr *Address) {
    const Variable *Object = Address->isOffset() ? rootObject(Address) : nullptr;
    const Expr *Index = Object && Object->isShared() && rootPointer(Address) != Address->arg(0)
                            ? wordIndex(Address, Address->Ty->Element->Size, K)
                            : nullptr;
    return Index && vectorWork(Index, State.Lanes) >= 2 * MinVectorWork ? Index : nullptr;
  }

  /// The operands of a scalar statement can still be computed as vectors.
  const Expr *precompute(const Expr *E, unsigned Origin) {
    if (const Expr *Index = flatIndex(E))
      return K.element(K.castToPointer(K.addressOf(rootObject(E)), E->Ty->Element),
                       toArray(Index, Origin));
    if (E->isOffset()) {
      llvm::SmallVector<const Expr *, 2> Args;
      for (const Expr *Arg : E->Args)
        Args.push_back(precompute(Arg, Origin));
      return K.rebuild(E, Args);
    }
    if (vectorWork(E, State.Lanes) < MinVectorWork)
      return E;
    return toArray(E, Origin);
  }

  const Expr *toArray(const Expr *E, unsigned Origin) {
    const Variable *Array = State.addRegister("operand", E->Ty, Level::Lane);
    simple(makeAssign(Origin, Array, E));
    return K.read(Array);
  }

  /// And a vector statement leaves what it cannot do to a scalar one.
  const Expr *withoutScalarParts(const Expr *E, unsigned Origin) {
    llvm::SmallVector<const Expr *, 3> Args;
    for (const Expr *Arg : E->Args) {
      const bool Conditional = E->chooses() && !Args.empty() && Arg->HasLoad;
      Args.push_back(Conditional            ? Arg
                     : hasNoVectorForm(Arg) ? toArray(Arg, Origin)
                                            : withoutScalarParts(Arg, Origin));
    }
    return K.rebuild(E, Args);
  }

  void simple(Stmt S) {
    if (S.is(StmtKind::Assign) && !hasNoVectorForm(S.value()) &&
        vectorWork(S.value(), State.Lanes) >= 2 * MinVectorWork)
      S.Args[0] = withoutScalarParts(S.value(), S.Origin);
    if (!S.is(StmtKind::Assign) && isScalar(S, State.Lanes))
      for (const Expr *&Arg : S.Args)
        Arg = precompute(Arg, S.Origin);
    addLanes(std::move(S));
  }

  void close(Block Inside, Block &Out) {
    struct Run {
      Block Stmts;
      bool Scalar;
    };
    std::vector<Run> Runs;
    for (Stmt &S : Inside) {
      const bool Scalar = isScalar(S, State.Lanes);
      if (Runs.empty() || Runs.back().Scalar != Scalar)
        Runs.push_back({{}, Scalar});
      Runs.back().Stmts.push_back(std::move(S));
    }
    // A scalar loop under one mask skips to its lanes, so it should take nothing else along.
    const bool SkipsLanes = llvm::all_of(Runs, [](const Run &Each) {
      const Stmt &First = Each.Stmts.front();
      return !Each.Scalar || (Each.Stmts.size() == 1 && First.is(StmtKind::If) &&
                              First.condition()->Kind == Op::Read);
    });
    const size_t Start = Out.size();
    for (Run &Next : Runs) {
      const bool Vector = !Next.Scalar && (SkipsLanes || worthALoop(Next.Stmts)) &&
                          !mostlyStrides(Next.Stmts, State.Lanes);
      if (Out.size() == Start || Out.back().Vector != Vector)
        Out.push_back({.Kind = StmtKind::LaneLoop,
                       .Origin = Next.Stmts.front().Origin,
                       .Args = {Active.First, Active.Last},
                       .Vector = Vector});
      for (Stmt &S : Next.Stmts)
        appendUnderOneMask(std::move(S), Out.back().Body);
    }
    for (Stmt &Made : llvm::drop_begin(Out, Start))
      Made.Vector |= State.Shape.target().hasVectors() && onlyLoadsVolatileWords(Made.Body);
  }

  /// In a loop of its own, no other access can change places with such a load.
  bool onlyLoadsVolatileWords(const Block &Stmts) const {
    if (Stmts.size() != 1)
      return false;
    const Stmt &S = Stmts.front();
    if (S.is(StmtKind::If))
      return !S.PerThread && S.condition()->Kind == Op::Read && S.Else.empty() &&
             onlyLoadsVolatileWords(S.Body);
    return S.is(StmtKind::Assign) && !S.PerThread && S.value()->Kind == Op::Load &&
           S.value()->Ty->Size == 4 && Levels.varies(S.value()) &&
           !contains(S.value()->arg(0), hasNoVectorForm);
  }

  bool worthALoop(const Block &Stmts) const {
    uint64_t Work = 0;
    walk(Stmts, [&](const Stmt &S) {
      // A scalar loop skips straight to the lanes of a mask that is ready.
      Work += S.is(StmtKind::Store) ? 1 : S.Target && S.Target->Ty->isBool() ? MinVectorWork : 0;
      for (const Expr *Arg : S.Args)
        Work += vectorWork(Arg, State.Lanes);
    });
    return Work >= MinVectorWork;
  }

  void appendUnderOneMask(Stmt S, Block &Body) const {
    const auto IsMasked = [&](const Stmt &Other) {
      return isMasked() && Other.is(StmtKind::If) && Other.condition() == Active.Mask &&
             Other.Else.empty();
    };
    if (!Body.empty() && IsMasked(S) && IsMasked(Body.back()))
      append(Body.back().Body, std::move(S.Body));
    else
      Body.push_back(std::move(S));
  }

  // Varying branches.

  bool fitsInLane(const Block &Arm) const {
    return llvm::all_of(Arm, [&](const Stmt &S) {
      if (S.is(StmtKind::If) && !S.PerThread)
        return (S.Else.empty() || Levels.varies(S.condition())) && fitsInLane(S.Body) &&
               fitsInLane(S.Else);
      return Levels.of(S) == Level::Lane && !S.isWarpOperation() && !S.is(StmtKind::Call) &&
             (!S.isLoop() || S.PerThread) && !canCombine(S, Levels);
    });
  }

  bool isCheapAsSelect(const Stmt &Branch) const {
    return fitsInLane(Branch.Body) && !isScalar(Branch, State.Lanes);
  }

  void branch(Stmt S) {
    const bool InLane = fitsInLane(S.Body) && fitsInLane(S.Else);
    const bool Scalar = isScalar(S, State.Lanes);
    if (S.Else.empty() && (splitUniformTerm(S) || narrow(S)))
      return;
    const bool HasOwnLoop = containsLoop(S);
    if (InLane && (HasOwnLoop || sizeOf(S) <= (Scalar ? MaxScalarBranch : MaxInlineBranch))) {
      if (Scalar && S.Else.empty()) {
        S.Args[0] = forAllLanes("mask", K.both(Active.Mask, S.condition()), S.Origin);
        Loop.addInside(std::move(S));
      } else {
        addLanes(std::move(S));
      }
      return;
    }
    const Expr *Then = forAllLanes("mask", K.both(Active.Mask, S.condition()), S.Origin);
    const Expr *Else = S.Else.empty()
                           ? nullptr
                           : forAllLanes("mask", K.both(Active.Mask, K.logicalNot(Then)), S.Origin);
    for (const auto &[Arm, Mask] : armsInOrder(S, Then, Else))
      runIfAny(std::move(*Arm), {Active.First, Active.Last, Mask}, S.Origin);
  }

  void runIfAny(Block Stmts, const ActiveLanes &Some, unsigned Origin) {
    Block &Out = Loop.finish();
    const Expr *Any = Some.Mask->isTrue()
                          ? K.binary(Op::Lt, Some.First, Some.Last)
                          : State.any(Some.Mask, Some.First, Some.Last, Level::Row, Origin, Out);
    if (Any->isTrue())
      append(Out, scheduleRow(std::move(Stmts), Some, State));
    else if (!Any->isFalse())
      Out.push_back(makeIf(Origin, Any, scheduleRow(std::move(Stmts), Some, State)));
  }

  /// The body under the terms of the condition other than `Taken`.
  Block underOtherTerms(Stmt &S, const Expr *Taken) {
    const Expr *Rest = K.truth(true);
    for (const Expr *Term : operandsOf(Op::And, S.condition()))
      if (Term != Taken)
        Rest = K.both(Rest, Term);
    return Rest->isTrue() ? std::move(S.Body) : blockOf(makeIf(S.Origin, Rest, std::move(S.Body)));
  }

  bool splitUniformTerm(Stmt &S) {
    for (const Expr *Term : operandsOf(Op::And, S.condition()))
      if (!Levels.varies(Term) && !Term->HasLoad) {
        visit(makeIf(S.Origin, Term, underOtherTerms(S, Term)));
        return true;
      }
    return false;
  }

  bool narrow(Stmt &S) {
    if (containsMeeting(S.Body))
      return false;
    for (const Expr *Term : operandsOf(Op::And, S.condition())) {
      std::optional<ActiveLanes> Fewer = boundsFor(Term, Active, State);
      if (!Fewer)
        continue;
      const Expr *Count = K.binary(Op::Sub, Fewer->Last, Fewer->First);
      const bool Single = Term->Kind == Op::Eq || Count->isInt(1);
      if (!Single && !Count->isConstant() && isShortRow() && isCheapAsSelect(S))
        continue;
      Fewer->First = keep("first_lane", Fewer->First, S.Origin);
      Fewer->Last = keep("last_lane", Fewer->Last, S.Origin);
      Block Body = underOtherTerms(S, Term);
      if (Single)
        Body = forOneLane(std::move(Body), S.Origin);
      runIfAny(std::move(Body), *Fewer, S.Origin);
      return true;
    }
    return false;
  }

  Block forOneLane(Block Stmts, unsigned Origin) {
    Stmt Alone = makeIf(Origin, K.truth(true), std::move(Stmts));
    walkMutable(Alone, [](Stmt &Inner) { Inner.PerThread = true; });
    Block Result;
    localizeRegisters(std::move(Alone), Level::Lane, Levels, K, Result);
    return Result;
  }

  void restrictTo(LaneSpan Run, Stmt S) {
    const bool ToEnd = Active.Last == laneCount(State.Shape, K);
    const Expr *First =
        Active.First->isFalse() ? Run.First : K.binary(Op::Max, Active.First, Run.First);
    const Expr *Last = ToEnd ? Run.Last : K.binary(Op::Min, Active.Last, Run.Last);
    runIfAny(std::move(S.Body),
             {keep("first_lane", First, S.Origin), keep("last_lane", Last, S.Origin), Active.Mask},
             S.Origin);
  }

  const Expr *keep(const llvm::Twine &Name, const Expr *Bound, unsigned Origin) {
    if (Bound->isConstant() || Bound == Active.First || Bound == Active.Last)
      return Bound;
    const Variable *Register = State.addRegister(Name, Bound->Ty, Level::Row);
    Loop.finish().push_back(makeAssign(Origin, Register, Bound));
    return K.read(Register);
  }

  void maskedLoop(Stmt S) {
    const Expr *Mask = forAllLanes("running", K.both(Active.Mask, S.condition()), S.Origin);
    const Expr *Any =
        State.any(Mask, Active.First, Active.Last, Level::Row, S.Origin, Loop.finish());
    const Stmt Test = Loop.finish().back();
    S.Body.push_back(makeAssign(S.Origin, Mask->Var, S.condition()));
    Block Body = scheduleRow(std::move(S.Body), {Active.First, Active.Last, Mask}, State);
    Body.push_back(Test);
    Loop.finish().push_back(makeWhile(S.Origin, Any, std::move(Body)));
  }

  // Operations on all lanes at once. Their operands become arrays.

  const Expr *operand(const llvm::Twine &Name, const Expr *Value, const Expr *IfInactive,
                      unsigned Origin) {
    if (!isMasked() && Value->Kind == Op::Read && Levels.varies(Value))
      return Value;
    return forAllLanes(Name, K.select(Active.Mask, Value, IfInactive), Origin);
  }

  /// The source of each lane, if it is a constant.
  llvm::SmallVector<const Expr *, 2> constantSources(const Expr *Source) {
    llvm::SmallVector<const Expr *, 2> Sources;
    for (int Lane = 0; Lane < static_cast<int>(WarpSize); ++Lane) {
      Sources.push_back(K.replace(Source, [&](const Expr *E) {
        return E->is(Builtin::Lane) ? K.intConstant(Lane) : nullptr;
      }));
      if (!Sources.back()->isConstant())
        return {};
    }
    return Sources;
  }

  void meeting(Stmt S) {
    if (S.is(StmtKind::Ballot) && !isMasked() && S.value()->isTrue()) {
      Loop.addOutside(makeAssign(S.Origin, S.Target, K.constant(K.uint32(), UINT32_MAX)));
      return;
    }
    const auto Operand = [&](const llvm::Twine &Name, const Expr *Value) {
      return operand(Name, Value, K.constant(Value->Ty, 0), S.Origin);
    };
    if (S.is(StmtKind::Shuffle)) {
      const Expr *Source = S.Args[2];
      S.Args = {Operand("offered", S.value())};
      if (!Levels.varies(Source))
        S.Args.push_back(Source);
      else if (const auto Sources = constantSources(Source); !Sources.empty())
        S.Args.append(Sources);
      else
        S.Args.push_back(Operand("source", Source));
    } else if (S.Target) {
      S.Args = {Operand("vote", S.value())};
    } else {
      S.Args.clear();
    }
    Block &Out = Loop.finish();
    if (!S.is(StmtKind::Lockstep) && !S.is(StmtKind::Fence))
      Out.push_back(std::move(S));
  }

  void joint(Stmt S) {
    const unsigned Origin = S.Origin;
    const auto Operand = [&](const llvm::Twine &Name, const Expr *Value, const Expr *IfInactive) {
      return operand(Name, Value, IfInactive, Origin);
    };
    JointOperation Made = joinLanes(std::move(S), Active, Operand, State);
    Loop.finish().push_back(std::move(Made.ForAll));
    if (Made.ForEach)
      addLanes(std::move(*Made.ForEach));
  }

  const ActiveLanes Active;
  Scheduling &State;
  Kernel &K;
  Uniformity &Levels;
  LoopGatherer Loop;
};

} // namespace

Block scheduleRow(Block Stmts, const ActiveLanes &Active, Scheduling &State) {
  return RowScheduler(Active, State).run(std::move(Stmts));
}

} // namespace unwarp
