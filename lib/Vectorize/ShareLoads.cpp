#include "Vectorize/ShareLoads.h"

#include "Analysis/Pointers.h"

namespace unwarp {

static void shareLoadsOf(Stmt &Rows, const Uniformity &Levels, const Pointers &Memory, Block &Out) {
  const Effects Inside = Memory.effectsOf(Rows.Body);
  const auto Changes = [&](const Expr *E) {
    return E->is(Builtin::Row) || E->Kind == Op::Load ||
           (E->Var && (Levels.of(E) != Level::Block || Inside.Writes.test(E->Var->Id)));
  };
  // After such a statement, memory may show what another thread has stored meanwhile.
  const bool Listens = contains(Rows.Body, [](const Stmt &S) {
    return S.is(StmtKind::Atomic) || S.is(StmtKind::CombinedAtomic) ||
           (S.Function && S.Function->hasEffects()) ||
           llvm::any_of(S.Args, std::mem_fn(&Expr::HasVolatile));
  });
  if (Listens)
    return;
  const auto IsCommonLoad = [&](const Stmt &S) {
    const Expr *Address = S.is(StmtKind::Assign) ? S.value()->arg(0) : nullptr;
    return Address && !contains(Address, Changes) &&
           !Memory.mayOverlap(Memory.of(Address), Inside.Stores);
  };
  const auto Stays = [&](const Stmt &S) {
    return !S.is(StmtKind::Group) || !llvm::all_of(S.Body, IsCommonLoad);
  };
  for (Stmt &Loop : Rows.Body) {
    if (!Loop.Vector || !llvm::all_of(Loop.Args, std::mem_fn(&Expr::isConstant)))
      continue;
    const auto Common = std::stable_partition(Loop.Body.begin(), Loop.Body.end(), Stays);
    if (Common == Loop.Body.end())
      continue;
    Out.push_back({.Kind = StmtKind::LaneLoop,
                   .Origin = Loop.Origin,
                   .Args = Loop.Args,
                   .Body = {Common, Loop.Body.end()},
                   .Vector = true});
    Loop.Body.erase(Common, Loop.Body.end());
  }
}

void shareLoads(Block &Tree, const Uniformity &Levels, Kernel &K) {
  if (!contains(Tree, [](const Stmt &S) { return S.is(StmtKind::Group); }))
    return;
  const Pointers Memory(Tree, K);
  expand(Tree, [&](Stmt S, Block &Out) {
    if (S.is(StmtKind::RowLoop))
      shareLoadsOf(S, Levels, Memory, Out);
    Out.push_back(std::move(S));
  });
}

} // namespace unwarp
