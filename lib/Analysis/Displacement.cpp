#include "Analysis/Displacement.h"

namespace unwarp {

/// Takes the constant terms out of an index whose unit is `Scale` bytes, and adds them to `Sum`.
static const Expr *withoutConstantTerms(const Expr *Index, int64_t Scale, Displacement &Sum,
                                        ExprPool &Pool) {
  constexpr int64_t MaxFactor = 1 << 20;
  const auto IsSmall = [](const Expr *E) {
    return E->isConstant() && E->asSigned() >= -MaxFactor && E->asSigned() <= MaxFactor;
  };
  const auto Inner = [&](unsigned Arg, int64_t Factor) {
    return withoutConstantTerms(Index->arg(Arg), Scale * Factor, Sum, Pool);
  };
  if (!Index->Ty->isInt() || Index->Ty->Size < 4 || std::abs(Scale) > MaxFactor)
    return Index;
  if (Index->addsConstant() && IsSmall(Index->arg(1))) {
    Sum.Bytes += Index->arg(1)->asSigned() * Scale;
    Sum.MayWrap |= Index->Ty->Size == 4;
    return Inner(0, 1);
  }
  if (Index->isIntCast())
    return Pool.cast(Inner(0, 1), Index->Ty);
  if (Index->Kind == Op::Add || Index->Kind == Op::Sub)
    return Pool.binary(Index->Kind, Inner(0, 1), Inner(1, Index->Kind == Op::Add ? 1 : -1));
  if (Index->Kind == Op::Mul && IsSmall(Index->arg(1)))
    return Pool.binary(Op::Mul, Inner(0, Index->arg(1)->asSigned()), Index->arg(1));
  return Index;
}

Displacement splitDisplacement(const Expr *Address, ExprPool &Pool) {
  if (!Address->isOffset())
    return {Address};
  Displacement Sum = splitDisplacement(Address->arg(0), Pool);
  if (Address->Kind == Op::Field)
    Sum.Bytes += static_cast<int64_t>(Address->Bits);
  if (Address->Kind != Op::Element)
    return Sum;
  const auto Size = static_cast<int64_t>(Address->Ty->Element->Size);
  if (const Expr *Index = Address->arg(1); Index->isConstant())
    Sum.Bytes += static_cast<int64_t>(static_cast<uint64_t>(Index->value()) * Size);
  else
    Sum.Base = Pool.element(Pool.cast(Sum.Base, Address->Ty),
                            Pool.cast(withoutConstantTerms(Index, Size, Sum, Pool), Pool.int64()));
  return Sum;
}

const Expr *wordIndex(const Expr *Address, uint64_t Size, ExprPool &Pool) {
  const Expr *Index = Pool.intConstant(0);
  for (; Address->isOffset(); Address = Address->arg(0)) {
    if (Address->Kind == Op::Cast)
      continue;
    const bool IsField = Address->Kind == Op::Field;
    const uint64_t Bytes = IsField ? Address->Bits : Address->Ty->Element->Size;
    if (Bytes % Size != 0)
      return nullptr;
    const Expr *Count = IsField ? Pool.intConstant(1) : Pool.cast(Address->arg(1), Pool.int32());
    Index = Pool.add(Pool.binary(Op::Mul, Count, static_cast<int64_t>(Bytes / Size)), Index);
  }
  return Index;
}

} // namespace unwarp
