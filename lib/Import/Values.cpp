// Expressions that yield a scalar, or nothing.
#include "Import/Builder.h"

#include "clang/Basic/Builtins.h"

#include "Frontend/Sema/ExecutionSpaces.h"

#include "llvm/Support/SaveAndRestore.h"

namespace unwarp {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

/// Looks through the nodes that only record how something was written.
const clang::Expr *Builder::unwrap(const clang::Expr *E) {
  for (const clang::Expr *Last = nullptr; E != Last;) {
    Last = E;
    E = E->IgnoreParens();
    if (const auto *Full = dyn_cast<clang::FullExpr>(E))
      E = Full->getSubExpr();
    else if (const auto *Default = dyn_cast<clang::CXXDefaultArgExpr>(E))
      E = Default->getExpr();
    else if (const auto *Bound = dyn_cast<clang::CXXBindTemporaryExpr>(E))
      E = Bound->getSubExpr();
    else if (const auto *Parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(E))
      E = Parameter->getReplacement();
    else if (const auto *Rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(E))
      E = Rewritten->getSemanticForm();
    else if (const auto *List = dyn_cast<clang::InitListExpr>(E); List && List->isTransparent())
      E = List->getInit(0);
  }
  return E;
}

void Builder::defaultInitializer(const clang::Expr *Use, Action Evaluate) {
  const llvm::SaveAndRestore Where(Current->DefaultUse,
                                   Current->DefaultUse ? Current->DefaultUse : Use);
  const llvm::SaveAndRestore Inside(Current->This, Current->UnderConstruction);
  Evaluate();
}

const Expr *Builder::scalarConstant(const clang::APValue &Value, const Type *Ty) {
  if (Value.isInt() && !Ty->isFloat())
    return K.constant(Ty, Value.getInt().extOrTrunc(64).getZExtValue());
  if (Value.isFloat() && Ty->isFloat())
    return K.constant(Ty, Value.getFloat().bitcastToAPInt().getZExtValue());
  if (Value.isLValue() && Value.isNullPointer())
    return K.constant(Ty, 0);
  if (!Value.isLValue() || !Ty->isPointer() || !Value.getLValueOffset().isZero())
    return nullptr;
  const clang::APValue::LValueBase Base = Value.getLValueBase();
  if (const auto *Function =
          llvm::dyn_cast_or_null<clang::FunctionDecl>(Base.dyn_cast<const clang::ValueDecl *>()))
    return K.cast(functionAddress(*Function), Ty);
  const auto *Text =
      llvm::dyn_cast_or_null<clang::StringLiteral>(Base.dyn_cast<const clang::Expr *>());
  return Text && Text->getCharByteWidth() == 1 ? K.cast(K.string(Text->getBytes()), Ty) : nullptr;
}

std::optional<clang::APValue> Builder::evaluate(const clang::Expr *E) const {
  clang::Expr::EvalResult Result;
  if (!E->EvaluateAsRValue(Result, Context, InConstant) || Result.HasSideEffects ||
      Result.HasUndefinedBehavior)
    return std::nullopt;
  return std::move(Result.Val);
}

const Expr *Builder::constantValue(const clang::Expr *E) {
  const std::optional<clang::APValue> Value = evaluate(E);
  return Value ? scalarConstant(*Value, typeOf(E->getType())) : nullptr;
}

/// Operators are left to the tree's own folding, which knows the GPU's arithmetic.
static bool mayAskClangForValue(const clang::Expr *E) {
  if (const auto *Call = dyn_cast<clang::CallExpr>(E)) {
    const clang::FunctionDecl *Function = Call->getDirectCallee();
    return Function && (Function->isConstexpr() || Function->getBuiltinID() != 0);
  }
  if (const auto *Conversion = dyn_cast<clang::CastExpr>(E))
    return Conversion->getCastKind() == clang::CK_LValueToRValue ||
           Conversion->getSubExpr()->getType()->isSpecificBuiltinType(
               clang::BuiltinType::LongDouble);
  return !isa<clang::UnaryOperator, clang::BinaryOperator, clang::AbstractConditionalOperator,
              clang::StmtExpr, clang::InitListExpr>(E);
}

bool Builder::mayJumpPastTemporaries(const clang::Expr *E) const {
  return isa<clang::StmtExpr>(E) && Pending && !Pending->ToDestroy.empty();
}

static bool asksForLocation(const clang::Stmt *S) {
  if (const auto *Default = llvm::dyn_cast_or_null<clang::CXXDefaultArgExpr>(S))
    return asksForLocation(Default->getExpr());
  return S && (isa<clang::SourceLocExpr>(S) || llvm::any_of(S->children(), asksForLocation));
}

const Expr *Builder::value(const clang::Expr *E) {
  const Type *Ty = typeOf(E->getType());
  if (Failure || !Ty->isScalar())
    return unsupported(*E, Ty);
  if (const auto *Folded = dyn_cast<clang::ConstantExpr>(E); Folded && Folded->hasAPValueResult())
    if (const Expr *Constant = scalarConstant(Folded->getAPValueResult(), Ty))
      return Constant;
  E = unwrap(E);
  if (mayJumpPastTemporaries(E))
    return unsupported(*E, Ty);
  if (const auto *Location = dyn_cast<clang::SourceLocExpr>(E)) {
    const Expr *Known =
        scalarConstant(Location->EvaluateInContext(Context, Current->DefaultUse), Ty);
    return Known ? Known : unsupported(*E, Ty);
  }
  // Each copy of a function's body has its own answer.
  if (const auto *Call = dyn_cast<clang::CallExpr>(E);
      InFunctionBody && Call && Call->getBuiltinCallee() == clang::Builtin::BI__builtin_constant_p)
    return K.call(K.addCallee({"__builtin_constant_p", Callee::Vector}), Ty,
                  value(Call->getArg(0)));
  if (mayAskClangForValue(E) && !(Current->DefaultUse && asksForLocation(E)))
    if (const Expr *Constant = constantValue(E))
      return Constant;
  const Expr *Result = E->isGLValue() ? load(place(E)) : computeValue(E, Ty);
  return Failure ? K.constant(Ty, 0) : converted(Result, Ty);
}

const Expr *Builder::computeValue(const clang::Expr *E, const Type *Ty) {
  if (const auto *Conversion = dyn_cast<clang::CastExpr>(E))
    return convert(*Conversion, Ty);
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E))
    return unary(*Unary, Ty);
  if (const auto *Binary = dyn_cast<clang::BinaryOperator>(E))
    return binary(*Binary);
  if (const auto *Call = dyn_cast<clang::CallExpr>(E))
    return call(*Call, nullptr);
  if (const auto *Choice = dyn_cast<clang::AbstractConditionalOperator>(E))
    return choose(
        selector(*Choice), [&] { return value(Choice->getTrueExpr()); },
        [&] { return value(Choice->getFalseExpr()); });
  if (const auto *Member = dyn_cast<clang::MemberExpr>(E))
    if (const auto *Enumerator = dyn_cast<clang::EnumConstantDecl>(Member->getMemberDecl())) {
      discard(Member->getBase());
      return scalarConstant(clang::APValue(Enumerator->getInitVal()), Ty);
    }
  if (isa<clang::CXXThisExpr>(E) && Current->This)
    return Current->This;
  if (const auto *Opaque = dyn_cast<clang::OpaqueValueExpr>(E))
    if (const Expr *Bound = Current->Opaques.lookup(Opaque))
      return Bound;
  if (isa<clang::ArrayInitIndexExpr>(E))
    return Current->ArrayIndex;
  if (const auto *List = dyn_cast<clang::InitListExpr>(E))
    return List->getNumInits() == 0 ? K.constant(Ty, 0) : value(List->getInit(0));
  if (const auto *New = dyn_cast<clang::CXXNewExpr>(E))
    return newObject(*New);
  const Expr *Result = nullptr;
  if (const auto *Default = dyn_cast<clang::CXXDefaultInitExpr>(E)) {
    defaultInitializer(Default, [&] { Result = value(Default->getExpr()); });
  } else if (const auto *Statements = dyn_cast<clang::StmtExpr>(E)) {
    const clang::CompoundStmt *Body = Statements->getSubStmt();
    if (const auto *Last = dyn_cast<clang::Expr>(Body->body_back()))
      scope([&] {
        compound({Body->body_begin(), Body->body_end() - 1});
        Result = stable(condition(Last));
      });
  }
  return Result ? Result : unsupported(*E, Ty);
}

const Expr *Builder::convert(const clang::CastExpr &E, const Type *Ty) {
  const clang::Expr *Operand = E.getSubExpr();
  switch (E.getCastKind()) {
  case clang::CK_LValueToRValue:
    // Reading back a volatile would be one access too many, and any other load waits for the store.
    if (const auto *Assignment = dyn_cast<clang::BinaryOperator>(unwrap(Operand));
        Assignment && Assignment->isAssignmentOp() && !Operand->refersToBitField() &&
        (Operand->getType().isVolatileQualified() ||
         (Operand->getType()->isArithmeticType() &&
          !isa<clang::DeclRefExpr>(Assignment->getLHS())))) {
      const Expr *Stored = nullptr;
      assign(*Assignment, &Stored);
      return Stored;
    }
    return load(place(Operand));
  case clang::CK_ArrayToPointerDecay:
  case clang::CK_FunctionToPointerDecay:
    return place(Operand).Address;
  case clang::CK_NullToPointer:
    if (Operand->HasSideEffects(Context))
      discard(Operand);
    return K.constant(Ty, 0);
  case clang::CK_LValueToRValueBitCast: {
    const Expr *Object = allocate("bits", E.getType(), true);
    initializeAggregate(Object, &E);
    return K.load(Object);
  }
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase:
  case clang::CK_BaseToDerived: {
    const Expr *Object = value(Operand);
    const Expr *Moved = K.cast(castAlongBases(Object, E), Ty);
    if (E.getCastKind() == clang::CK_UncheckedDerivedToBase || Moved == K.cast(Object, Ty))
      return Moved;
    return K.select(K.cast(Object, K.boolean()), Moved, K.constant(Ty, 0));
  }

  case clang::CK_NoOp:
  case clang::CK_UserDefinedConversion:
  case clang::CK_BitCast:
  case clang::CK_IntegralCast:
  case clang::CK_IntegralToBoolean:
  case clang::CK_IntegralToFloating:
  case clang::CK_IntegralToPointer:
  case clang::CK_FloatingCast:
  case clang::CK_FloatingToBoolean:
  case clang::CK_FloatingToIntegral:
  case clang::CK_PointerToBoolean:
  case clang::CK_PointerToIntegral:
    return value(Operand);
  default:
    return unsupported(E, Ty);
  }
}

const Expr *Builder::unary(const clang::UnaryOperator &E, const Type *Ty) {
  switch (E.getOpcode()) {
  case clang::UO_AddrOf:
    return place(E.getSubExpr()).Address;
  case clang::UO_Plus:
    return value(E.getSubExpr());
  case clang::UO_Minus:
    return flushed(K.negate(floatArgument(value(E.getSubExpr()), FloatUse::Selects)));
  case clang::UO_Not:
    return K.binary(Op::BitXor, value(E.getSubExpr()), -1);
  case clang::UO_LNot:
    return K.logicalNot(value(E.getSubExpr()));
  case clang::UO_PostInc:
  case clang::UO_PostDec: {
    const Expr *Old = nullptr;
    increment(E, &Old);
    return Old;
  }
  default:
    return unsupported(E, Ty);
  }
}

static std::optional<Op> operationFor(clang::BinaryOperatorKind Kind) {
  static constexpr std::pair<clang::BinaryOperatorKind, Op> Table[] = {
      {clang::BO_Mul, Op::Mul}, {clang::BO_Div, Op::Div},    {clang::BO_Rem, Op::Rem},
      {clang::BO_Add, Op::Add}, {clang::BO_Sub, Op::Sub},    {clang::BO_Shl, Op::Shl},
      {clang::BO_Shr, Op::Shr}, {clang::BO_LT, Op::Lt},      {clang::BO_GT, Op::Gt},
      {clang::BO_LE, Op::Le},   {clang::BO_GE, Op::Ge},      {clang::BO_EQ, Op::Eq},
      {clang::BO_NE, Op::Ne},   {clang::BO_And, Op::BitAnd}, {clang::BO_Xor, Op::BitXor},
      {clang::BO_Or, Op::BitOr}};
  for (const auto &[From, To] : Table)
    if (From == Kind)
      return To;
  return std::nullopt;
}

const Expr *Builder::arithmetic(clang::BinaryOperatorKind Kind, const Expr *Left,
                                const Expr *Right) {
  const std::optional<Op> Operation = operationFor(Kind);
  if (!Operation || Failure) {
    decline(RemarkKind::Unsupported, "lane loops cannot express this operator");
    return Left;
  }
  if (Operation == Op::Shl || Operation == Op::Shr)
    return K.binary(*Operation, Left, K.cast(Right, K.uint32()));
  if (Left->Ty->isFloat())
    return floatOperation(*Operation, Left, K.cast(Right, Left->Ty));
  if (isComparison(*Operation) || !(Left->Ty->isPointer() || Right->Ty->isPointer()))
    return K.binary(*Operation, Left, K.cast(Right, Left->Ty));
  if (!Left->Ty->isPointer())
    return K.element(Right, Left);
  if (!Right->Ty->isPointer())
    return K.element(Left, Operation == Op::Add ? Right : K.negate(K.cast(Right, K.int64())));
  return K.binary(Op::Div, K.binary(Op::Sub, K.cast(Left, K.int64()), K.cast(Right, K.int64())),
                  static_cast<int64_t>(Left->Ty->Element->Size));
}

const Expr *Builder::binary(const clang::BinaryOperator &E) {
  if (E.isCommaOp()) {
    discard(E.getLHS());
    return value(E.getRHS());
  }
  const Expr *Left = value(E.getLHS());
  const auto Second = [&] { return value(E.getRHS()); };
  if (E.getOpcode() == clang::BO_LAnd)
    return choose(Left, Second, [&] { return K.truth(false); });
  if (E.getOpcode() == clang::BO_LOr)
    return choose(Left, [&] { return K.truth(true); }, Second);
  const Expr *Right = nullptr;
  Left = before(Left, [&] { Right = Second(); });
  return arithmetic(E.getOpcode(), Left, Right);
}

const Expr *Builder::selector(const clang::AbstractConditionalOperator &E) {
  if (const auto *Short = dyn_cast<clang::BinaryConditionalOperator>(&E)) {
    const clang::Expr *Common = Short->getCommon();
    const Expr *Bound = stable(Common->isGLValue() ? place(Common).Address : value(Common));
    Current->Opaques[Short->getOpaqueValue()] = Bound;
  }
  return value(E.getCond());
}

/// The arms return null if they have no value.
const Expr *Builder::choose(const Expr *Condition, llvm::function_ref<const Expr *()> IfTrue,
                            llvm::function_ref<const Expr *()> IfFalse) {
  if (Condition->isConstant())
    return Condition->isTrue() ? IfTrue() : IfFalse();
  const llvm::SaveAndRestore Inside(Conditional, Conditional + 1);
  const Expr *First = nullptr;
  const Expr *Second = nullptr;
  Block Then = capture([&] { First = IfTrue(); });
  Block Else = capture([&] { Second = IfFalse(); });
  const Variable *Result = nullptr;
  if (First && Second) {
    Second = K.cast(Second, First->Ty);
    // An address is chosen once, however often it is used.
    if (Then.empty() && Else.empty())
      return K.select(First->Ty->isPointer() ? stable(Condition) : Condition, First, Second);
    Result = K.addTemporary("choice", First->Ty);
    Then.push_back(makeAssign(Here, Result, First));
    Else.push_back(makeAssign(Here, Result, Second));
  }
  emit(makeIf(Here, Condition, std::move(Then), std::move(Else)));
  return Result ? K.read(Result) : nullptr;
}

void Builder::discard(const clang::Expr *E) {
  if (Failure)
    return;
  E = unwrap(E);
  const auto *Binary = dyn_cast<clang::BinaryOperator>(E);
  const auto *Unary = dyn_cast<clang::UnaryOperator>(E);
  const auto *Conversion = dyn_cast<clang::CastExpr>(E);
  if (isa<clang::DeclRefExpr, clang::CXXScalarValueInitExpr>(E))
    return;
  if (asLaunch(*E)) {
    decline(RemarkKind::WideSync, "this launches a kernel from device code");
  } else if (Binary && Binary->isCommaOp()) {
    discard(Binary->getLHS());
    discard(Binary->getRHS());
  } else if (Unary && Unary->isIncrementDecrementOp()) {
    increment(*Unary, nullptr);
  } else if (Conversion && Conversion->getCastKind() == clang::CK_ToVoid) {
    discard(Conversion->getSubExpr());
  } else if (const auto *Choice = dyn_cast<clang::AbstractConditionalOperator>(E)) {
    const auto Arm = [&](const clang::Expr *Taken) -> const Expr * {
      discard(Taken);
      return nullptr;
    };
    choose(
        selector(*Choice), [&] { return Arm(Choice->getTrueExpr()); },
        [&] { return Arm(Choice->getFalseExpr()); });
  } else if (const auto *Statements = dyn_cast<clang::StmtExpr>(E)) {
    if (mayJumpPastTemporaries(E))
      unsupported(*E, K.int32());
    statement(Statements->getSubStmt());
  } else if (E->isGLValue()) {
    place(E);
  } else if (E->getType()->isRecordType()) {
    temporary("unused", E);
  } else if (const auto *Call = dyn_cast<clang::CallExpr>(E)) {
    call(*Call, nullptr);
  } else if (isa<clang::CXXDeleteExpr>(E)) {
    decline(RemarkKind::Unsupported, "lane loops cannot express 'delete'");
  } else {
    value(E);
  }
}

} // namespace unwarp
