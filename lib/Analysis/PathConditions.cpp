#include "Analysis/PathConditions.h"

namespace unwarp {

void PathConditions::assume(const Expr *Condition, bool Holds) {
  Condition = fold(Condition);
  if (Condition->Kind == Op::Not) {
    assume(Condition->arg(0), !Holds);
  } else if (Condition->Kind == (Holds ? Op::And : Op::Or)) {
    assume(Condition->arg(0), Holds);
    assume(Condition->arg(1), Holds);
  } else if (!Condition->HasLoad && !Condition->isConstant()) {
    for (const auto &[Form, Truth] :
         {std::pair(Condition, Holds), std::pair(Pool->logicalNot(Condition), !Holds)}) {
      Truths[Form] = Truth;
      if (isComparison(Form->Kind))
        Truths[Pool->binary(swapped(Form->Kind), Form->arg(1), Form->arg(0))] = Truth;
    }
  }
}

void PathConditions::assign(const Variable *Register, const Expr *Value) {
  const Expr *Flag = Value && Register->Ty->isBool() ? fold(Value) : nullptr;
  VariableSet Changed;
  Changed.set(Register->Id);
  forget(Changed);
  if (Flag && Flag->isConstant())
    assume(Pool->read(Register), Flag->isTrue());
}

void PathConditions::forget(const VariableSet &Registers) {
  for (const auto &[Condition, Truth] : decltype(Truths)(Truths))
    if (readsAny(Condition, Registers))
      Truths.erase(Condition);
}

void PathConditions::intersect(const PathConditions &Other) {
  for (const auto &[Condition, Truth] : decltype(Truths)(Truths))
    if (const auto Found = Other.Truths.find(Condition);
        Found == Other.Truths.end() || Found->second != Truth)
      Truths.erase(Condition);
}

const Expr *PathConditions::fold(const Expr *Root) const {
  return Pool->rewrite(Root, [&](const Expr *E) {
    const auto Found = Truths.find(E);
    return Found == Truths.end() ? E : Pool->truth(Found->second);
  });
}

} // namespace unwarp
