// Expressions as vectors. Only loads and the operations that go lane by lane heed the mask.
#include "Emit/Vectors.h"

#include "Analysis/Casts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace unwarp {

/// The function that makes a vector of the type from a scalar, or from another vector.
static std::string makerOf(const Type *Ty) { return llvm::StringRef(vectorTypeOf(Ty)).lower(); }

static ExprPrinter::Printed applied(const std::string &Function, const std::string &Operands) {
  return {Function + "(" + Operands + ")", ExprPrinter::Postfix};
}

static bool dividesByLane(const Expr *E) {
  return (E->Kind == Op::Div || E->Kind == Op::Rem) && E->Ty->isInt() && E->Ty->Size == 8 &&
         !llvm::isPowerOf2_64(constantDivisor(E));
}

bool VectorPrinter::needsMask(const Expr *Root) const {
  return Root->HasLoad || contains(Root, [&](const Expr *E) {
           return dividesByLane(E) ||
                  (E->Kind == Op::Call && Levels.varies(E) && !Shared.Calls.Of.contains(E));
         });
}

VectorPrinter::Printed VectorPrinter::uniform(const Expr *E, const Mask &Active) {
  if (!E->HasLoad || Active.empty())
    return Scalars.print(E);
  return {llvm::formatv("simd::any({0}) ? {1} : {2}", Active,
                        Scalars.print(E).within(ExprPrinter::Comparing),
                        Scalars.print(K.constant(E->Ty, 0)).within(ExprPrinter::Comparing)),
          ExprPrinter::Conditional};
}

VectorPrinter::Printed VectorPrinter::spread(const Type *Ty, const std::string &Scalar) {
  return applied(makerOf(Ty), Ty->isPointer() ? "(unsigned long)(" + Scalar + ")" : Scalar);
}

VectorPrinter::Printed VectorPrinter::operand(const Expr *E, const Mask &Active) {
  const bool IsSpread = Levels.varies(E) || E->Ty->Size < 4 || E->Ty->isPointer();
  return IsSpread ? value(E, Active) : uniform(E, Active);
}

VectorPrinter::Printed VectorPrinter::invoke(const llvm::Twine &Name,
                                             llvm::ArrayRef<const Expr *> Args,
                                             const Mask &Active) {
  llvm::SmallVector<std::string> Texts;
  for (const Expr *Arg : Args)
    Texts.push_back(value(Arg, Active).Text);
  return applied(Name.str(), llvm::join(Texts, ", "));
}

VectorPrinter::Printed VectorPrinter::value(const Expr *E, const Mask &Active) {
  if (!Levels.varies(E))
    return spread(E->Ty, uniform(E, Active).Text);
  if (E->Ty->isBool() && Made.Shape.maxLanes() <= 64 && dependsOnlyOnLane(E)) {
    uint64_t Bits = 0;
    for (const auto [Lane, Holds] : llvm::enumerate(Patterns.values(E)))
      Bits |= uint64_t{Holds != 0} << Lane;
    return applied("simd::fromBits", llvm::formatv("{0:x}UL >> {1}", Bits, Vars.Lane));
  }
  if (const std::optional<Printed> Constants = laneConstants(E))
    return *Constants;
  const Type *Word = K.integer(8, false);
  const auto Offset = [&](const Expr *Bytes) {
    return Printed{
        llvm::formatv("{0} + {1}",
                      operand(K.cast(E->arg(0), Word), Active).within(ExprPrinter::Additive),
                      operand(Bytes, Active).within(ExprPrinter::Multiplicative)),
        ExprPrinter::Additive};
  };
  switch (E->Kind) {
  case Op::Read:
    return {Vars.vector(E->Var), ExprPrinter::Postfix};
  case Op::Builtin:
    return applied("simd::from", Vars.Lane);
  case Op::AddressOf:
    return {llvm::formatv("simd::ulongs(simd::from(0)) * {0}UL + (unsigned long){1}",
                          E->Var->Ty->Size, Scalars.value(E)),
            ExprPrinter::Additive};
  case Op::Load:
    return {Loaded.contains(E) ? Loaded.at(E) : load(E->arg(0), Active).front(),
            ExprPrinter::Postfix};
  case Op::Element:
    return Offset(
        K.binary(Op::Mul, K.cast(E->arg(1), Word), static_cast<int64_t>(E->Ty->Element->Size)));
  case Op::Field:
    return Offset(K.constant(Word, E->Bits));
  case Op::Cast:
    return converted(E, Active);
  case Op::BitCast:
    return invoke("simd::as<" + vectorTypeOf(E->Ty) + ">", E->Args, Active);
  case Op::Negate:
    return narrowed(
        E->Ty, {"-" + value(E->arg(0), Active).within(ExprPrinter::Postfix), ExprPrinter::Prefix});
  case Op::Not:
    return {"!" + value(E->arg(0), Active).within(ExprPrinter::Prefix), ExprPrinter::Prefix};
  case Op::And:
  case Op::Or:
  case Op::Select:
    return chosen(E, Active);
  case Op::Min:
  case Op::Max:
    return invoke(E->Kind == Op::Min ? "simd::min" : "simd::max", E->Args, Active);
  case Op::Shl:
  case Op::Shr:
    return narrowed(E->Ty, shifted(E, Active));
  case Op::Call:
    return called(E, Active);
  default:
    return isComparison(E->Kind) ? compared(E, Active) : narrowed(E->Ty, arithmetic(E, Active));
  }
}

/// A function of the lane as a constant vector, plus a scalar for each vector of the row.
std::optional<VectorPrinter::Printed> VectorPrinter::laneConstants(const Expr *E) {
  constexpr unsigned MinSize = 5;
  if (!E->Ty->isInt() || E->Ty->Size != 4 || E->Size < MinSize || !dependsOnlyOnLane(E))
    return std::nullopt;
  const llvm::ArrayRef<int64_t> Table = Patterns.values(E);
  const auto FromFirst = [&](size_t Lane) {
    return Table[Lane] - Table[Lane - Lane % Machine.Lanes];
  };
  bool Repeats = true;
  for (size_t Lane = Machine.Lanes; Lane < Table.size(); ++Lane) {
    if (FromFirst(Lane) != FromFirst(Lane % Machine.Lanes))
      return std::nullopt;
    Repeats &= Table[Lane] == Table[Lane % Machine.Lanes];
  }
  llvm::SmallVector<const Expr *, 16> Each;
  for (unsigned Lane = 0; Lane < Machine.Lanes; ++Lane)
    Each.push_back(K.constant(E->Ty, Repeats ? Table[Lane] : FromFirst(Lane)));
  const std::string Vector = vectorTypeOf(E->Ty) + "{" + Scalars.list(Each) + "}";
  if (Repeats)
    return Printed{Vector, ExprPrinter::Postfix};
  return Printed{Vector + " + " + Scalars.print(E).within(ExprPrinter::Multiplicative),
                 ExprPrinter::Additive};
}

VectorPrinter::Printed VectorPrinter::narrowed(const Type *To, const Printed &Value) {
  return To->isInt() && To->Size < 4
             ? applied("simd::narrowed<" + Shared.Types.declare(To) + ">", Value.Text)
             : Value;
}

VectorPrinter::Printed VectorPrinter::converted(const Expr *E, const Mask &Active) {
  const Expr *Operand = E->arg(0);
  const Type *From = Operand->Ty, *To = E->Ty;
  // The low half of these depends only on the low halves of their operands.
  if (E->isIntCast() && From->Size == 8 && To->Size == 4 &&
      llvm::is_contained({Op::Sub, Op::Mul, Op::BitAnd, Op::BitOr, Op::BitXor}, Operand->Kind))
    return value(K.binary(Operand->Kind, K.cast(Operand->arg(0), To), K.cast(Operand->arg(1), To)),
                 Active);
  Printed Value = value(Operand, Active);
  if (From->isBool())
    return applied("simd::select", llvm::formatv("{0}, {1}(1), {1}(0)", Value.Text, makerOf(To)));
  // CPUs convert signed integers more readily, and short ones too.
  if (From->isInt() && To->isFloat() && vectorTypeOf(From) != "simd::Ints" &&
      (From->Size < 4 || Bounds.of(Operand).getUnsignedMax().ule(INT32_MAX)))
    return applied(makerOf(To), "simd::ints(" + Value.Text + ")");
  if (vectorTypeOf(From) != vectorTypeOf(To))
    Value = applied(makerOf(To), Value.Text);
  const bool Fits = From->isInt() && To->isInt() && Bounds.isNonNegative(Operand) &&
                    Bounds.max(Operand).isIntN(To->bits() - (To->Signed ? 1 : 0));
  return Fits ? Value : narrowed(To, Value);
}

/// A load under an empty mask takes hundreds of cycles if its pointer is null, as that of an
/// optional argument is.
VectorPrinter::Printed VectorPrinter::branched(const Expr *E, const Mask &Active) {
  const std::string Test = uniform(E->arg(0), Active).Text, Result = Vars.claim("chosen");
  const auto Assign = [&](const Expr *Value) {
    const std::string Text = value(Value, Active).Text;
    Out.line(Result + " = " + Text + ";");
  };
  Out.line(vectorTypeOf(E->Ty) + " " + Result + ";");
  Out.open("if (" + Test + ")");
  Assign(E->Kind == Op::Or ? K.truth(true) : E->arg(1));
  Out.orElse();
  Assign(E->Kind == Op::And ? K.truth(false) : E->Args.back());
  Out.close();
  return {Result, ExprPrinter::Postfix};
}

VectorPrinter::Printed VectorPrinter::chosen(const Expr *E, const Mask &Active) {
  const Expr *Condition = E->arg(0);
  if (!Levels.varies(Condition) &&
      llvm::any_of(E->Args.drop_front(), [&](auto *Arm) { return needsMask(Arm); }))
    return branched(E, Active);
  if (E->Kind == Op::Select && !Levels.varies(Condition))
    return {llvm::formatv("{0} ? {1} : {2}",
                          uniform(Condition, Active).within(ExprPrinter::Comparing),
                          value(E->arg(1), Active).within(ExprPrinter::Comparing),
                          value(E->arg(2), Active).within(ExprPrinter::Comparing)),
            ExprPrinter::Conditional};
  if (E->Kind == Op::Select && E->Ty->isFloat() &&
      (Condition->Kind == Op::Lt || Condition->Kind == Op::Gt))
    for (const bool Swapped : {false, true})
      if (Condition->Args.equals({E->arg(Swapped ? 2 : 1), E->arg(Swapped ? 1 : 2)}))
        return invoke((Condition->Kind == Op::Lt) != Swapped ? "simd::min" : "simd::max",
                      E->Args.drop_front(), Active);

  Printed Test = value(Condition, Active);
  // What both sides of a choice load does not depend on it.
  const llvm::SaveAndRestore Outer(Loaded);
  if (E->Kind == Op::Select)
    walkCertainLoads(E->arg(1), [&](const Expr *One) {
      walkCertainLoads(E->arg(2), [&](const Expr *Other) {
        if (One == Other && Levels.varies(One))
          Loaded.insert_or_assign(One,
                                  keep(vectorTypeOf(One->Ty), "loaded", value(One, Active).Text));
      });
    });
  if (llvm::any_of(E->Args.drop_front(), [&](const Expr *Arm) { return needsMask(Arm); }))
    Test = {keep("simd::Mask", "holds", Test.Text), ExprPrinter::Postfix};
  const auto Arm = [&](const Expr *Value, bool If) {
    const Printed Wanted = If ? Test : Printed{"!" + Test.Text, ExprPrinter::Prefix};
    return value(Value, needsMask(Value) ? narrow(Active, Wanted, "needed") : Active);
  };
  const Printed Second = Arm(E->arg(1), E->Kind != Op::Or);
  if (E->Kind == Op::Select)
    return applied("simd::select",
                   Test.Text + ", " + Second.Text + ", " + Arm(E->arg(2), false).Text);
  return {(Condition->Kind == E->Kind ? Test.Text : Test.within(ExprPrinter::Prefix)) +
              (E->Kind == Op::And ? " & " : " | ") + Second.within(ExprPrinter::Prefix),
          ExprPrinter::Bitwise};
}

VectorPrinter::Printed VectorPrinter::compared(const Expr *E, const Mask &Active) {
  static constexpr const char *Names[] = {"equal",     "notEqual", "less",
                                          "lessEqual", "greater",  "greaterEqual"};
  if (!E->arg(0)->Ty->isBool())
    return invoke(llvm::Twine("simd::") +
                      Names[static_cast<unsigned>(E->Kind) - static_cast<unsigned>(Op::Eq)],
                  E->Args, Active);
  return value(K.binary(E->Kind, K.cast(E->arg(0), K.int32()), K.cast(E->arg(1), K.int32())),
               Active);
}

VectorPrinter::Printed VectorPrinter::shifted(const Expr *E, const Mask &Active) {
  const Expr *Count = E->arg(1);
  if (Bounds.of(Count).getUnsignedMax().uge(std::max(E->Ty->bits(), 32U)))
    return invoke(E->Kind == Op::Shl ? "simd::shiftLeft" : "simd::shiftRight", E->Args, Active);
  const std::string Shifted = value(E->arg(0), Active).within(ExprPrinter::Prefix);
  const Type *Held = K.integer(std::max<uint64_t>(E->Ty->Size, 4), E->Ty->Signed);
  return {Shifted + (E->Kind == Op::Shl ? " << " : " >> ") +
              operand(K.cast(Count, Held), Active).within(ExprPrinter::Prefix),
          ExprPrinter::Bitwise};
}

VectorPrinter::Printed VectorPrinter::arithmetic(const Expr *E, const Mask &Active) {
  if ((E->Kind == Op::Div || E->Kind == Op::Rem) && E->Ty->isInt() &&
      (dividesByLane(E) || constantDivisor(E) == 0)) {
    Printed Call = invoke(E->Kind == Op::Div ? "simd::divide" : "simd::remainder", E->Args, Active);
    if (dividesByLane(E))
      Call.Text.insert(Call.Text.size() - 1, ", " + orAll(Active));
    return Call;
  }
  const Printed Left = operand(E->arg(0), Active);
  return ExprPrinter::infix(E, Left, operand(E->arg(1), Active));
}

VectorPrinter::Printed VectorPrinter::called(const Expr *E, const Mask &Active) {
  const auto Found = Shared.Calls.Of.find(E);
  if (Found == Shared.Calls.Of.end())
    return calledByLane(E, Active);
  const VectorCall &Form = Found->second;
  Shared.OutOfLineCalls += Form.Function && !Form.Function->Inline ? 1 : 0;
  if (Form.Instruction == "decodeHalf") {
    const Expr *Code = withoutCodeCasts(E->arg(0));
    if (Shared.Calls.Of.lookup(Code).Instruction == "encodeHalf")
      return invoke("simd::roundedToHalf", Code->arg(0), Active);
  }
  return invoke(Form.Function ? Shared.FunctionNames.at(Form.Function)
                              : "simd::" + Form.Instruction.str(),
                llvm::to_vector(
                    llvm::map_range(Form.Operands, [&](unsigned Index) { return E->arg(Index); })),
                Active);
}

VectorPrinter::Printed VectorPrinter::calledByLane(const Expr *E, const Mask &Active) {
  const std::string Place = Vars.claim("place");
  llvm::SmallVector<std::string> Args;
  for (const auto [Index, Arg] : llvm::enumerate(E->Args)) {
    const std::string Values = keep(vectorTypeOf(Arg->Ty), "argument", value(Arg, Active).Text);
    const bool IsDeclared = Index < E->Function->ParameterTypes.size();
    Args.push_back((IsDeclared ? "(" + E->Function->ParameterTypes[Index] + ")" : "") +
                   readLane(Arg->Ty, "&" + Values, Place, Shared.Types));
  }
  const std::string Result = Vars.claim("result");
  Out.line(vectorTypeOf(E->Ty) + " " + Result + "{};");
  Out.line(llvm::formatv("for (const int {0} : simd::each({1}))", Place, orAll(Active)));
  Out.line("  " + writeLane(E->Ty, "&" + Result, Place,
                            llvm::formatv("({0}){1}({2})", Shared.Types.declare(E->Ty),
                                          E->Function->Name, llvm::join(Args, ", ")),
                            Shared.Types));
  return {Result, ExprPrinter::Postfix};
}

} // namespace unwarp
