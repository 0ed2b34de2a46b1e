#include "Analysis/CountedLoop.h"

#include "Analysis/Liveness.h"

namespace unwarp {

std::optional<CountedLoop> matchCountedLoop(const Stmt &Loop) {
  constexpr int64_t MaxStep = 1 << 16;
  const Expr *Test = Loop.condition();
  if ((Test->Kind != Op::Lt && Test->Kind != Op::Le) || Loop.Body.empty())
    return std::nullopt;
  const Expr *Counted = Test->arg(0);
  const Expr *Limit = Test->arg(1);
  const Stmt &Last = Loop.Body.back();
  if (Counted->Kind != Op::Read || !Counted->Ty->isInt() || !Last.is(StmtKind::Assign) ||
      Last.Target != Counted->Var)
    return std::nullopt;
  const Expr *Next = Last.value();
  if (Next->Kind != Op::Add || Next->arg(0) != Counted || !Next->arg(1)->isConstant())
    return std::nullopt;
  const int64_t Step = Next->arg(1)->asSigned();
  if (Step <= 0 || Step > MaxStep || Limit->HasLoad || readsAny(Limit, assignedIn(Loop.Body)) ||
      assignedIn(llvm::ArrayRef(Loop.Body).drop_back()).test(Counted->Var->Id))
    return std::nullopt;
  return CountedLoop{Counted->Var, Limit, Step, Test->Kind == Op::Le};
}

} // namespace unwarp
