#include "Analysis/Convergence.h"

#include "Analysis/WarpMasks.h"

namespace unwarp {
namespace {

bool waits(const Stmt &S) { return S.isBarrier() || S.waitsForLanes(); }

class Prover {
public:
  Prover(const Block &Tree, const BlockShape &Shape, Kernel &K)
      : K(K), Levels(analyzeUniformity(Tree)), Masks(Tree, Shape, Levels, K),
        Agreed(Shape.rows() == 1 ? Level::Row : Level::Block) {}

  void visit(llvm::ArrayRef<Stmt> Stmts) {
    for (; !Stmts.empty() && !Result.Doubt; Stmts = Stmts.drop_front()) {
      const Stmt &S = Stmts.front();
      if (!S.isBranch() || !contains(S, waits))
        continue;
      Here.push_back(Stmts);
      for (const bool InElse : {false, true})
        if (Levels.of(S) > Agreed && !Result.Doubt)
          checkArm(S, InElse);
      visit(S.Body);
      visit(S.Else);
      Here.pop_back();
    }
  }

  Convergence Result;

private:
  void checkArm(const Stmt &Branch, bool InElse) {
    llvm::SmallVector<const Stmt *> Meetings;
    walk(InElse ? Branch.Else : Branch.Body, [&](const Stmt &S) {
      if (waits(S))
        Meetings.push_back(&S);
    });
    Departure Leaving{&Branch, InElse, K.truth(true)};
    for (const Expr *Term :
         operandsOf(Op::And, InElse ? K.logicalNot(Branch.condition()) : Branch.condition())) {
      llvm::SmallVector<const Stmt *> Missed = Meetings;
      llvm::erase_if(Missed, [&](const Stmt *S) { return !mayMiss(*S, InElse, Term); });
      // A load must stay behind the terms that guard it.
      const bool IsGuarded = Term->HasLoad && !Leaving.Ways.empty();
      Continuation Rest;
      if (!Missed.empty() || IsGuarded)
        Rest = findContinuation(Here, InElse, Term, K);
      if (const Stmt *Crossed = findCrossing(Missed, Rest.Stmts)) {
        doubt(Branch, *Crossed, Term);
        return;
      }
      // Threads that go on to a barrier are not what a meeting of fewer threads waits for.
      const bool Publishes =
          Rest.ActsLate && llvm::any_of(Missed, [&](const Stmt *S) {
            return S->isBarrier() ? !containsBarrier(Rest.Stmts)
                                  : S->is(StmtKind::WarpSync) && !contains(Rest.Stmts, waits);
          });
      if (IsGuarded && containsBarrier(Rest.Stmts))
        doubt(Branch, *Meetings.front(), Term);
      else if (Publishes || IsGuarded)
        Leaving.Ways.push_back({Term, std::move(Rest.Stmts)});
      else
        Leaving.OtherTerms = K.both(Leaving.OtherTerms, Term);
    }
    if (!Leaving.Ways.empty())
      Result.Departures.push_back(std::move(Leaving));
  }

  /// Whether the meeting may wait for a thread that has found the term false.
  bool mayMiss(const Stmt &Meeting, bool InElse, const Expr *Term) {
    if (Meeting.isBarrier())
      return Levels.of(Term) > Agreed;
    return Levels.varies(Term) && !Masks.excludesOthers(Meeting, Here, InElse, Term);
  }

  /// One of the meetings that a thread could still join from among the statements.
  const Stmt *findCrossing(llvm::ArrayRef<const Stmt *> Meetings, const Block &Rest) {
    // A warp operation whose result is unused has become a WarpSync.
    const auto MayPair = [&](const Stmt &First, const Stmt &Second) {
      if (First.isBarrier())
        return Second.isBarrier() && (!First.OfTile || Second.OfTile);
      return Second.waitsForLanes() &&
             (First.Kind == Second.Kind || First.is(StmtKind::WarpSync) ||
              Second.is(StmtKind::WarpSync)) &&
             Masks.mayBeEqual(First.Args[0], Second.Args[0]);
    };
    llvm::DenseSet<std::pair<unsigned, const Expr *>> Tried;
    for (const Stmt *Meeting : Meetings)
      if (Tried
              .insert({Meeting->OfTile ? 0 : static_cast<unsigned>(Meeting->Kind),
                       Meeting->isBarrier() ? nullptr : Meeting->Args[0]})
              .second &&
          contains(Rest, [&](const Stmt &Other) { return MayPair(*Meeting, Other); }))
        return Meeting;
    return nullptr;
  }

  void doubt(const Stmt &Branch, const Stmt &Meeting, const Expr *Term) {
    Result.Doubt = {describeCrossing(Branch, Meeting), Term,
                    Meeting.isBarrier() ? Level::Block : Level::Row};
  }

  Remark describeCrossing(const Stmt &Branch, const Stmt &Meeting) const {
    const std::string Line = std::to_string(K.position(Meeting.Origin).Line);
    if (Meeting.isBarrier())
      return K.remark(RemarkKind::DivergentBarriers, Branch.Origin,
                      "threads may part ways here, and those that miss the barrier on line " +
                          Line + " may go on to another");
    return K.remark(RemarkKind::DivergentWarpSync, Branch.Origin,
                    "lanes may part ways here, and those that miss the warp operation on line " +
                        Line + " may go on to another with the same mask");
  }

  Kernel &K;
  const Uniformity Levels;
  WarpMasks Masks;
  /// The level of what all the threads agree on.
  const Level Agreed;
  llvm::SmallVector<llvm::ArrayRef<Stmt>> Here;
};

} // namespace

Convergence analyzeConvergence(const Block &Tree, const BlockShape &Shape, Kernel &K) {
  if (!contains(Tree, waits))
    return {};
  Prover Proof(Tree, Shape, K);
  Proof.visit(Tree);
  return std::move(Proof.Result);
}

} // namespace unwarp
