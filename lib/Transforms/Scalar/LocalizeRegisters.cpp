#include "Transforms/Passes.h"

#include "Analysis/Liveness.h"

namespace unwarp {

void localizeRegisters(Stmt Branch, Level To, Uniformity &Levels, Kernel &K, Block &Out) {
  const VariableSet Needed = liveAtEntry(Branch);
  llvm::DenseMap<const Variable *, const Variable *> Own;
  for (const unsigned Id : assignedIn(Branch)) {
    const Variable *Outer = K.variable(Id);
    if (Levels.of(Outer) >= To)
      continue;
    const Variable *Local = Outer;
    if (Needed.test(Id)) {
      Local = Own[Outer] = K.cloneVariable(Outer);
      Out.push_back(makeAssign(Branch.Origin, Local, K.read(Outer)));
    }
    Levels.Levels[Local] = To;
  }
  K.replaceAll(Branch, [&](const Expr *E) -> const Expr * {
    const Variable *Copy = E->Kind == Op::Read ? Own.lookup(E->Var) : nullptr;
    return Copy ? K.read(Copy) : nullptr;
  });
  walkMutable(Branch, [&](Stmt &S) {
    if (const Variable *Copy = Own.lookup(S.Target))
      S.Target = Copy;
  });
  Out.push_back(std::move(Branch));
}

} // namespace unwarp
