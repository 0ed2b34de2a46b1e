#include "IR/ExprPool.h"

#include <bit>
#include <cstring>

namespace unwarp {

const Expr *ExprPool::intern(Expr Wanted) {
  llvm::FoldingSetNodeID ID;
  Wanted.Profile(ID);
  void *Position = nullptr;
  if (const Expr *Existing = Known.FindNodeOrInsertPos(ID, Position))
    return Existing;
  Wanted.Args = Wanted.Args.copy(Memory);
  Wanted.Text = Wanted.Text.copy(Memory);
  Wanted.HasLoad = Wanted.Kind == Op::Load;
  Wanted.HasVolatile = Wanted.HasLoad && Wanted.Bits != 0;
  for (const Expr *Arg : Wanted.Args) {
    Wanted.Size = llvm::SaturatingAdd(Wanted.Size, Arg->Size);
    Wanted.HasLoad |= Arg->HasLoad;
    Wanted.HasVolatile |= Arg->HasVolatile;
  }
  auto *Made = new (Memory) Expr(Wanted);
  Known.InsertNode(Made, Position);
  return Made;
}

static Expr draft(Op Kind, const Type *Ty, llvm::ArrayRef<const Expr *> Args = {}) {
  Expr Result;
  Result.Kind = Kind;
  Result.Ty = Ty;
  Result.Args = Args;
  return Result;
}

const Expr *ExprPool::node(Op Kind, const Type *Ty, llvm::ArrayRef<const Expr *> Args,
                           uint64_t Bits) {
  Expr Wanted = draft(Kind, Ty, Args);
  Wanted.Bits = Bits;
  return intern(Wanted);
}

const Expr *ExprPool::constant(const Type *Ty, uint64_t Bits) {
  return node(Op::Constant, Ty, {}, Bits & llvm::maskTrailingOnes<uint64_t>(Ty->bits()));
}

const Expr *ExprPool::realConstant(const Type *Ty, double Value) {
  return constant(Ty, Ty->Size == 4 ? std::bit_cast<uint32_t>(static_cast<float>(Value))
                                    : std::bit_cast<uint64_t>(Value));
}

const Expr *ExprPool::string(llvm::StringRef Bytes) {
  Expr Wanted = draft(Op::String, pointerTo(integer(1, true)));
  Wanted.Text = Bytes;
  return intern(Wanted);
}

const Expr *ExprPool::builtin(Builtin Which) {
  return node(Op::Builtin, Which >= Builtin::Row ? int32() : uint32(), {},
              static_cast<uint64_t>(Which));
}

const Expr *ExprPool::read(const Variable *Register) {
  Expr Wanted = draft(Op::Read, Register->Ty);
  Wanted.Var = Register;
  return intern(Wanted);
}

const Expr *ExprPool::addressOf(const Variable *Object) {
  Expr Wanted = draft(Op::AddressOf, pointerTo(Object->Ty));
  Wanted.Var = Object;
  return intern(Wanted);
}

const Expr *ExprPool::load(const Expr *Address, bool Volatile) {
  const Type *Ty = Address->Ty->Element;
  // Such as the reference that std::min returns: its operands need not stay in memory.
  if (Address->Kind == Op::Select)
    return select(Address->arg(0), load(Address->arg(1), Volatile),
                  load(Address->arg(2), Volatile));
  if (const Variable *Object = rootObject(Address); Object && !Object->Initializer.empty()) {
    const std::optional<int64_t> Offset = constantOffset(Address);
    if (Offset && *Offset >= 0 && *Offset + Ty->Size <= Object->Initializer.size()) {
      uint64_t Bits = 0;
      std::memcpy(&Bits, &Object->Initializer[*Offset], Ty->Size);
      return constant(Ty, Bits);
    }
  }
  return node(Op::Load, Ty, {Address}, Volatile ? 1 : 0);
}

const Expr *ExprPool::element(const Expr *Pointer, const Expr *Index) {
  if (Index->isFalse())
    return Pointer;
  if (Index->Ty->Size < 4)
    Index = cast(Index, int32());
  if (Pointer->Kind == Op::Element && Pointer->arg(1)->isConstant() && Index->isConstant())
    return element(Pointer->arg(0), add(cast(Pointer->arg(1), int64()), cast(Index, int64())));
  return node(Op::Element, Pointer->Ty, {Pointer, Index});
}

const Expr *ExprPool::field(const Expr *Pointer, uint64_t Offset, const Type *Ty,
                            llvm::StringRef Name) {
  if (Pointer->Kind == Op::Select)
    return select(Pointer->arg(0), field(Pointer->arg(1), Offset, Ty, Name),
                  field(Pointer->arg(2), Offset, Ty, Name));
  Expr Wanted = draft(Op::Field, pointerTo(Ty), Pointer);
  Wanted.Bits = Offset;
  Wanted.Text = Name;
  return intern(Wanted);
}

const Expr *ExprPool::flushedConstant(const Expr *Value) {
  const bool IsTiny = Value->Ty->Size == 4 && (Value->Bits & 0x7f800000) == 0;
  return IsTiny ? constant(Value->Ty, Value->Bits & 0x80000000) : Value;
}

/// Null where the conversion is left to the generated code.
const Expr *ExprPool::castConstant(const Expr *Value, const Type *To) {
  if (Value->Ty->isFloat()) {
    const double Real = Value->asReal();
    if (To->isFloat() && ProcessorFlushes)
      return flushedConstant(realConstant(To, flushedConstant(Value)->asReal()));
    if (To->isFloat())
      return realConstant(To, Real);
    const bool Fits = To->isInt() && To->Size >= 4 && Real >= 0 && Real < 0x1p31;
    return Fits ? constant(To, static_cast<uint64_t>(Real)) : nullptr;
  }
  if (!To->isFloat())
    return constant(To, Value->value());
  // A detour through double would round twice.
  if (To->Size == 4)
    return realConstant(To, Value->Ty->Signed ? static_cast<float>(Value->value())
                                              : static_cast<float>(Value->Bits));
  return realConstant(To, Value->Ty->Signed ? static_cast<double>(Value->value())
                                            : static_cast<double>(Value->Bits));
}

const Expr *ExprPool::cast(const Expr *Value, const Type *To) {
  const Type *From = Value->Ty;
  if (From == To)
    return Value;
  if (To->isBool())
    return binary(Op::Ne, Value, constant(From, 0));
  if (Value->isConstant())
    if (const Expr *Folded = castConstant(Value, To))
      return Folded;
  if (To->isPointer() && Value->isPointerCast())
    return cast(Value->arg(0), To);
  if (To->isPointer() && From->isPointer() && Value->Kind == Op::Select)
    return select(Value->arg(0), cast(Value->arg(1), To), cast(Value->arg(2), To));
  if (To->isInt() && From->isInt() && To->Size <= From->Size) {
    if (Value->Kind == Op::Cast && (Value->isIntCast() || Value->arg(0)->Ty->isBool()))
      return cast(Value->arg(0), To);
    if (Value->Kind == Op::Add && To->Size >= 4)
      return add(cast(Value->arg(0), To), cast(Value->arg(1), To));
  }
  return node(Op::Cast, To, {Value});
}

const Expr *ExprPool::bitCast(const Expr *Value, const Type *To) {
  if (Value->Kind == Op::BitCast)
    return bitCast(Value->arg(0), To);
  if (Value->Ty->isFloat() == To->isFloat())
    return cast(Value, To);
  return Value->isConstant() ? constant(To, Value->Bits) : node(Op::BitCast, To, {Value});
}

const Expr *ExprPool::negate(const Expr *Value) {
  const Type *Ty = Value->Ty;
  if (Value->isConstant())
    return constant(Ty, Ty->isFloat() ? Value->Bits ^ (1ULL << (Ty->bits() - 1)) : -Value->Bits);
  return Value->Kind == Op::Negate ? Value->arg(0) : node(Op::Negate, Ty, {Value});
}

const Expr *ExprPool::logicalNot(const Expr *Value) {
  if (Value->isConstant())
    return truth(Value->isFalse());
  if (Value->Kind == Op::Not)
    return Value->arg(0);
  if (isComparison(Value->Kind) && !Value->arg(0)->Ty->isFloat())
    return binary(inverted(Value->Kind), Value->arg(0), Value->arg(1));
  if (Value->Kind == Op::And || Value->Kind == Op::Or)
    return binary(Value->Kind == Op::And ? Op::Or : Op::And, logicalNot(Value->arg(0)),
                  logicalNot(Value->arg(1)));
  return node(Op::Not, boolean(), {Value});
}

const Expr *ExprPool::select(const Expr *Condition, const Expr *IfTrue, const Expr *IfFalse) {
  if (Condition->isConstant() || IfTrue == IfFalse)
    return Condition->isFalse() ? IfFalse : IfTrue;
  if (IfTrue->Ty->isBool() && IfFalse->isConstant())
    return IfFalse->isFalse() ? both(Condition, IfTrue)
                              : binary(Op::Or, logicalNot(Condition), IfTrue);
  if (IfTrue->Ty->isBool() && IfTrue->isConstant())
    return select(logicalNot(Condition), IfFalse, IfTrue);
  if (Condition->Kind >= Op::Lt && Condition->Kind <= Op::Ge && IfTrue->Ty->isInt() &&
      !Condition->HasVolatile) {
    const bool FirstIsLess = Condition->Kind <= Op::Le;
    if (Condition->Args.equals({IfTrue, IfFalse}))
      return binary(FirstIsLess ? Op::Min : Op::Max, IfTrue, IfFalse);
    if (Condition->Args.equals({IfFalse, IfTrue}))
      return binary(FirstIsLess ? Op::Max : Op::Min, IfFalse, IfTrue);
  }
  return node(Op::Select, IfTrue->Ty, {Condition, IfTrue, IfFalse});
}

const Expr *ExprPool::call(const Callee *Function, const Type *Result,
                           llvm::ArrayRef<const Expr *> Args) {
  Expr Wanted = draft(Op::Call, Result, Args);
  Wanted.Function = Function;
  return intern(Wanted);
}

const Expr *ExprPool::rebuild(const Expr *Model, llvm::ArrayRef<const Expr *> Args) {
  if (Args == Model->Args)
    return Model;
  switch (Model->Kind) {
  case Op::Load:
    return load(Args[0], Model->Bits != 0);
  case Op::Element:
    return element(Args[0], Args[1]);
  case Op::Field:
    return field(Args[0], Model->Bits, Model->Ty->Element, Model->Text);
  case Op::Cast:
    return cast(Args[0], Model->Ty);
  case Op::BitCast:
    return bitCast(Args[0], Model->Ty);
  case Op::Negate:
    return negate(Args[0]);
  case Op::Not:
    return logicalNot(Args[0]);
  case Op::Select:
    return select(Args[0], Args[1], Args[2]);
  case Op::Call:
    return call(Model->Function, Model->Ty, Args);
  default:
    return binary(Model->Kind, Args[0], Args[1]);
  }
}

const Expr *ExprPool::rewrite(const Expr *Root,
                              llvm::function_ref<const Expr *(const Expr *)> Change) {
  llvm::SmallVector<const Expr *, 3> Args;
  for (const Expr *Arg : Root->Args)
    Args.push_back(rewrite(Arg, Change));
  const Expr *Rebuilt = rebuild(Root, Args);
  // An operand that the node folded to has been changed already.
  return llvm::is_contained(Args, Rebuilt) ? Rebuilt : Change(Rebuilt);
}

const Expr *ExprPool::replace(const Expr *Root,
                              llvm::function_ref<const Expr *(const Expr *)> Replacement) {
  if (const Expr *Found = Replacement(Root))
    return Found;
  llvm::SmallVector<const Expr *, 3> Args;
  for (const Expr *Arg : Root->Args)
    Args.push_back(replace(Arg, Replacement));
  return rebuild(Root, Args);
}

} // namespace unwarp
