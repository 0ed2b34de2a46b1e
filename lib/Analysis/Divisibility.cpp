#include "Analysis/Divisibility.h"

#include "Analysis/Prologue.h"

namespace unwarp {

const Expr *Divisibility::condition(const Expr *Value) {
  if (!Value->Ty->isInt())
    return Pool.truth(false);
  if (Value == Unit || Value->isFalse() ||
      (Unit->isConstant() && llvm::isPowerOf2_64(Unit->Bits) &&
       Bounds.zeros(Value) >= llvm::Log2_64(Unit->Bits)))
    return Pool.truth(true);
  const Expr *FromParts = byOperands(Value);
  const Expr *Fixed = FromParts->isTrue() ? nullptr : inTermsOfLaunch(Value, Defined, Pool);
  if (!Fixed)
    return FromParts;
  const Expr *Rest =
      Pool.binary(Op::Rem, Pool.cast(Fixed, Pool.int64()), Pool.cast(Unit, Pool.int64()));
  return Pool.binary(Op::Eq, Rest, int64_t{0});
}

const Expr *Divisibility::byOperands(const Expr *Value) {
  switch (Value->Kind) {
  case Op::Read:
    return byAssignments(Value->Var);
  case Op::Cast:
    return Value->Ty->Size >= 4 ? condition(Value->arg(0)) : Pool.truth(false);
  case Op::Add:
  case Op::Sub:
  case Op::Min:
  case Op::Max:
    return Pool.both(condition(Value->arg(0)), condition(Value->arg(1)));
  case Op::Mul:
    return Pool.binary(Op::Or, condition(Value->arg(0)), condition(Value->arg(1)));
  default:
    return Pool.truth(false);
  }
}

/// By induction over the register's own assignments, but not over those of a cycle of registers.
const Expr *Divisibility::byAssignments(const Variable *Register) {
  constexpr unsigned MaxConditionSize = 100;
  if (Register == Open)
    return Pool.truth(true);
  if (const auto [Known, IsNew] = Registers.try_emplace(Register, Pool.truth(false)); !IsNew)
    return Known->second;
  const Variable *Outer = std::exchange(Open, Register);
  const Expr *All = Pool.truth(!Defined.MaybeUnset.test(Register->Id));
  for (const Stmt *S : Defined.Of.lookup(Register))
    if (!All->isFalse())
      All = Pool.both(All, S->is(StmtKind::Assign) ? condition(S->value()) : Pool.truth(false));
  Open = Outer;
  return Registers[Register] = All->Size <= MaxConditionSize ? All : Pool.truth(false);
}

} // namespace unwarp
