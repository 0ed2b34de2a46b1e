#include "Lowering/Passes.h"

namespace unwarp {

void insertRequire(Block &Tree, size_t Position, llvm::ArrayRef<const Expr *> Tests,
                   ExprPool &Pool) {
  const Expr *All = Pool.truth(true);
  for (const Expr *Test : Tests)
    All = Pool.both(All, Test);
  if (!All->isTrue())
    Tree.insert(Tree.begin() + static_cast<ptrdiff_t>(Position),
                {.Kind = StmtKind::Require, .Args = {All}});
}

} // namespace unwarp
