// A lane that has got a lock must go on to release it while its neighbours still wait. So the code
// from a wait up to the last signal after it becomes a coroutine, and a loop gives each thread
// turns at that until all are through. This is the usual cure for SIMT deadlocks:
//
//     while (!finished) {
//       give way, except in the first round
//       go on from the wait point `stopped_at`, up to the next one or to the end
//     }
#include "Transforms/Waiting/Waiting.h"

#include "Analysis/Signals.h"
#include "Analysis/SpinWaits.h"

namespace unwarp {
namespace {

bool waitsInside(const Stmt &S) { return contains(S, isWaitPoint); }

bool meetsInside(llvm::ArrayRef<Stmt> Stmts) {
  return contains(Stmts, [](const Stmt &S) { return S.isMeeting() && !S.is(StmtKind::Lockstep); });
}

/// Whether the lanes compete for what the loop waits for. In lock-step, each could take one of two
/// locks and give it back, for ever.
bool contends(const Stmt &S) {
  const std::function<bool(const Stmt &)> Claims = [&](const Stmt &Inner) {
    return !Inner.PerThread &&
           ((Inner.is(StmtKind::Atomic) && Inner.Target) || llvm::any_of(Inner.Body, Claims) ||
            llvm::any_of(Inner.Else, Claims));
  };
  return isWaitLoop(S) && Claims(S) && !meetsInside(S);
}

/// Lets a thread stop at any wait point, and find its way back there.
class Coroutine {
public:
  Coroutine(unsigned Origin, Kernel &K, Block &Out)
      : K(K), At(K.spill("stopped_at", K.intConstant(0), Origin, Out)),
        Paused(K.read(K.addTemporary("paused", K.boolean()))) {}

  Block convert(Block Stmts) {
    Block Result;
    bool IsOpen = false;
    for (Stmt &S : Stmts) {
      const bool IsPlain = !waitsInside(S);
      if (IsPlain && !IsOpen)
        Result.push_back(makeIf(S.Origin, isAt(0), {}));
      IsOpen = IsPlain;
      if (IsPlain)
        Result.back().Body.push_back(std::move(S));
      else
        Result.push_back(isWaitPoint(S) ? stopOrResume(S) : reenter(std::move(S)));
    }
    return Result;
  }

  Kernel &K;
  /// The number of the wait point that the thread is looking for, or 0 while it runs.
  const Expr *At;
  /// Its turn is over.
  const Expr *Paused;
  bool WithinBlock = true;

private:
  const Expr *isAt(int64_t Point) { return K.binary(Op::Eq, At, Point); }

  Stmt stopOrResume(const Stmt &Wait) {
    const unsigned Origin = Wait.Origin;
    WithinBlock &= Wait.Args[0]->isTrue();
    ++Points;
    return makeIf(Origin, isAt(Points), {makeAssign(Origin, At->Var, K.intConstant(0))},
                  {makeIf(Origin, isAt(0),
                          {makeAssign(Origin, At->Var, K.intConstant(Points)),
                           makeAssign(Origin, Paused->Var, K.truth(true))})});
  }

  /// A thread that is looking for a point elsewhere passes through the Else, and does nothing.
  Stmt reenter(Stmt Branch) {
    const int64_t Before = Points;
    Branch.Body = convert(std::move(Branch.Body));
    const Expr *IsInBody = K.both(K.binary(Op::Gt, At, Before), K.binary(Op::Le, At, Points));
    Branch.Else = convert(std::move(Branch.Else));
    Branch.Args[0] = K.select(isAt(0), Branch.condition(), IsInBody);
    if (Branch.isLoop())
      Branch.Args[0] = K.both(K.logicalNot(Paused), Branch.condition());
    return Branch;
  }

  int64_t Points = 0;
};

/// The work that lanes could share, in tree nodes.
uint64_t workBesideWaits(const Block &Stmts) {
  constexpr uint64_t UsualTrips = 32;
  uint64_t Work = 0;
  for (const Stmt &S : Stmts)
    if (waitsInside(S))
      Work += workBesideWaits(S.Body) + workBesideWaits(S.Else);
    else if (!S.PerThread)
      Work += sizeOf(S) * (containsLoop(S) ? UsualTrips : 1);
  return Work;
}

Block runInRounds(Block Region, bool InTurn, Kernel &K) {
  const unsigned Origin = Region.front().Origin;
  if (InTurn)
    expand(Region, [](Stmt S, Block &Out) {
      if (!S.is(StmtKind::Lockstep))
        Out.push_back(std::move(S));
    });
  Block Result;
  Coroutine Thread(Origin, K, Result);
  const Expr *Finished = K.spill("finished", K.truth(false), Origin, Result);
  Block Turn = Thread.convert(std::move(Region));
  Turn.push_back(makeAssign(Origin, Finished->Var, K.logicalNot(Thread.Paused)));
  if (InTurn) {
    // It runs once. Unlike `if (true)`, it is not folded away with its flag.
    Turn = blockOf(makeWhile(Origin, K.both(K.logicalNot(Thread.Paused), K.logicalNot(Finished)),
                             std::move(Turn)));
    Turn.front().PerThread = true;
  }
  Turn.insert(Turn.begin(), makeAssign(Origin, Thread.Paused->Var, K.truth(false)));
  appendWaitLoop(makeWhile(Origin, K.logicalNot(Finished), std::move(Turn)), Thread.WithinBlock, K,
                 Result);
  return Result;
}

void replaceRange(Block &Stmts, size_t Position, size_t End, const Block &With) {
  const auto At = [&](size_t Index) { return Stmts.begin() + static_cast<ptrdiff_t>(Index); };
  Stmts.insert(Stmts.erase(At(Position), At(End)), With.begin(), With.end());
}

class Interleaver {
public:
  Interleaver(const Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes)
      : K(K), Sent(Tree, Shape, K), Notes(Notes) {}

  /// Returns false if a wait needs rounds that take in more than these statements.
  bool visit(Block &Stmts) {
    for (size_t Position = 0; Position < Stmts.size(); ++Position) {
      Stmt &S = Stmts[Position];
      if (!S.isBranch() || !waitsInside(S))
        continue;
      Here.push_back(llvm::ArrayRef(Stmts).drop_front(Position));
      const bool IsHarmless = !contends(S) && !Sent.holdsBackSignal(Here);
      if (!IsHarmless)
        walk(S, [&](const Stmt &Inner) { Culprit = isWaitPoint(Inner) ? Inner.Origin : Culprit; });
      const bool IsSettled = IsHarmless && visit(S.Body) && visit(S.Else);
      Here.pop_back();
      if (!IsSettled && !interleaveFrom(Stmts, Position))
        return false;
    }
    return true;
  }

  uint64_t Size = 0;
  bool SplitsWarps = false;
  /// The origin of the last wait that needed rounds.
  unsigned Culprit = 0;

private:
  /// Volatile accesses that are not polled count on the lanes to stay in step.
  bool needsLockstep(llvm::ArrayRef<Stmt> Region) const {
    return meetsInside(Region) ||
           contains(Region, [&](const Stmt &S) { return S.Volatile && !Sent.isSignal(S); });
  }

  /// Gives each critical section rounds of its own, in which the lanes take turns.
  void isolateCriticalSections(Block &Stmts) const {
    const auto SignalsInside = [&](const Stmt &S) {
      return contains(S, [&](const Stmt &Inner) { return Sent.isSignal(Inner); });
    };
    for (size_t Position = 0; Position < Stmts.size(); ++Position) {
      if (!contends(Stmts[Position])) {
        isolateCriticalSections(Stmts[Position].Body);
        isolateCriticalSections(Stmts[Position].Else);
        continue;
      }
      size_t End = Stmts.size();
      while (End > Position + 1 && !SignalsInside(Stmts[End - 1]))
        --End;
      const Block Rounds =
          runInRounds(llvm::ArrayRef(Stmts).slice(Position, End - Position).vec(), true, K);
      replaceRange(Stmts, Position, End, Rounds);
      Position += Rounds.size() - 1;
    }
  }

  /// Lane after lane, a lock or a chain of flags passes through all of them in one round. Only long
  /// work between the waits does better as vectors.
  Block inRounds(Block Region) const {
    constexpr uint64_t MinVectorWork = 400;
    Block Isolated = Region;
    isolateCriticalSections(Isolated);
    return workBesideWaits(Isolated) < MinVectorWork ? runInRounds(std::move(Region), true, K)
                                                     : runInRounds(std::move(Isolated), false, K);
  }

  /// Leaves `Position` at the last statement of the result.
  bool interleaveFrom(Block &Stmts, size_t &Position) {
    size_t End = Position + 1;
    for (; Sent.maySignal(Here, llvm::ArrayRef(Stmts).drop_front(End)); ++End)
      if (End == Stmts.size())
        return false;
    const auto Region = llvm::ArrayRef(Stmts).slice(Position, End - Position);
    if (needsLockstep(Region))
      return false;
    Size += sizeOf(Region);
    SplitsWarps |= contains(Region, [&](const Stmt &S) {
      return isWaitLoop(S) && !Sent.levels().varies(S.condition());
    });
    Notes.push_back(K.remark(RemarkKind::Transformed, Culprit,
                             "threads take turns from this wait up to their last signal"));
    const Block Rounds = inRounds(Region.vec());
    replaceRange(Stmts, Position, End, Rounds);
    Position += Rounds.size() - 1;
    return true;
  }

  Kernel &K;
  const Signals Sent;
  Remarks &Notes;
  llvm::SmallVector<llvm::ArrayRef<Stmt>> Here;
};

} // namespace

Interleaving interleaveWaits(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes) {
  if (!contains(Tree, isWaitPoint))
    return {};
  Interleaver Pass(Tree, K, Shape, Notes);
  if (Pass.visit(Tree))
    return {Pass.Size, Pass.SplitsWarps};
  return {.Refusal = K.remark(RemarkKind::SpinWait, Pass.Culprit,
                              "this loop may wait for a lane of its own warp, which has to meet "
                              "others before it signals")};
}

} // namespace unwarp
