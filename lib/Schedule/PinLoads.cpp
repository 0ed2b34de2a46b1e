// Clang 22 folds a masked load into the select that takes its value, even past a store to the same
// memory: after `if (c) { x = a[i]; a[i] = 0; }`, x is 0. An operation between the two prevents it.
#include "Schedule/Scheduling.h"

namespace unwarp {
namespace {

class LoadPinner {
public:
  explicit LoadPinner(Scheduling &State) : State(State), K(State.K) {}

  void visit(Block &Stmts, bool Masked) {
    for (Stmt &S : llvm::reverse(Stmts)) {
      visit(S.Else, true);
      visit(S.Body, true);
      if (S.is(StmtKind::Assign) || S.is(StmtKind::Store))
        S.Args.back() = pin(S.value(), Masked);
      if (S.is(StmtKind::Store))
        StoredLater.add(State.Memory.of(S.address()));
    }
  }

private:
  /// The loads whose value may become that of the whole expression.
  const Expr *pin(const Expr *E, bool Masked) {
    if (E->Kind == Op::Load)
      return Masked && State.Levels.varies(E) &&
                     State.Memory.mayOverlap(StoredLater, State.Memory.of(E->arg(0)))
                 ? K.call(K.addCallee({"lanes::pinned", Callee::Vector}), E->Ty, E)
                 : E;
    // The other operand may turn out to be a constant that changes nothing.
    const bool MayPassOn = E->Kind == Op::Select || E->Kind == Op::Cast || E->Kind == Op::BitCast ||
                           (E->Args.size() == 2 && (!E->arg(0)->HasLoad || !E->arg(1)->HasLoad));
    if (!E->HasLoad || E->Ty->isBool() || E->isOffset() || !MayPassOn)
      return E;
    llvm::SmallVector<const Expr *, 3> Args;
    for (const Expr *Arg : E->Args)
      Args.push_back(pin(Arg, Masked || (E->chooses() && !Args.empty())));
    return K.rebuild(E, Args);
  }

  Scheduling &State;
  Kernel &K;
  Pointees StoredLater;
};

} // namespace

void pinLoads(Block &Body, Scheduling &State) { LoadPinner(State).visit(Body, false); }

} // namespace unwarp
