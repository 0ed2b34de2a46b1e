#include "Analysis/LinearForm.h"

namespace unwarp {

llvm::SmallVector<int64_t, 2> linearFactors(const Expr *E) {
  if (!E->Ty->isInt() && !E->Ty->isPointer())
    return {};
  switch (E->Kind) {
  case Op::Add:
    return {1, 1};
  case Op::Sub:
    return {1, -1};
  case Op::Negate:
    return {-1};
  case Op::Field:
    return {1};
  case Op::Cast:
    if (E->isIntCast() || E->isPointerCast())
      return {1};
    break;
  case Op::Element:
    return {1, static_cast<int64_t>(E->Ty->Element->Size)};
  case Op::Mul:
    if (E->arg(1)->isConstant())
      return {E->arg(1)->asSigned(), 0};
    break;
  case Op::Shl:
    if (E->arg(1)->isConstant() && E->arg(1)->Bits < 31)
      return {int64_t{1} << E->arg(1)->Bits, 0};
    break;
  default:
    break;
  }
  return {};
}

} // namespace unwarp
