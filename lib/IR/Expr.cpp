#include "IR/Expr.h"

#include <bit>

namespace unwarp {

Op swapped(Op Comparison) {
  switch (Comparison) {
  case Op::Lt:
    return Op::Gt;
  case Op::Le:
    return Op::Ge;
  case Op::Gt:
    return Op::Lt;
  case Op::Ge:
    return Op::Le;
  default:
    return Comparison;
  }
}

Op inverted(Op Comparison) {
  switch (Comparison) {
  case Op::Lt:
    return Op::Ge;
  case Op::Le:
    return Op::Gt;
  case Op::Gt:
    return Op::Le;
  case Op::Ge:
    return Op::Lt;
  default:
    return Comparison == Op::Eq ? Op::Ne : Op::Eq;
  }
}

double Expr::asReal() const {
  return Ty->Size == 4 ? std::bit_cast<float>(static_cast<uint32_t>(Bits))
                       : std::bit_cast<double>(Bits);
}

void Expr::Profile(llvm::FoldingSetNodeID &ID) const {
  ID.AddInteger(static_cast<unsigned>(Kind));
  ID.AddPointer(Ty);
  ID.AddInteger(Bits);
  ID.AddPointer(Var);
  ID.AddPointer(Function);
  ID.AddString(Text);
  for (const Expr *Arg : Args)
    ID.AddPointer(Arg);
}

const Expr *rootPointer(const Expr *Address) {
  while (Address->isOffset())
    Address = Address->arg(0);
  return Address;
}

const Variable *rootObject(const Expr *Address) {
  const Expr *Root = rootPointer(Address);
  return Root->Kind == Op::AddressOf ? Root->Var : nullptr;
}

std::optional<int64_t> constantOffset(const Expr *Address) {
  uint64_t Offset = 0;
  for (; Address->isOffset(); Address = Address->arg(0)) {
    if (Address->Kind == Op::Field) {
      Offset += Address->Bits;
    } else if (Address->Kind == Op::Element) {
      if (!Address->arg(1)->isConstant())
        return std::nullopt;
      Offset += Address->arg(1)->value() * Address->Ty->Element->Size;
    }
  }
  return static_cast<int64_t>(Offset);
}

llvm::SmallVector<const Expr *> operandsOf(Op Kind, const Expr *Chain) {
  if (Chain->Kind != Kind)
    return {Chain};
  llvm::SmallVector<const Expr *> Operands = operandsOf(Kind, Chain->arg(0));
  Operands.append(operandsOf(Kind, Chain->arg(1)));
  return Operands;
}

uint64_t constantDivisor(const Expr *E) {
  if (!E->Ty->isInt() || E->Args.size() != 2 || !E->arg(1)->isConstant() ||
      E->arg(1)->asSigned() <= 0)
    return 0;
  const uint64_t Operand = E->arg(1)->Bits;
  if (E->Kind == Op::Shr && Operand < 31)
    return uint64_t{1} << Operand;
  if (E->Kind == Op::BitAnd && llvm::isMask_64(Operand))
    return Operand + 1;
  return E->Kind == Op::Div || E->Kind == Op::Rem ? Operand : 0;
}

} // namespace unwarp
