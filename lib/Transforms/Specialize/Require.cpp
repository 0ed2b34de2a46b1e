#include "Transforms/Passes.h"

namespace unwarp {

void insertSharingCalls(Block &Tree, size_t Position, Stmt Made, Kernel &K) {
  llvm::DenseMap<const Expr *, unsigned> Uses;
  const std::function<void(const Expr *)> Count = [&](const Expr *E) {
    if (Uses[E]++ == 0)
      llvm::for_each(E->Args, Count);
  };
  llvm::for_each(Made.Args, Count);
  Block Added;
  llvm::DenseMap<const Expr *, const Expr *> Results;
  const std::function<const Expr *(const Expr *)> Share = [&](const Expr *E) {
    if (const Expr *Known = Results.lookup(E))
      return Known;
    const Expr *Value = K.rebuild(E, llvm::to_vector(llvm::map_range(E->Args, Share)));
    if (E->Kind == Op::Call && Uses.lookup(E) > 1)
      Value = K.spill("range", Value, 0, Added);
    return Results[E] = Value;
  };
  for (const Expr *&Arg : Made.Args)
    Arg = Share(Arg);
  Added.push_back(std::move(Made));
  Tree.insert(Tree.begin() + static_cast<ptrdiff_t>(Position), Added.begin(), Added.end());
}

void insertRequire(Block &Tree, size_t Position, llvm::ArrayRef<const Expr *> Tests, Kernel &K) {
  const Expr *All = K.truth(true);
  for (const Expr *Test : Tests)
    All = K.both(All, Test);
  if (!All->isTrue())
    insertSharingCalls(Tree, Position, {.Kind = StmtKind::Require, .Args = {All}}, K);
}

} // namespace unwarp
