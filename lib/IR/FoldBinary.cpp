// The algebra of binary operations. Constants move right and outwards, so that `x + c` is the only
// shape in which later passes meet one. Floating-point operations stay as written.
#include "IR/ExprPool.h"

namespace unwarp {

static bool isCommutative(Op Kind) {
  return Kind == Op::Add || Kind == Op::Mul || (Kind >= Op::BitAnd && Kind <= Op::Max);
}

template <class T> static bool holds(Op Comparison, T Left, T Right) {
  switch (Comparison) {
  case Op::Eq:
    return Left == Right;
  case Op::Ne:
    return Left != Right;
  case Op::Lt:
    return Left < Right;
  case Op::Le:
    return Left <= Right;
  case Op::Gt:
    return Left > Right;
  default:
    return Left >= Right;
  }
}

static bool holds(Op Comparison, const Expr *Left, const Expr *Right) {
  if (Left->Ty->isFloat())
    return holds(Comparison, Left->asReal(), Right->asReal());
  return Left->Ty->Signed ? holds(Comparison, Left->value(), Right->value())
                          : holds(Comparison, Left->Bits, Right->Bits);
}

const Expr *ExprPool::foldIntegers(Op Kind, const Expr *Left, const Expr *Right) {
  const Type *Ty = Left->Ty;
  const uint64_t A = Left->Bits;
  const uint64_t B = Right->Bits;
  switch (Kind) {
  case Op::Add:
    return constant(Ty, A + B);
  case Op::Sub:
    return constant(Ty, A - B);
  case Op::Mul:
    return constant(Ty, A * B);
  case Op::Div:
  case Op::Rem:
    if (B == 0 || (Ty->Signed && Right->isInt(-1)))
      return nullptr;
    if (Ty->Signed)
      return constant(Ty, Kind == Op::Div ? Left->value() / Right->value()
                                          : Left->value() % Right->value());
    return constant(Ty, Kind == Op::Div ? A / B : A % B);
  case Op::Shl:
    return constant(Ty, B < Ty->bits() ? A << B : 0);
  case Op::Shr:
    if (Ty->Signed)
      return constant(Ty, Left->value() >> std::min<uint64_t>(B, 63));
    return constant(Ty, B < Ty->bits() ? A >> B : 0);
  case Op::BitAnd:
    return constant(Ty, A & B);
  case Op::BitOr:
    return constant(Ty, A | B);
  case Op::BitXor:
    return constant(Ty, A ^ B);
  default:
    return holds(Op::Lt, Left, Right) == (Kind == Op::Min) ? Left : Right;
  }
}

const Expr *ExprPool::foldWithConstant(Op Kind, const Expr *Left, const Expr *Right) {
  const bool Repeats = Left->Kind == Kind && Left->arg(1)->isConstant();
  if (Repeats && isCommutative(Kind))
    return binary(Kind, Left->arg(0), binary(Kind, Left->arg(1), Right));
  switch (Kind) {
  case Op::Sub:
    return add(Left, negate(Right));
  case Op::Mul:
    if (Left->addsConstant())
      return add(binary(Kind, Left->arg(0), Right), binary(Kind, Left->arg(1), Right));
    return Right->isInt(0) ? Right : Right->isInt(1) ? Left : nullptr;
  case Op::Div:
    return Right->isInt(1) ? Left : nullptr;
  case Op::Rem:
    return Right->isInt(1) ? constant(Left->Ty, 0) : nullptr;
  case Op::BitAnd:
    return Right->isInt(0) ? Right : Right->isInt(-1) ? Left : nullptr;
  case Op::Min:
  case Op::Max:
    return nullptr;
  default:
    return Right->isInt(0) ? Left : nullptr;
  }
}

/// The distance in bytes from rootPointer.
static const Expr *offsetOf(const Expr *Address, const Type *Ty, ExprPool &Pool) {
  if (!Address->isOffset())
    return Pool.constant(Ty, 0);
  const Expr *Own = Pool.constant(Ty, Address->Kind == Op::Field ? Address->Bits : 0);
  if (Address->Kind == Op::Element)
    Own = Pool.binary(Op::Mul, Pool.cast(Address->arg(1), Ty),
                      static_cast<int64_t>(Address->Ty->Element->Size));
  return Pool.add(offsetOf(Address->arg(0), Ty, Pool), Own);
}

static const Variable *objectOfNumber(const Expr *E) {
  return E->Kind == Op::Cast && E->arg(0)->Ty->isPointer() ? rootObject(E->arg(0)) : nullptr;
}

const Expr *ExprPool::foldSum(Op Kind, const Expr *Left, const Expr *Right) {
  if (Kind == Op::Sub && objectOfNumber(Left) && objectOfNumber(Left) == objectOfNumber(Right))
    return binary(Kind, offsetOf(Left->arg(0), Left->Ty, *this),
                  offsetOf(Right->arg(0), Left->Ty, *this));
  if (Kind == Op::Sub && Left == Right)
    return constant(Left->Ty, 0);
  if (Left->addsConstant())
    return add(binary(Kind, Left->arg(0), Right), Left->arg(1));
  if (Right->addsConstant())
    return binary(Kind, binary(Kind, Left, Right->arg(0)), Right->arg(1));
  return nullptr;
}

const Expr *ExprPool::foldComparison(Op Kind, const Expr *Left, const Expr *Right) {
  if (Left->isConstant())
    return Right->isConstant() ? truth(holds(Kind, Left, Right))
                               : binary(swapped(Kind), Right, Left);
  if (Left->Ty->isFloat())
    return nullptr;
  if (Left == Right)
    return truth(holds(Kind, 0, 0));
  if (Right->isFalse() && (Kind == Op::Eq || Kind == Op::Ne)) {
    const Expr *Flag = Left->Kind == Op::Cast ? Left->arg(0) : Left;
    if (Flag->Ty->isBool())
      return Kind == Op::Ne ? Flag : logicalNot(Flag);
    if (Left->Ty->isPointer() && rootObject(Left))
      return truth(Kind == Op::Ne);
  }
  if (Left->Ty->isPointer() && rootPointer(Left) == rootPointer(Right)) {
    const std::optional<int64_t> A = constantOffset(Left);
    const std::optional<int64_t> B = constantOffset(Right);
    if (A && B)
      return truth(holds(Kind, *A, *B));
  }
  return nullptr;
}

const Expr *ExprPool::foldLogic(Op Kind, const Expr *Left, const Expr *Right) {
  const bool Neutral = Kind == Op::And;
  if (Left->isConstant())
    return Left->isTrue() == Neutral ? Right : Left;
  if (Right->isConstant())
    return Right->isTrue() == Neutral ? Left : Right;
  return llvm::is_contained(operandsOf(Kind, Left), Right) ? Left : nullptr;
}

const Expr *ExprPool::foldFlushing(Op Kind, const Expr *Left, const Expr *Right) {
  // A double is wide enough for the second rounding to do no harm.
  const double A = flushedConstant(Left)->asReal(), B = flushedConstant(Right)->asReal();
  if (isComparison(Kind))
    return truth(holds(Kind, A, B));
  const double Exact = Kind == Op::Add   ? A + B
                       : Kind == Op::Sub ? A - B
                       : Kind == Op::Mul ? A * B
                                         : A / B;
  return flushedConstant(realConstant(Left->Ty, Exact));
}

static bool isFlagAsNumber(const Expr *E) {
  return E->Kind == Op::Cast && E->arg(0)->Ty->isBool() && !E->HasLoad;
}

const Expr *ExprPool::binary(Op Kind, const Expr *Left, const Expr *Right) {
  if (ProcessorFlushes && Left->Ty->isFloat() && Left->isConstant() && Right->isConstant() &&
      (isComparison(Kind) || (Kind >= Op::Add && Kind <= Op::Div)))
    return foldFlushing(Kind, Left, Right);
  const Expr *Folded = nullptr;
  if (isComparison(Kind)) {
    Folded = foldComparison(Kind, Left, Right);
    return Folded ? Folded : node(Kind, boolean(), {Left, Right});
  }
  if (Kind == Op::And || Kind == Op::Or) {
    Folded = foldLogic(Kind, Left, Right);
  } else if (Left->Ty->isInt()) {
    if (Left->isConstant() && Right->isConstant())
      Folded = foldIntegers(Kind, Left, Right);
    else if (Left->isConstant() && isCommutative(Kind))
      Folded = binary(Kind, Right, Left);
    else if (Right->isConstant())
      Folded = foldWithConstant(Kind, Left, Right);
    else if (Kind == Op::Add || Kind == Op::Sub)
      Folded = foldSum(Kind, Left, Right);
    else if ((Kind == Op::BitAnd || Kind == Op::BitOr) && isFlagAsNumber(Left) &&
             isFlagAsNumber(Right))
      Folded = cast(binary(Kind == Op::BitAnd ? Op::And : Op::Or, Left->arg(0), Right->arg(0)),
                    Left->Ty);
  }
  return Folded ? Folded : node(Kind, Left->Ty, {Left, Right});
}

const Expr *ExprPool::binary(Op Kind, const Expr *Left, int64_t Right) {
  const bool IsShift = Kind == Op::Shl || Kind == Op::Shr;
  return binary(Kind, Left, constant(IsShift ? uint32() : Left->Ty, Right));
}

} // namespace unwarp
