#include "Analysis/StridedAccesses.h"

#include "Analysis/CountedLoop.h"
#include "Analysis/Displacement.h"
#include "Analysis/Liveness.h"

namespace unwarp {

llvm::MapVector<const Expr *, StridedAccess> findStridedAccesses(const Stmt &Loop, ExprPool &Pool) {
  llvm::MapVector<const Expr *, StridedAccess> Strided;
  const std::optional<CountedLoop> Counted = matchCountedLoop(Loop);
  if (!Counted)
    return Strided;
  const Definitions Defined = findDefinitions(Loop.Body);
  VariableSet Changing = assignedIn(Loop.Body);
  Changing.reset(Counted->Counter->Id);
  const Expr *Counter = Pool.read(Counted->Counter);

  const auto Visit = [&](const Expr *Written) {
    const Variable *Object = rootObject(Written);
    const Expr *Address = Defined.resolve(Written, Pool);
    if ((Object && Object->isPerThread()) || Address->HasLoad || readsAny(Address, Changing))
      return;
    const Displacement Now = splitDisplacement(Address, Pool);
    const Displacement Next = splitDisplacement(
        Pool.replace(Address,
                     [&](const Expr *E) {
                       return E == Counter ? Pool.binary(Op::Add, E, Counted->Step) : nullptr;
                     }),
        Pool);
    if (Next.Base == Now.Base && Next.Bytes != Now.Bytes)
      Strided[Written] = {Address, Next.Bytes - Now.Bytes, Now.MayWrap || Next.MayWrap};
  };
  walkCertainAccesses(Loop.Body, Visit);
  return Strided;
}

} // namespace unwarp
