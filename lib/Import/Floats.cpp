// Single-precision arithmetic under -ftz=true and --use_fast_math. Where the CPU flushes, only what
// it would pass through unchanged is flushed in the tree.
#include "Import/Builder.h"

namespace unwarp {

static bool isSingle(const Type *Ty) { return Ty->isFloat() && Ty->Size == 4; }

const Expr *Builder::callOnFloat(const Callee *&Known, llvm::StringRef Inner, llvm::StringRef Name,
                                 const Expr *Value) {
  if (!Known)
    Known = calleeFor(
        *mathNamespace(Inner)->lookup(&Context.Idents.get(Name)).find_first<clang::FunctionDecl>(),
        Callee::Vector);
  return K.call(Known, Value->Ty, {Value});
}

bool Builder::isFlush(const Expr *Value) const {
  return Value->Kind == Op::Call && Value->Function == Flush;
}

const Expr *Builder::flushed(const Expr *Value) {
  if (!Rules.Flushes || Unflushed || !Value || !isSingle(Value->Ty) || isFlush(Value))
    return Value;
  if (Value->isConstant())
    return K.flushedConstant(Value);
  const bool IsComputed = Value->Kind >= Op::Add && Value->Kind <= Op::Div;
  const bool IsConverted = Value->Kind == Op::Cast && !Value->arg(0)->Ty->isFloat();
  return IsConverted || (K.ProcessorFlushes && IsComputed) ? Value
                                                           : callOnFloat(Flush, "", "flush", Value);
}

const Expr *Builder::floatOperand(const Expr *Value) {
  if (!K.ProcessorFlushes)
    return flushed(Value);
  return isFlush(Value) ? Value->arg(0) : Value;
}

const Expr *Builder::floatResult(const Expr *Value) {
  return K.ProcessorFlushes ? Value : flushed(Value);
}

const Expr *Builder::floatOperation(Op Kind, const Expr *Left, const Expr *Right) {
  const auto Operand = [&](const Expr *Value) {
    const bool IsFused = Rules.Fuses && (Kind == Op::Add || Kind == Op::Sub) && isFlush(Value) &&
                         Value->arg(0)->Kind == Op::Mul;
    return IsFused ? Value->arg(0) : floatOperand(Value);
  };
  Left = Operand(Left);
  Right = Operand(Right);
  const bool IsReciprocal = Left->isConstant() && Left->asReal() == 1;
  const bool IsModerate = Right->isConstant() && std::abs(Right->asReal()) <= 0x1p126;
  if (Kind == Op::Div && Rules.FastDivision && !Unflushed && isSingle(Right->Ty) && !IsReciprocal &&
      !IsModerate)
    Right = callOnFloat(Divisor, "fast", "divisor", Right);
  return floatResult(K.binary(Kind, Left, Right));
}

const Expr *Builder::converted(const Expr *Value, const Type *To) {
  if (Value->Ty == To || !Value->Ty->isFloat() || To->isInt())
    return K.cast(Value, To);
  return floatResult(K.cast(floatOperand(Value), To));
}

const Expr *Builder::floatArgument(const Expr *Value, FloatUse Use) {
  if (Use == FloatUse::Computes)
    return flushed(Value);
  if (Use == FloatUse::Selects && isFlush(Value) && !Unflushed)
    return Value->arg(0);
  return Use == FloatUse::FollowsProcessor ? floatOperand(Value) : Value;
}

const Expr *Builder::floatReturned(const Expr *Value, FloatUse Use) {
  if (Use == FloatUse::Computes || Use == FloatUse::Selects)
    return flushed(Value);
  return Use == FloatUse::FollowsProcessor ? floatResult(Value) : Value;
}

} // namespace unwarp
