#include "Analysis/Signals.h"

#include "Analysis/SingleRow.h"
#include "Analysis/SpinWaits.h"
#include "Analysis/SymbolicExecution.h"

namespace unwarp {

static bool waitsOutsideLoops(const Stmt &S) {
  return isWaitPoint(S) || (!S.isLoop() && (llvm::any_of(S.Body, waitsOutsideLoops) ||
                                            llvm::any_of(S.Else, waitsOutsideLoops)));
}

bool isWaitLoop(const Stmt &S) { return S.isLoop() && llvm::any_of(S.Body, waitsOutsideLoops); }

Signals::Signals(const Block &Tree, const BlockShape &Shape, Kernel &K)
    : K(K), Memory(Tree, K), Levels(analyzeUniformity(Tree)), Shape(Shape) {
  const Definitions Defined = findDefinitions(Tree);
  walk(Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::If) && contains(S.Body, isWaitPoint) &&
        admitsOneRow(S.condition(), Defined, Shape, K))
      OfOneRow.insert(S.condition());
  });
  walk(Tree, [&](const Stmt &Loop) {
    if (!isWaitLoop(Loop))
      return;
    const bool Fenced = contains(Loop, [](const Stmt &S) { return S.is(StmtKind::Fence); });
    walkExprs(Loop, [&](const Expr *E) {
      if (E->Kind == Op::Load && (E->Bits != 0 || Fenced))
        Polled.add(Memory.of(E->arg(0)));
    });
    walk(Loop, [&](const Stmt &S) {
      if (S.is(StmtKind::Atomic) && S.Target)
        Polled.add(Memory.of(S.address()));
    });
  });
}

bool Signals::isSignal(const Stmt &S) const {
  // A fence may publish any store before it.
  if (S.is(StmtKind::Fence))
    return !S.OnlyAcquires;
  if (!S.is(StmtKind::Store) && !(S.is(StmtKind::Atomic) && !onlyReads(S)))
    return false;
  if (const Variable *Object = rootObject(S.address()); Object && Object->isPerThread())
    return false;
  if ((S.Volatile || S.is(StmtKind::Atomic)) && !Memory.isShared(S.address()))
    return true;
  // A plain store races with a poll, yet programs signal with one through the polled pointer.
  return Memory.mayShareArray(Memory.of(S.address()), Polled);
}

bool Signals::leadsOneWarp(Path To) const {
  const auto EntersAlone = [&](const auto &Step) {
    const auto &[Outer, Inner] = Step;
    const Stmt &Branch = Outer.front();
    return Branch.is(StmtKind::If) && OfOneRow.contains(Branch.condition()) &&
           Inner.end() == llvm::ArrayRef(Branch.Body).end();
  };
  return Shape.Lanes == WarpSize &&
         (Shape.rows() == 1 || llvm::any_of(llvm::zip(To, To.drop_front()), EntersAlone));
}

Signals::Outcome Signals::follow(llvm::ArrayRef<Stmt> Stmts, bool InOneWarp) const {
  // As far as it takes to see that a loop of shuffles starts.
  llvm::SmallDenseMap<const Expr *, const Expr *> Constants;
  const auto Known = [&](const Expr *E) { return Constants.lookup(E); };
  for (const Stmt &S : Stmts) {
    if ((S.isBarrier() && !S.OfTile) || (InOneWarp && S.waitsForLanes() && S.Args[0]->isInt(-1)))
      return Outcome::Meets;
    Outcome Own = isSignal(S) ? Outcome::Signals : follow(S.Body, InOneWarp);
    // A loop's missing Else stands for no iteration at all.
    if (S.isBranch() && !K.replace(S.condition(), Known)->isTrue())
      Own = std::max(Own, follow(S.Else, InOneWarp));
    if (Own != Outcome::GoesOn)
      return Own;
    if (S.is(StmtKind::Assign) && S.value()->isConstant())
      Constants[K.read(S.Target)] = S.value();
    else
      Constants.clear();
  }
  return Outcome::GoesOn;
}

bool Signals::maySignal(Path Outer, llvm::ArrayRef<Stmt> Rest) const {
  const bool InOneWarp = Shape.Lanes == WarpSize && Shape.rows() == 1;
  Outcome Found = follow(Rest, InOneWarp);
  for (; Found == Outcome::GoesOn && !Outer.empty(); Outer = Outer.drop_back())
    Found = follow(Outer.back().drop_front(Outer.back().front().isLoop() ? 0 : 1), InOneWarp);
  return Found == Outcome::Signals;
}

bool Signals::holdsBackSignal(Path To) const {
  const Stmt &Branch = To.back().front();
  const bool InOneWarp = leadsOneWarp(To);
  for (const bool InElse : {false, true}) {
    if (!contains(InElse ? Branch.Else : Branch.Body, isWaitPoint))
      continue;
    for (const Expr *Term :
         operandsOf(Op::And, InElse ? K.logicalNot(Branch.condition()) : Branch.condition()))
      if (Levels.of(Term) > (InOneWarp ? Level::Row : Level::Block) &&
          follow(findContinuation(To, InElse, Term, K).Stmts, InOneWarp) == Outcome::Signals)
        return true;
  }
  return false;
}

} // namespace unwarp
