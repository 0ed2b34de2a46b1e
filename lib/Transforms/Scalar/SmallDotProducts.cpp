// Quantized weights are cut from their words by masks. CPUs multiply such small bytes far more
// readily than any two, since the sum of two products cannot overflow.
#include "Transforms/Passes.h"

#include "Analysis/Liveness.h"

namespace unwarp {

/// The bits of a 32-bit value that may be set.
static uint32_t possibleBits(const Expr *E, const Definitions &Defined, unsigned Depth = 8) {
  if (Depth == 0 || !E->Ty->isInt() || E->Ty->Size != 4)
    return UINT32_MAX;
  const auto Of = [&](const Expr *Part) { return possibleBits(Part, Defined, Depth - 1); };
  switch (E->Kind) {
  case Op::Constant:
    return E->Bits;
  case Op::Read:
    return Defined.onlyValue(E->Var) ? Of(Defined.onlyValue(E->Var)) : UINT32_MAX;
  case Op::Cast:
    return Of(E->arg(0));
  case Op::BitAnd:
    return Of(E->arg(0)) & Of(E->arg(1));
  case Op::BitOr:
  case Op::BitXor:
    return Of(E->arg(0)) | Of(E->arg(1));
  default:
    return UINT32_MAX;
  }
}

void narrowDotProducts(Block &Tree, Kernel &K) {
  constexpr uint32_t LargeBits = 0xc0c0c0c0;
  const auto IsProduct = [](const Expr *E) {
    return E->Kind == Op::Call && E->Function->Name == "::unwarp::packed::dotOfBytes";
  };
  std::optional<Definitions> Defined;
  llvm::DenseMap<const Expr *, unsigned> SmallOperand;
  walkExprs(Tree, [&](const Expr *E) {
    if (!IsProduct(E))
      return;
    if (!Defined)
      Defined = findDefinitions(Tree);
    for (const unsigned Index : {1, 0})
      if ((possibleBits(E->arg(Index), *Defined) & LargeBits) == 0)
        SmallOperand[E] = Index;
  });
  if (SmallOperand.empty())
    return;
  const Callee *Small = K.addCallee({"::unwarp::lanes::dotOfSmallBytes", Callee::Vector});
  const std::function<const Expr *(const Expr *)> Narrow = [&](const Expr *E) -> const Expr * {
    const auto Found = SmallOperand.find(E);
    if (Found == SmallOperand.end())
      return nullptr;
    const auto Operand = [&](unsigned Index) { return K.replace(E->arg(Index), Narrow); };
    return K.call(Small, E->Ty, {Operand(Found->second), Operand(1 - Found->second), Operand(2)});
  };
  K.replaceAll(Tree, Narrow);
}

} // namespace unwarp
