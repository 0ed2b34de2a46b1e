// `if (a[i] > a[j]) swap(a[i], a[j])` loads both twice, the second time under a mask, which the
// host compiler does not see through.
#include "Transforms/Passes.h"

#include "Analysis/Liveness.h"
#include "Analysis/PrivateAccesses.h"

namespace unwarp {

/// Up to the first statement that may change the address, or what lies there.
static void replaceAtStart(Block &Arm, const Expr *Load, llvm::function_ref<const Expr *()> Kept,
                           Kernel &K) {
  for (Stmt &S : Arm) {
    if (!S.is(StmtKind::Assign) && !S.is(StmtKind::Store))
      return;
    K.replaceAll(S, [&](const Expr *E) { return E == Load ? Kept() : nullptr; });
    if (S.is(StmtKind::Store) || readsAny(Load, assignedIn(S)))
      return;
  }
}

void reuseTestedLoads(Block &Tree, Kernel &K) {
  expand(Tree, [&](Stmt S, Block &Out) {
    llvm::SmallVector<const Expr *> Loads;
    if (S.is(StmtKind::If) && !S.condition()->HasVolatile)
      walkCertainLoads(S.condition(), [&](const Expr *Load) { Loads.push_back(Load); });
    for (const Expr *Load : Loads) {
      const Expr *Value = nullptr;
      const auto Kept = [&] {
        return Value = Value ? Value : K.spill(accessName(Load->arg(0)), Load, S.Origin, Out);
      };
      replaceAtStart(S.Body, Load, Kept, K);
      replaceAtStart(S.Else, Load, Kept, K);
      S.Args[0] =
          K.replace(S.condition(), [&](const Expr *E) { return E == Load ? Value : nullptr; });
    }
    Out.push_back(std::move(S));
  });
}

} // namespace unwarp
