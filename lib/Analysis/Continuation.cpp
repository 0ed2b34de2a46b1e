#include "Analysis/Continuation.h"

#include "Analysis/PathConditions.h"

namespace unwarp {
namespace {

class Follower {
public:
  /// Appends what a thread with these facts may run. Returns whether it can get to the end.
  bool follow(llvm::ArrayRef<Stmt> Stmts, PathConditions &Known, Block &Out) {
    return llvm::all_of(Stmts, [&](const Stmt &S) {
      return S.isLoop()     ? loop(S, Known, Out)
             : S.isBranch() ? branch(S, Known, Out)
                            : simple(S, Known, Out);
    });
  }

  bool Acts = false;

private:
  bool simple(const Stmt &S, PathConditions &Known, Block &Out) {
    Out.push_back(S);
    Acts |= S.is(StmtKind::Store) || S.is(StmtKind::Atomic) || S.is(StmtKind::Call);
    if (S.Target)
      Known.assign(S.Target, S.is(StmtKind::Assign) ? S.value() : nullptr);
    return !S.isBarrier() || S.OfTile;
  }

  bool branch(const Stmt &S, PathConditions &Known, Block &Out) {
    if (const Expr *Test = Known.fold(S.condition()); Test->isConstant())
      return follow(Test->isTrue() ? S.Body : S.Else, Known, Out);
    PathConditions Otherwise = Known;
    Known.assume(S.condition(), true);
    Otherwise.assume(S.condition(), false);
    Stmt Copy = makeIf(S.Origin, S.condition(), {});
    const bool ThroughBody = follow(S.Body, Known, Copy.Body);
    const bool ThroughElse = follow(S.Else, Otherwise, Copy.Else);
    Out.push_back(std::move(Copy));
    if (!ThroughBody)
      Known = std::move(Otherwise);
    else if (ThroughElse)
      Known.intersect(Otherwise);
    return ThroughBody || ThroughElse;
  }

  bool loop(const Stmt &S, PathConditions &Known, Block &Out) {
    const Expr *Enters = Known.fold(S.condition());
    if (Enters->isFalse())
      return true;
    Known.forget(assignedIn(S));
    PathConditions Inside = Known;
    Inside.assume(S.condition(), true);
    Stmt Copy = makeWhile(S.Origin, S.condition(), {});
    const bool ThroughBody = follow(S.Body, Inside, Copy.Body);
    Out.push_back(std::move(Copy));
    Known.assume(S.condition(), false);
    return ThroughBody || !Enters->isTrue();
  }
};

} // namespace

Continuation findContinuation(Path To, bool MissElse, const Expr *Term, ExprPool &Pool) {
  const Stmt &Branch = To.back().front();
  PathConditions Known(Pool);
  Known.assume(Term, false);
  Continuation Result;
  Follower Thread;
  bool GoesOn = Thread.follow(MissElse ? Branch.Body : Branch.Else, Known, Result.Stmts);
  Thread.Acts = false;
  for (size_t Depth = To.size(); GoesOn && Depth-- != 0;) {
    const Stmt &Left = To[Depth].front();
    const bool MayRepeat = Left.isLoop() && &Left != &Branch;
    GoesOn = Thread.follow(To[Depth].drop_front(MayRepeat ? 0 : 1), Known, Result.Stmts);
  }
  Result.ActsLate = Thread.Acts;
  return Result;
}

} // namespace unwarp
