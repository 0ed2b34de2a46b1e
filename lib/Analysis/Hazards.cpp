#include "Analysis/Hazards.h"

#include "Analysis/Liveness.h"
#include "Analysis/Uniformity.h"

namespace unwarp {

std::optional<Remark> findIndirection(const Block &Tree, const Kernel &Owner) {
  const auto IsFunction = [](const Expr *E) {
    return E->Kind == Op::AddressOf && E->Var->Ty->Kind == TypeKind::Void;
  };
  std::optional<Remark> Found;
  walk(Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::Unsupported) && !S.Function)
      Found = Owner.remark(RemarkKind::IndirectCall, S.Origin, "this call goes through a pointer");
    else if (!Found &&
             llvm::any_of(S.Args, [&](const Expr *Arg) { return contains(Arg, IsFunction); }))
      Found =
          Owner.remark(RemarkKind::IndirectCall, S.Origin, "this keeps the address of a function");
  });
  return Found;
}

/// `if (c) A; if (!c) B;` is one branch too: this pairs the first with B.
static void findOpposites(const Block &Stmts, Kernel &K,
                          llvm::DenseMap<const Stmt *, const Block *> &Found) {
  llvm::DenseMap<const Expr *, const Stmt *> Earlier;
  for (const Stmt &S : Stmts) {
    findOpposites(S.Body, K, Found);
    findOpposites(S.Else, K, Found);
    if (S.isMeeting())
      Earlier.clear();
    if (!S.is(StmtKind::If) || !S.Else.empty() || !containsMeeting(S.Body))
      continue;
    if (const Stmt *First = Earlier.lookup(K.logicalNot(S.condition())))
      Found[First] = &S.Body;
    Earlier[S.condition()] = &S;
  }
}

/// Whether the condition proves that masks of the two arms differ, as `mask == ~0u` does where the
/// other arm names `mask`. All three are resolved.
static bool separates(const Expr *Condition, const Expr *InBody, const Expr *InElse,
                      const Definitions &Defined) {
  if (Condition->Kind == Op::Ne)
    std::swap(InBody, InElse);
  else if (Condition->Kind != Op::Eq)
    return false;
  const Expr *Mask = Condition->arg(0), *Value = Condition->arg(1);
  const auto MayChange = [&](const Expr *E) {
    return E->Kind == Op::Read &&
           (Defined.Of.lookup(E->Var).size() > 1 || Defined.MaybeUnset.test(E->Var->Id));
  };
  return Value->isConstant() && InElse == Mask && (InBody == Mask || InBody == Value) &&
         !Mask->HasLoad && !contains(Mask, MayChange);
}

std::optional<Remark> findCrossedMeeting(const Block &Tree, Kernel &Owner) {
  const Uniformity Levels = analyzeUniformity(Tree);
  const Definitions Defined = findDefinitions(Tree);
  llvm::DenseMap<const Stmt *, const Block *> Opposites;
  findOpposites(Tree, Owner, Opposites);
  // A full mask names the lanes of the other arm, whatever mask those name.
  const auto Meet = [&](const Expr *Condition, const Block &One, const Block &Other) {
    const auto Waits = [](const Stmt &S) {
      return S.isWarpOperation() && !S.is(StmtKind::Lockstep) && !S.Args[0]->isFalse();
    };
    return contains(One, [&](const Stmt &A) {
      return Waits(A) && contains(Other, [&](const Stmt &B) {
               if (A.Kind != B.Kind || !Waits(B))
                 return false;
               const Expr *First = Defined.resolve(A.Args[0], Owner),
                          *Second = Defined.resolve(B.Args[0], Owner);
               return (First == Second || First->isInt(-1) || Second->isInt(-1)) &&
                      !separates(Defined.resolve(Condition, Owner), First, Second, Defined);
             });
    });
  };

  std::optional<Remark> Found;
  walk(Tree, [&](const Stmt &S) {
    if (!Found && S.is(StmtKind::Unsupported))
      Found = Owner.remark(RemarkKind::WideSync, S.Origin,
                           S.Function->Name == "gridBarrier"
                               ? "all blocks of the grid meet here"
                               : "any threads may meet at this numbered barrier");
    if (Found || !S.is(StmtKind::If) || Levels.of(S) == Level::Block)
      return;
    const Block &Else = Opposites.contains(&S) ? *Opposites.lookup(&S) : S.Else;
    if (containsBarrier(S.Body) && containsBarrier(Else))
      Found = Owner.remark(RemarkKind::DivergentBarriers, S.Origin,
                           "threads may take either side of this branch, and each has a barrier");
    else if (Levels.of(S) == Level::Lane && Meet(S.condition(), S.Body, Else))
      Found = Owner.remark(RemarkKind::DivergentWarpSync, S.Origin,
                           "lanes on the two sides of this branch name the same mask, so they "
                           "meet at different warp operations");
  });
  return Found;
}

} // namespace unwarp
