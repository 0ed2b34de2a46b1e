#include "Emit/Exprs.h"

#include "Support/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <charconv>
#include <cmath>

namespace unwarp {

/// The shortest text that reads back as the same number.
static std::string realLiteral(const Expr *E) {
  std::array<char, 40> Buffer{};
  const bool Single = E->Ty->Size == 4;
  const std::to_chars_result End =
      Single ? std::to_chars(Buffer.begin(), Buffer.end(), static_cast<float>(E->asReal()))
             : std::to_chars(Buffer.begin(), Buffer.end(), E->asReal());
  const std::string Digits(Buffer.begin(), End.ptr);
  return Digits + (Digits.find_first_of(".e") == std::string::npos ? ".0" : "") +
         (Single ? "f" : "");
}

ExprPrinter::Printed ExprPrinter::cast(const Type *To, const Printed &Operand) {
  return {"(" + Types.declare(To) + ")" + Operand.within(Prefix), Prefix};
}

ExprPrinter::Printed ExprPrinter::constant(const Expr *E) {
  const Type *Ty = E->Ty;
  if (Ty->isBool())
    return {E->isTrue() ? "true" : "false", Postfix};
  if (Ty->isPointer())
    return cast(Ty, {E->isFalse() ? "nullptr" : "0x" + llvm::utohexstr(E->Bits) + "UL", Postfix});
  const char *Suffix = Ty->Size == 8 ? (Ty->Signed ? "L" : "UL") : Ty->Signed ? "" : "u";
  if (Ty->isFloat() && !std::isfinite(E->asReal()))
    return {"__builtin_bit_cast(" + Types.declare(Ty) + ", 0x" + llvm::utohexstr(E->Bits) +
                (Ty->Size == 8 ? "UL)" : "u)"),
            Postfix};
  if (Ty->isFloat())
    return {realLiteral(E), std::signbit(E->asReal()) ? Prefix : Postfix};
  if (Ty->Size < 4)
    return cast(Ty, {std::to_string(E->value()), Prefix});
  if (!Ty->Signed)
    return {(E->Bits >= 1 << 24 ? "0x" + llvm::utohexstr(E->Bits, true) : std::to_string(E->Bits)) +
                Suffix,
            Postfix};
  if (E->value() == llvm::minIntN(Ty->bits()))
    return {std::to_string(E->value() + 1) + Suffix + " - 1", Additive};
  return {std::to_string(E->value()) + Suffix, E->value() < 0 ? Prefix : Postfix};
}

ExprPrinter::Printed ExprPrinter::helper(const std::string &Name,
                                         llvm::ArrayRef<const Expr *> Args) {
  return {Name + "(" + list(Args) + ")", Postfix};
}

std::string ExprPrinter::list(llvm::ArrayRef<const Expr *> Args) {
  return llvm::join(llvm::map_range(Args, [&](const Expr *Arg) { return value(Arg); }), ", ");
}

ExprPrinter::Printed ExprPrinter::converted(const Expr *E) {
  const Expr *Operand = E->arg(0);
  const Type *From = Operand->Ty;
  if (From->isFloat() && E->Ty->isInt())
    return helper("gpu::toInteger<" + Types.declare(E->Ty) + ">", Operand);
  if (E->isPointerCast() && From->Element->isArray()) {
    Printed First = pointee(Operand);
    for (const Type *Inner = From->Element; Inner->isArray(); Inner = Inner->Element) {
      if (Inner->Element == E->Ty->Element)
        return First;
      First = {First.within(Postfix) + "[0]", Postfix};
    }
    return cast(E->Ty, pointee(Operand));
  }
  const Type *Integer = From->isPointer() ? E->Ty : From;
  if (From->isPointer() != E->Ty->isPointer() && Integer->Size != 8)
    return cast(E->Ty, {"(long)" + print(Operand).within(Prefix), Prefix});
  return cast(E->Ty, print(Operand));
}

/// For a subscript, or a term of a sum, which C++ widens in the same way.
static const Expr *withoutWidening(const Expr *E) {
  return E->isWidening() && E->Ty->Size == 8 ? E->arg(0) : E;
}

/// Whether a subscript may lead from its array to another part of the same object. On a GPU that is
/// plain address arithmetic, but g++ takes the other parts to be untouched.
static bool mayLeaveSubarray(const Expr *Element, const Ranges &Bounds) {
  const Expr *Start = Element->arg(0);
  if (!Start->isPointerCast())
    return false;
  const Expr *Whole = Start->arg(0);
  const Type *Array = Whole->Ty->Element;
  while (Array->isArray() && Array->Element != Start->Ty->Element)
    Array = Array->Element;
  if (!Array->isArray() || (Whole->Kind == Op::AddressOf && Array == Whole->Ty->Element))
    return false;
  return Bounds.of(Element->arg(1)).getUnsignedMax().uge(Array->count());
}

ExprPrinter::Printed ExprPrinter::pointee(const Expr *Address) {
  const Variable *Object = rootObject(Address);
  if (Object && Object->Where == Space::Interleaved)
    return {Spell.interleaved(Object, Address->Kind == Op::Element
                                          ? value(withoutWidening(Address->arg(1)))
                                          : "0"),
            Postfix};
  if (Address->Kind == Op::AddressOf)
    return {Spell.variable(Object), Postfix};
  const Expr *Base = Address->isOffset() ? Address->arg(0) : nullptr;
  if (Address->Kind == Op::Element) {
    const std::string Start = print(Base).within(Postfix);
    return {(mayLeaveSubarray(Address, Bounds) ? "(&" + Start + "[0])" : Start) + "[" +
                value(withoutWidening(Address->arg(1))) + "]",
            Postfix};
  }
  if (const std::string Member = Address->Kind == Op::Field ? Types.member(Address) : "";
      !Member.empty()) {
    const Printed Whole = pointee(Base);
    return {Whole.Binds == Postfix ? Whole.Text + "." + Member
                                   : print(Base).within(Postfix) + "->" + Member,
            Postfix};
  }
  const Printed Pointer = print(Address);
  const bool Decays = Address->isPointerCast() && Pointer.Binds == Postfix;
  return Decays ? Printed{Pointer.Text + "[0]", Postfix}
                : Printed{"*" + Pointer.within(Prefix), Prefix};
}

static const char *operatorText(Op Kind) {
  static constexpr const char *Text[] = {"+", "-", "*",  "/",  "%", "<<", ">>", "&",  "|",  "^",
                                         "",  "",  "==", "!=", "<", "<=", ">",  ">=", "&&", "||"};
  return Text[static_cast<unsigned>(Kind) - static_cast<unsigned>(Op::Add)];
}

/// The runtime's function for an operation on which C++ and the GPU can disagree, or null.
static const char *helperFor(const Expr *E) {
  const Expr *Right = E->arg(1);
  const Expr *Count = Right->Kind == Op::Cast ? Right->arg(0) : Right;
  const Expr *Most = Count->Kind == Op::BitAnd ? Count->arg(1) : Right;
  const bool Shifts = Most->isConstant() && Most->Bits < E->Ty->bits();
  const bool Divides =
      E->Ty->isFloat() || (Right->isTrue() && !(E->Ty->Signed && Right->isInt(-1)));
  switch (E->Kind) {
  case Op::Shl:
    return Shifts ? nullptr : "gpu::shiftLeft";
  case Op::Shr:
    return Shifts ? nullptr : "gpu::shiftRight";
  case Op::Div:
    return Divides ? nullptr : "gpu::divide";
  case Op::Rem:
    return Divides ? nullptr : "gpu::remainder";
  case Op::Min:
    return "lanes::min";
  case Op::Max:
    return "lanes::max";
  default:
    return nullptr;
  }
}

static bool subtractsConstant(const Expr *E) {
  return E->addsConstant() && E->arg(1)->asSigned() < 0 && E->arg(1)->asSigned() > INT32_MIN;
}

/// `Chains` says that a left operand which binds alike needs no parentheses.
static ExprPrinter::Printed joined(const ExprPrinter::Printed &Left, const std::string &Operator,
                                   const ExprPrinter::Printed &Right, ExprPrinter::Precedence Own,
                                   ExprPrinter::Precedence Operands, bool Chains) {
  return {(Chains && Left.Binds == Own ? Left.Text : Left.within(Operands)) + " " + Operator + " " +
              Right.within(Operands),
          Own};
}

ExprPrinter::Printed ExprPrinter::infix(const Expr *E, const Printed &Left, const Printed &Right) {
  const char *Operator = operatorText(E->Kind);
  if (E->Kind == Op::Add || E->Kind == Op::Sub)
    return joined(Left, Operator, Right, Additive, Multiplicative, true);
  if (E->Kind <= Op::Rem)
    return joined(Left, Operator, Right, Multiplicative, Prefix, true);
  if (E->Kind == Op::BitXor && E->Ty->isInt() && E->arg(1)->isInt(-1))
    return {"~" + Left.within(Prefix), Prefix};
  return joined(Left, Operator, Right, Bitwise, Prefix, E->arg(0)->Kind == E->Kind);
}

ExprPrinter::Printed ExprPrinter::binary(const Expr *E) {
  if (const char *Function = helperFor(E))
    return helper(Function, E->Args);
  const Printed Left = print(E->arg(0));
  if (subtractsConstant(E)) {
    Expr Magnitude = *E->arg(1);
    Magnitude.Bits = -Magnitude.asSigned();
    return joined(Left, "-", constant(&Magnitude), Additive, Multiplicative, true);
  }
  const Printed Right = print(E->Kind == Op::Add ? withoutWidening(E->arg(1)) : E->arg(1));
  const std::string Operator = operatorText(E->Kind);
  const bool Repeats = E->arg(0)->Kind == E->Kind;
  // Without a load, the condition needs no branch.
  if (E->Kind == Op::And || E->Kind == Op::Or)
    return E->arg(1)->HasLoad ? joined(Left, Operator, Right, Logical, Comparing, Repeats)
                              : joined(Left, Operator.substr(1), Right, Bitwise, Prefix, Repeats);
  return isComparison(E->Kind) ? joined(Left, Operator, Right, Comparing, Additive, false)
                               : infix(E, Left, Right);
}

ExprPrinter::Printed ExprPrinter::print(const Expr *E) {
  switch (E->Kind) {
  case Op::Constant:
    return constant(E);
  case Op::String:
    return cast(E->Ty, {stringLiteral(E->Text), Postfix});
  case Op::Builtin:
    return {Spell.builtin(E->builtin()), Postfix};
  case Op::Read:
    return {Spell.variable(E->Var), Postfix};
  case Op::Load:
    if (E->Ty->isBool() && E->Bits == 0 && !rootObject(E->arg(0)))
      return helper("lanes::loadFlag", E->Args);
    return E->Bits != 0 ? helper("lanes::loadVolatile", E->Args) : pointee(E->arg(0));
  case Op::Element:
    if (E->Ty->Element->Kind == TypeKind::Void)
      return cast(E->Ty, {"(char *)" + print(E->arg(0)).within(Prefix) + " + " +
                              print(E->arg(1)).within(Multiplicative),
                          Additive});
    return {print(E->arg(0)).within(Additive) + " + " + print(E->arg(1)).within(Multiplicative),
            Additive};
  case Op::Field:
    if (Types.member(E).empty())
      return cast(E->Ty,
                  {"(char *)" + print(E->arg(0)).within(Prefix) + " + " + std::to_string(E->Bits),
                   Additive});
    [[fallthrough]];
  case Op::AddressOf:
    return {"&" + pointee(E).within(Prefix), Prefix};
  case Op::Cast:
    return converted(E);
  case Op::BitCast:
    return {"__builtin_bit_cast(" + Types.declare(E->Ty) + ", " + value(E->arg(0)) + ")", Postfix};
  case Op::Negate:
    return {"-" + print(E->arg(0)).within(Postfix), Prefix};
  case Op::Not:
    return {"!" + print(E->arg(0)).within(Prefix), Prefix};
  case Op::Select:
    return {print(E->arg(0)).within(Comparing) + " ? " + print(E->arg(1)).within(Comparing) +
                " : " + print(E->arg(2)).within(Comparing),
            Conditional};
  case Op::Call: {
    std::string Text = call(*E->Function, E->Args, E->Ty);
    const Precedence Binds = Text.front() == '(' ? Prefix : Postfix;
    return {std::move(Text), Binds};
  }
  default:
    return binary(E);
  }
}

std::string ExprPrinter::call(const Callee &Function, llvm::ArrayRef<const Expr *> Args,
                              const Type *Result) {
  const auto IsSpelled = [&](const Type *Ty, const std::string &Text) {
    return Types.declare(Ty) == Text || Types.declare(Ty) + " int" == Text;
  };
  llvm::SmallVector<std::string> Texts;
  for (const auto [Index, Arg] : llvm::enumerate(Args)) {
    const Expr *Inner = Arg->isPointerCast() ? Arg->arg(0) : Arg;
    const bool Declared = Index < Function.ParameterTypes.size();
    if (Inner->Kind == Op::String &&
        (!Declared || Function.ParameterTypes[Index] == "const char *"))
      Texts.push_back(stringLiteral(Inner->Text));
    else if (Declared && (Arg->Ty->isBool() || !IsSpelled(Arg->Ty, Function.ParameterTypes[Index])))
      Texts.push_back("(" + Function.ParameterTypes[Index] + ")" + print(Arg).within(Prefix));
    else
      Texts.push_back(value(Arg));
  }
  const std::string Text = Function.Name + "(" + llvm::join(Texts, ", ") + ")";
  if (!Result || Function.ResultType.empty() || IsSpelled(Result, Function.ResultType))
    return Text;
  return cast(Result, {Text, Postfix}).Text;
}

std::string ExprPrinter::assignment(const std::string &Target,
                                    llvm::function_ref<bool(const Expr *)> IsOld,
                                    const Expr *Value) {
  if (Value->Kind >= Op::Add && Value->Kind <= Op::BitXor && IsOld(Value->arg(0)) &&
      !helperFor(Value))
    return Target + " " + operatorText(Value->Kind) + "= " + value(Value->arg(1));
  return Target + " = " + value(Value);
}

} // namespace unwarp
