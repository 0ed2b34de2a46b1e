#include "Analysis/Displacement.h"

#include "Analysis/LinearForm.h"

namespace unwarp {

/// Takes the constant terms out of an index whose unit is `Scale` bytes, and adds them to `Sum`.
static const Expr *withoutConstantTerms(const Expr *Index, int64_t Scale, Displacement &Sum,
                                        ExprPool &Pool) {
  constexpr int64_t MaxFactor = 1 << 20;
  const auto IsSmall = [](int64_t Factor) { return Factor >= -MaxFactor && Factor <= MaxFactor; };
  const llvm::SmallVector<int64_t, 2> Factors = linearFactors(Index);
  if (Factors.empty() || Index->Ty->Size < 4 || !IsSmall(Scale) || !llvm::all_of(Factors, IsSmall))
    return Index;
  if (Index->addsConstant() && IsSmall(Index->arg(1)->asSigned())) {
    Sum.Bytes += Index->arg(1)->asSigned() * Scale;
    Sum.MayWrap |= Index->Ty->Size == 4;
    return withoutConstantTerms(Index->arg(0), Scale, Sum, Pool);
  }
  llvm::SmallVector<const Expr *, 2> Rest;
  for (const auto [Arg, Factor] : llvm::zip(Index->Args, Factors))
    Rest.push_back(withoutConstantTerms(Arg, Scale * Factor, Sum, Pool));
  return Pool.rebuild(Index, Rest);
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
