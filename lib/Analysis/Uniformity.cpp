#include "Analysis/Uniformity.h"

#include "Analysis/Liveness.h"

namespace unwarp {

static Level levelOf(Builtin Which) {
  if (Which == Builtin::Row)
    return Level::Row;
  return Which <= Builtin::ThreadZ || Which == Builtin::Rank || Which == Builtin::Lane
             ? Level::Lane
             : Level::Block;
}

Level Uniformity::of(const Expr *E) const {
  if (E->Kind == Op::Read)
    return of(E->Var);
  if (E->Kind == Op::Builtin)
    return levelOf(E->builtin());
  if (E->Kind == Op::AddressOf)
    return E->Var->isPerThread() ? Level::Lane : Level::Block;
  Level Widest = Level::Block;
  for (const Expr *Arg : E->Args)
    if ((Widest = std::max(Widest, of(Arg))) == Level::Lane)
      break;
  return Widest;
}

Level Uniformity::of(const Stmt &S) const {
  if (S.PerThread || (S.is(StmtKind::Call) && S.Function->Kind == Callee::Opaque) ||
      S.is(StmtKind::Atomic) || S.isWarpOperation() || S.is(StmtKind::Unsupported))
    return Level::Lane;
  Level Widest = S.Target ? of(S.Target) : Level::Block;
  for (const Expr *Arg : S.Args)
    Widest = std::max(Widest, of(Arg));
  return Widest;
}

bool Uniformity::callsByRow(const Stmt &S) const {
  return S.is(StmtKind::Call) && S.Target && !S.PerThread && S.Function->SharedByRow != 0 &&
         llvm::none_of(llvm::ArrayRef(S.Args).take_front(S.Function->SharedByRow),
                       [&](const Expr *Arg) { return varies(Arg); });
}

static Level resultLevel(const Stmt &S, const Uniformity &Known) {
  switch (S.Kind) {
  case StmtKind::BarrierCount:
    return Level::Block;
  case StmtKind::Ballot:
    return Level::Row;
  case StmtKind::Shuffle:
    return std::max(Level::Row, Known.of(S.Args[2]));
  default:
    return std::max(Known.of(S), S.PerRow ? Level::Row : Level::Block);
  }
}

Uniformity analyzeUniformity(const Block &Tree) {
  // The registers whose value shows which way a thread went.
  const Liveness Live = analyzeLiveness(Tree);
  llvm::DenseMap<const Stmt *, llvm::SmallVector<const Variable *>> Joined;
  for (const auto &[Branch, Sets] : Live) {
    llvm::SmallVector<const Variable *> &Registers = Joined[Branch];
    for (const Block *Arm : {&Branch->Body, &Branch->Else})
      walk(*Arm, [&, &Sets = Sets, &Branch = Branch](const Stmt &S) {
        if (S.Target &&
            (Branch->PerThread || Sets.After.test(S.Target->Id) || Sets.AtElse.test(S.Target->Id)))
          Registers.push_back(S.Target);
      });
  }

  Uniformity Result;
  for (bool Changed = true; std::exchange(Changed, false);) {
    const auto Raise = [&](Level &Slot, Level To) {
      Changed |= To > Slot;
      Slot = std::max(Slot, To);
    };
    walk(Tree, [&](const Stmt &S) {
      const Level Own = resultLevel(S, Result);
      if (S.Target)
        Raise(Result.Levels[S.Target], Own);
      if (!S.isBranch() || Own == Level::Block)
        return;
      for (const Variable *Register : Joined[&S]) {
        Raise(Result.Levels[Register], Own);
        Raise(Result.FromControl[Register], Own);
      }
    });
  }
  return Result;
}

} // namespace unwarp
