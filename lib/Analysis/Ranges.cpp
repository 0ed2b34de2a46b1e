#include "Analysis/Ranges.h"

#include "Analysis/CountedLoop.h"
#include "Analysis/Liveness.h"

namespace unwarp {

using llvm::APInt;
using llvm::ConstantRange;

Ranges::Ranges(const Block &Tree, const BlockShape &Shape) : Shape(Shape) {
  const Definitions Defined = findDefinitions(Tree);
  walk(Tree, [&](const Stmt &S) {
    if (S.Target && S.Target->Ty->isInt() && Defined.onlyValue(S.Target))
      Registers.try_emplace(S.Target, of(S.value()), zeros(S.value()));
    const std::optional<CountedLoop> Loop = S.isLoop() ? matchCountedLoop(S) : std::nullopt;
    if (!Loop || Defined.MaybeUnset.test(Loop->Counter->Id) ||
        !canAdd(Loop->Limit, 0, Loop->Step + 1))
      return;
    // A counter rises from where it starts to at most one step past its limit.
    const auto &Assignments = Defined.Of.find(Loop->Counter)->second;
    if (Assignments.size() != 2 || Assignments[1] != &S.Body.back() ||
        !Assignments[0]->is(StmtKind::Assign))
      return;
    const Expr *First = Assignments[0]->value();
    const APInt Last = llvm::APIntOps::smax(max(First), max(Loop->Limit) + Loop->Step);
    const unsigned Bits = First->Ty->bits();
    Registers.try_emplace(
        Loop->Counter, ConstantRange::getNonEmpty(min(First).trunc(Bits), Last.trunc(Bits) + 1),
        std::min<unsigned>(zeros(First), llvm::countr_zero(static_cast<uint64_t>(Loop->Step))));
  });
}

ConstantRange Ranges::ofBuiltin(Builtin Which) const {
  const auto Below = [](uint64_t Limit) { return ConstantRange(APInt(32, 0), APInt(32, Limit)); };
  const ConstantRange One(APInt(32, 1));
  const unsigned Axis = static_cast<unsigned>(Which) % 3;
  const uint64_t Blocks = Axis == 0 ? Shape.maxGridX() : UINT16_MAX;
  if (Which <= Builtin::ThreadZ)
    return Below(Shape.maxSize(Axis));
  if (Which <= Builtin::BlockZ)
    return Below(Blocks);
  if (Which == Builtin::BlockDimX && Shape.WholeRows && Shape.Lanes != 0 && !Shape.Transposed)
    return {APInt(32, Shape.Lanes), APInt(32, Shape.maxSize(0) + 1)};
  if (Which <= Builtin::BlockDimZ)
    return Below(Shape.maxSize(Axis)).add(One);
  if (Which <= Builtin::GridDimZ)
    return Below(Blocks).add(One);
  if (Which == Builtin::DynamicSharedSize)
    return Below(INT32_MAX);
  if (Which >= Builtin::Rows)
    return Below(Which == Builtin::Rows ? Shape.maxRows() : Shape.maxLanes()).add(One);
  return Below(Which == Builtin::Rank  ? Shape.maxSlots()
               : Which == Builtin::Row ? Shape.maxRows()
                                       : Shape.maxLanes());
}

ConstantRange Ranges::of(const Expr *E) const {
  if (const auto Found = Known.find(E); Found != Known.end())
    return Found->second;
  const ConstantRange Result = compute(E);
  Known.try_emplace(E, Result);
  return Result;
}

ConstantRange Ranges::compute(const Expr *E) const {
  const unsigned Bits = E->Ty->bits();
  const bool Signed = E->Ty->Signed;
  const ConstantRange Anything = ConstantRange::getFull(Bits);
  switch (E->Kind) {
  case Op::Constant:
    return {APInt(Bits, E->Bits)};
  case Op::Builtin:
    return ofBuiltin(E->builtin());
  case Op::Read: {
    const auto Found = Registers.find(E->Var);
    return Found == Registers.end() ? Anything : Found->second.first;
  }
  case Op::Cast:
    if (E->arg(0)->Ty->isBool())
      return {APInt(Bits, 0), APInt(Bits, 2)};
    if (!E->isIntCast())
      return Anything;
    return E->arg(0)->Ty->Signed ? of(E->arg(0)).sextOrTrunc(Bits)
                                 : of(E->arg(0)).zextOrTrunc(Bits);
  case Op::Negate:
    return ConstantRange(APInt(Bits, 0)).sub(of(E->arg(0)));
  case Op::Select:
    return of(E->arg(1)).unionWith(of(E->arg(2)));
  case Op::Call:
    return E->Function->Name == "::__popc" ? ConstantRange(APInt(Bits, 0), APInt(Bits, 33))
                                           : Anything;
  default:
    if (E->Kind < Op::Add || E->Kind > Op::Max)
      return Anything;
  }

  const ConstantRange Left = of(E->arg(0));
  const ConstantRange Right = of(E->arg(1)).zextOrTrunc(Bits);
  // LLVM's ranges leave out the cases that it calls undefined, which the GPU does not.
  const bool Divides = Right.isAllPositive();
  const bool Shifts = Right.getUnsignedMax().ult(Bits);
  switch (E->Kind) {
  case Op::Add:
    return Left.add(Right);
  case Op::Sub:
    return Left.sub(Right);
  case Op::Mul:
    return Left.multiply(Right);
  case Op::Div:
    return !Divides ? Anything : Signed ? Left.sdiv(Right) : Left.udiv(Right);
  case Op::Rem:
    return !Divides ? Anything : Signed ? Left.srem(Right) : Left.urem(Right);
  case Op::Shl:
    return Shifts ? Left.shl(Right) : Anything;
  case Op::Shr:
    return !Shifts ? Anything : Signed ? Left.ashr(Right) : Left.lshr(Right);
  case Op::BitAnd:
    return Left.binaryAnd(Right);
  case Op::BitOr:
    return Left.binaryOr(Right);
  case Op::BitXor:
    return Left.binaryXor(Right);
  case Op::Min:
    return Signed ? Left.smin(Right) : Left.umin(Right);
  default:
    return Signed ? Left.smax(Right) : Left.umax(Right);
  }
}

unsigned Ranges::zeros(const Expr *E) const {
  const unsigned Bits = E->Ty->bits();
  switch (E->Kind) {
  case Op::Constant:
    return std::min<unsigned>(Bits, llvm::countr_zero(E->Bits));
  case Op::Builtin:
    return E->is(Builtin::BlockDimX) && Shape.WholeRows && Shape.Lanes != 0
               ? llvm::countr_zero(Shape.Lanes)
               : 0;
  case Op::Read: {
    const auto Found = Registers.find(E->Var);
    return Found == Registers.end() ? 0 : Found->second.second;
  }
  case Op::Cast:
    return E->isIntCast() ? std::min(Bits, zeros(E->arg(0))) : 0;
  case Op::Add:
  case Op::Sub:
    return std::min(zeros(E->arg(0)), zeros(E->arg(1)));
  case Op::Mul:
    return std::min(Bits, zeros(E->arg(0)) + zeros(E->arg(1)));
  case Op::Shl:
    return std::min<uint64_t>(Bits,
                              zeros(E->arg(0)) + of(E->arg(1)).getUnsignedMin().getZExtValue());
  case Op::BitAnd:
    return std::max(zeros(E->arg(0)), zeros(E->arg(1)));
  default:
    return 0;
  }
}

/// Wide enough for sums of 64-bit values of either sign.
static constexpr unsigned Wide = 80;

APInt Ranges::min(const Expr *E) const {
  return E->Ty->Signed ? of(E).getSignedMin().sext(Wide) : of(E).getUnsignedMin().zext(Wide);
}

APInt Ranges::max(const Expr *E) const {
  return E->Ty->Signed ? of(E).getSignedMax().sext(Wide) : of(E).getUnsignedMax().zext(Wide);
}

bool Ranges::canAdd(const Expr *E, int64_t Low, int64_t High) const {
  const auto Fits = [&](const APInt &Value) {
    return E->Ty->Signed ? Value.isSignedIntN(E->Ty->bits()) : Value.isIntN(E->Ty->bits());
  };
  return Fits(min(E) + APInt(Wide, Low, true)) && Fits(max(E) + APInt(Wide, High, true));
}

bool Ranges::stepsWithoutWrap(const Expr *E, int64_t Step) const {
  return (max(E) - min(E) + APInt(Wide, Step, true).abs()).isIntN(E->Ty->bits());
}

std::optional<bool> Ranges::decide(const Expr *Comparison) const {
  const Expr *Left = Comparison->arg(0);
  const Expr *Right = Comparison->arg(1);
  if (!Left->Ty->isInt())
    return std::nullopt;
  const auto Always = [&](Op Kind) {
    switch (Kind) {
    case Op::Lt:
      return max(Left).slt(min(Right));
    case Op::Le:
      return max(Left).sle(min(Right));
    case Op::Gt:
      return min(Left).sgt(max(Right));
    case Op::Ge:
      return min(Left).sge(max(Right));
    case Op::Ne:
      return of(Left).intersectWith(of(Right)).isEmptySet();
    default:
      return false;
    }
  };
  if (Always(Comparison->Kind))
    return true;
  return Always(inverted(Comparison->Kind)) ? std::optional(false) : std::nullopt;
}

bool isInBounds(const Expr *Address, const Ranges &Bounds) {
  const Variable *Object = rootObject(Address);
  if (!Object)
    return false;
  uint64_t End = Address->Ty->Element->Size;
  for (; Address->isOffset(); Address = Address->arg(0)) {
    if (Address->Kind == Op::Element) {
      const llvm::APInt Last = Bounds.of(Address->arg(1)).getUnsignedMax();
      if (Last.ugt(INT32_MAX))
        return false;
      End += Last.getZExtValue() * Address->Ty->Element->Size;
    } else if (Address->Kind == Op::Field) {
      End += Address->Bits;
    }
  }
  return End <= Object->Ty->Size;
}

} // namespace unwarp
