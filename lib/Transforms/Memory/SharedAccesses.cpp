#include "Transforms/Passes.h"

#include "Analysis/Pointers.h"

namespace unwarp {

void relaxSharedAccesses(Block &Tree, Kernel &K) {
  const Pointers Memory(Tree, K);
  walkMutable(Tree, [&](Stmt &S) {
    if (S.is(StmtKind::Atomic) && Memory.isShared(S.address()))
      S.Scope = AtomicScope::InBlock;
    S.Volatile = S.Volatile && !Memory.isShared(S.address());
  });
  // Lockstep already orders volatile accesses within the block.
  K.rewriteAll(Tree, [&](const Expr *E) {
    return E->Kind == Op::Load && E->Bits != 0 && Memory.isShared(E->arg(0)) ? K.load(E->arg(0))
                                                                             : E;
  });
}

} // namespace unwarp
