#include "Analysis/SingleRow.h"

#include "llvm/ADT/Sequence.h"

namespace unwarp {

bool admitsOneRow(const Expr *Condition, const Definitions &Defined, const BlockShape &Shape,
                  ExprPool &Pool) {
  const auto Bind = [&](const Expr *Root, Builtin Which, unsigned Value) {
    return Pool.replace(
        Root, [&](const Expr *E) { return E->is(Which) ? Pool.intConstant(Value) : nullptr; });
  };
  const auto IsUnknown = [](const Expr *E) {
    return E->Var || (E->Kind == Op::Builtin && !E->is(Builtin::Row) && !E->is(Builtin::Lane));
  };
  return Shape.rows() != 0 && llvm::any_of(operandsOf(Op::And, Condition), [&](const Expr *Term) {
           const Expr *OfPosition = Defined.resolve(Term, Pool);
           const auto MayHold = [&](unsigned Row) {
             const Expr *InRow = Bind(OfPosition, Builtin::Row, Row);
             return !InRow->isFalse() &&
                    llvm::any_of(llvm::seq(Shape.maxLanes()), [&](unsigned Lane) {
                      return !Bind(InRow, Builtin::Lane, Lane)->isFalse();
                    });
           };
           return !contains(OfPosition, IsUnknown) &&
                  llvm::count_if(llvm::seq(Shape.rows()), MayHold) <= 1;
         });
}

} // namespace unwarp
