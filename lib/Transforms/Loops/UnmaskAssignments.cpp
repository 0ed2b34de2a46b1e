// Under a mask, an assignment blends its value with the old one, for the sake of the lanes that
// stand by. In a loop, that lengthens the chain that each iteration waits for.
#include "Transforms/Passes.h"

#include "Analysis/Liveness.h"

namespace unwarp {

/// `Awaited` has the registers that the lanes which stand by, if any, may read when they go on.
static void unmask(Block &Stmts, const std::optional<VariableSet> &Awaited, const Liveness &Live,
                   const Uniformity &Levels) {
  for (Stmt &S : Stmts) {
    // Addresses rely on the ranges of integers in all lanes.
    if (S.is(StmtKind::Assign))
      S.Unmasked = Awaited && S.Target->Ty->isFloat() && !Awaited->test(S.Target->Id);
    if (!S.isBranch())
      continue;
    std::optional<VariableSet> Inside = Awaited;
    if (Levels.of(S) != Level::Block) {
      const BranchLiveness &Around = Live.find(&S)->second;
      Inside = Awaited.value_or(VariableSet()) |
               (S.isLoop() ? Around.After : Around.After | Around.Before);
    }
    unmask(S.Body, Inside, Live, Levels);
    unmask(S.Else, Inside, Live, Levels);
  }
}

void unmaskAssignments(Block &Tree) {
  unmask(Tree, std::nullopt, analyzeLiveness(Tree), analyzeUniformity(Tree));
}

} // namespace unwarp
