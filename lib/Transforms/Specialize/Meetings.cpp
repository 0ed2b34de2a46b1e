// A barrier waits for the threads that skip it until they exit, so it orders all that they store on
// their way out. In lock-step they would store later, with the others. Here they get a copy of the
// rest of their program at the point where they leave.
#include "Transforms/Passes.h"

#include "Analysis/Convergence.h"
#include "IR/RemoveExits.h"

namespace unwarp {

static void depart(Stmt &Branch, Departure Leaving, Kernel &K) {
  Block Leading;
  for (auto &[Term, Rest] : Leaving.Ways) {
    Rest.push_back({.Kind = StmtKind::Exit, .Origin = Branch.Origin});
    Leading.push_back(makeIf(Branch.Origin, K.logicalNot(Term), std::move(Rest)));
  }
  Block &Arm = Leaving.MeetsInElse ? Branch.Else : Branch.Body;
  append(Leading, std::move(Arm));
  Arm = std::move(Leading);
  Branch.Args[0] = Leaving.MeetsInElse ? K.logicalNot(Leaving.OtherTerms) : Leaving.OtherTerms;
}

/// Inner statements first, since changing a branch moves those in it.
static void departAll(Block &Stmts, llvm::DenseMap<const Stmt *, Departure *> &At, Kernel &K) {
  for (Stmt &S : Stmts) {
    departAll(S.Body, At, K);
    departAll(S.Else, At, K);
    if (Departure *Leaving = At.lookup(&S)) {
      At.erase(&S);
      depart(S, std::move(*Leaving), K);
    }
  }
}

/// Leaves a Doubt only if no condition on the launch removes it.
static Convergence analyzeAssuming(Block &Tree, Kernel &K, const BlockShape &Shape,
                                   const Expr *&Provided, Remarks &Notes) {
  constexpr unsigned MaxAssumptions = 16;
  for (unsigned Count = 0;; ++Count) {
    Convergence Found = analyzeConvergence(Tree, Shape, K);
    const Expr *Condition =
        Found.Doubt && Count < MaxAssumptions
            ? assumeWholeGroups(Tree, K, Shape, Found.Doubt->Term, Found.Doubt->Group)
            : nullptr;
    if (!Condition)
      return Found;
    Provided = K.both(Provided, Condition);
    Remark &Note = Found.Doubt->Reason;
    Note.Kind = RemarkKind::Specialized;
    Note.Message = std::string("a launch runs on fibers unless this bound takes whole ") +
                   (Found.Doubt->Group == Level::Block ? "blocks" : "warps");
    if (!Condition->isTrue())
      Notes.push_back(std::move(Note));
    simplify(Tree, K);
  }
}

std::optional<Remark> ensureConvergence(Block &Tree, Kernel &K, const BlockShape &Shape,
                                        const Expr *&Provided, Remarks &Notes) {
  // A copy may have departures of its own.
  constexpr unsigned MaxRounds = 3;
  const uint64_t MaxSize = 4 * sizeOf(Tree) + 10'000;
  for (unsigned Round = 0;; ++Round) {
    Convergence Found = analyzeAssuming(Tree, K, Shape, Provided, Notes);
    if (Found.Doubt)
      return Found.Doubt->Reason;
    if (Found.Departures.empty())
      return std::nullopt;
    const Remark GivenUp =
        K.remark(RemarkKind::DivergentBarriers, Found.Departures.front().Branch->Origin,
                 "threads may leave here, and store while the others wait for them");
    llvm::DenseMap<const Stmt *, Departure *> At;
    for (Departure &Leaving : Found.Departures)
      At.try_emplace(Leaving.Branch, &Leaving);
    departAll(Tree, At, K);
    if (Round == MaxRounds || sizeOf(Tree) > MaxSize)
      return GivenUp;
    Tree = blockOf({.Kind = StmtKind::Scope, .Body = std::move(Tree)});
    removeExits(Tree, K.addTemporary("departed", K.boolean()), K);
    simplify(Tree, K);
  }
}

} // namespace unwarp
