// Under a mask, an assignment blends its value with the old one, for the sake of the lanes that
// stand by. In a loop, that lengthens the chain that each iteration waits for.
#include "Transforms/Passes.h"

#include "Analysis/Liveness.h"

namespace unwarp {

/// `Awaited` has the registers that the lanes which stand by may read when they go on.
static void unmask(Block &Stmts, const VariableSet &Awaited, const Liveness &Live,
                   const Uniformity &Levels) {
  for (Stmt &S : Stmts) {
    // Addresses rely on the ranges of integers in all lanes.
    if (S.is(StmtKind::Assign))
      S.Unmasked = S.Target->Ty->isFloat() && !Awaited.test(S.Target->Id);
    if (!S.isBranch())
      continue;
    VariableSet Inside = Awaited;
    if (Levels.of(S) != Level::Block) {
      const BranchLiveness &Around = Live.find(&S)->second;
      Inside |= S.isLoop() ? Around.After : Around.After | Around.Before;
    }
    unmask(S.Body, Inside, Live, Levels);
    unmask(S.Else, Inside, Live, Levels);
  }
}

void unmaskAssignments(Block &Tree) {
  unmask(Tree, {}, analyzeLiveness(Tree), analyzeUniformity(Tree));
}

} // namespace unwarp
