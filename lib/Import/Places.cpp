// Expressions that name memory, and the loads and stores on them.
#include "Import/Builder.h"

#include "clang/AST/RecordLayout.h"

namespace unwarp {

using llvm::dyn_cast;

Builder::Place Builder::place(const clang::Expr *E) {
  const Type *Pointer = K.pointerTo(typeOf(E->getType()));
  Place Result = Failure ? Place{} : computePlace(unwrap(E));
  Result.Address = Failure ? K.constant(Pointer, 0) : K.cast(Result.Address, Pointer);
  Result.Volatile = E->getType().isVolatileQualified();
  return Result;
}

Builder::Place Builder::computePlace(const clang::Expr *E) {
  if (const auto *Name = dyn_cast<clang::DeclRefExpr>(E))
    return declared(*Name);
  if (const auto *Member = dyn_cast<clang::MemberExpr>(E))
    return member(*Member);
  if (const auto *Subscript = dyn_cast<clang::ArraySubscriptExpr>(E)) {
    const Expr *Right = nullptr;
    const Expr *Left =
        before(value(Subscript->getLHS()), [&] { Right = value(Subscript->getRHS()); });
    return {arithmetic(clang::BO_Add, Left, Right)};
  }
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E)) {
    if (Unary->getOpcode() == clang::UO_Deref)
      return {value(Unary->getSubExpr())};
    if (Unary->isPrefix())
      return increment(*Unary, nullptr);
  }
  if (const auto *Binary = dyn_cast<clang::BinaryOperator>(E)) {
    if (Binary->isAssignmentOp())
      return assign(*Binary, nullptr);
    if (Binary->isCommaOp()) {
      discard(Binary->getLHS());
      return place(Binary->getRHS());
    }
  }
  if (const auto *Conversion = dyn_cast<clang::CastExpr>(E)) {
    const clang::CastKind Kind = Conversion->getCastKind();
    if (Kind == clang::CK_NoOp || Kind == clang::CK_LValueBitCast ||
        Kind == clang::CK_UserDefinedConversion)
      return place(Conversion->getSubExpr());
    if (Kind == clang::CK_DerivedToBase || Kind == clang::CK_UncheckedDerivedToBase ||
        Kind == clang::CK_BaseToDerived)
      return {castAlongBases(place(Conversion->getSubExpr()).Address, *Conversion)};
  }
  if (const auto *Temporary = dyn_cast<clang::MaterializeTemporaryExpr>(E))
    return materialize(*Temporary);
  if (E->isPRValue())
    return {temporary("temporary", E)};
  if (const auto *Call = dyn_cast<clang::CallExpr>(E))
    return {call(*Call, nullptr)};
  if (const auto *Choice = dyn_cast<clang::AbstractConditionalOperator>(E);
      Choice && !E->refersToBitField())
    return {choose(
        selector(*Choice), [&] { return place(Choice->getTrueExpr()).Address; },
        [&] { return place(Choice->getFalseExpr()).Address; })};
  if (const auto *Predefined = dyn_cast<clang::PredefinedExpr>(E))
    return place(Predefined->getFunctionName());
  if (const auto *Text = dyn_cast<clang::StringLiteral>(E); Text && Text->getCharByteWidth() == 1)
    return {K.string(Text->getBytes())};
  if (const auto *Opaque = dyn_cast<clang::OpaqueValueExpr>(E))
    if (const Expr *Bound = Current->Opaques.lookup(Opaque))
      return {Bound};
  if (const auto *Default = dyn_cast<clang::CXXDefaultInitExpr>(E)) {
    Place Result{};
    defaultInitializer(Default, [&] { Result = place(Default->getExpr()); });
    return Result;
  }
  return {unsupported(*E, K.int32())};
}

Builder::Place Builder::declared(const clang::DeclRefExpr &E) {
  if (const Expr *Address = Current->Addresses.lookup(E.getDecl()))
    return {Address};
  if (const auto *Binding = dyn_cast<clang::BindingDecl>(E.getDecl()))
    return place(Binding->getBinding());
  if (const auto *Var = dyn_cast<clang::VarDecl>(E.getDecl()))
    return {global(*Var)};
  if (const auto *Function = dyn_cast<clang::FunctionDecl>(E.getDecl());
      Function && !Function->isCXXInstanceMember())
    return {functionAddress(*Function)};
  return {unsupported(E, K.int32())};
}

Builder::Place Builder::member(const clang::MemberExpr &E) {
  if (const auto *Static = dyn_cast<clang::VarDecl>(E.getMemberDecl())) {
    discard(E.getBase());
    return {global(*Static)};
  }
  const auto *Field = dyn_cast<clang::FieldDecl>(E.getMemberDecl());
  if (!Field)
    return {unsupported(E, K.int32())};
  return referent(E.isArrow() ? value(E.getBase()) : place(E.getBase()).Address, *Field);
}

Builder::Place Builder::fieldOf(const Expr *Object, const clang::FieldDecl &Field) {
  const uint64_t Bits = Context.getFieldOffset(&Field);
  const Expr *Address = K.field(Object, Bits / 8, typeOf(Field.getType()), Field.getName());
  if (!Field.isBitField())
    return {Address};
  if (Bits % 8 + Field.getBitWidthValue() > 64)
    decline(RemarkKind::Unsupported, "this bit-field spans more than eight bytes");
  return {Address, false, static_cast<unsigned>(Bits % 8), Field.getBitWidthValue()};
}

/// What the field's name stands for: the field, or the object that it refers to.
Builder::Place Builder::referent(const Expr *Object, const clang::FieldDecl &Field) {
  const Place Own = fieldOf(Object, Field);
  return Field.getType()->isReferenceType() ? Place{K.load(Own.Address)} : Own;
}

Builder::Place Builder::materialize(const clang::MaterializeTemporaryExpr &E) {
  if (E.getStorageDuration() != clang::SD_Automatic)
    return {temporary("temporary", E.getSubExpr())};
  const Expr *Object = allocate(E.getExtendingDecl()->getName(), E.getType(), false);
  initialize({Object}, E.getType(), E.getSubExpr());
  if (E.getType().isDestructedType())
    destroyLater(Cleanups, Object, E.getType());
  return {Object};
}

const Expr *Builder::baseOf(const Expr *Object, const clang::CXXRecordDecl &Derived,
                            clang::QualType Base) {
  if (Derived.getNumVBases() != 0) {
    decline(RemarkKind::Unsupported, "'" + Derived.getName() + "' has a virtual base");
    return Object;
  }
  const clang::CXXRecordDecl *Class = Base->getAsCXXRecordDecl();
  const int64_t Offset =
      Context.getASTRecordLayout(&Derived).getBaseClassOffset(Class).getQuantity();
  return Offset == 0 ? K.castToPointer(Object, typeOf(Base))
                     : K.field(Object, Offset, typeOf(Base), "base");
}

const Expr *Builder::castAlongBases(const Expr *Object, const clang::CastExpr &E) {
  const bool Down = E.getCastKind() == clang::CK_BaseToDerived;
  clang::QualType Derived = Down ? E.getType() : E.getSubExpr()->getType();
  if (Derived->isPointerType())
    Derived = Derived->getPointeeType();
  const Expr *Base = Down ? K.constant(Object->Ty, 0) : Object;
  for (const clang::CXXBaseSpecifier *Step : E.path()) {
    Base = baseOf(Base, *Derived->getAsCXXRecordDecl(), Step->getType());
    Derived = Step->getType();
  }
  if (!Down)
    return Base;
  return K.element(K.castToPointer(Object, K.byte()),
                   K.intConstant(-constantOffset(Base).value_or(0)));
}

const Expr *Builder::firstElement(const Expr *Array) {
  return K.castToPointer(Array, Array->Ty->Element->Element);
}

Builder::Place Builder::assign(const clang::BinaryOperator &E, const Expr **Stored) {
  Place Target{};
  const Expr *Value = before(value(E.getRHS()), [&] { Target = place(E.getLHS()); });
  // The store may change what the address is computed from.
  if (Target.Address->Kind != Op::AddressOf)
    Target.Address = stable(Target.Address);
  if (const auto *Compound = dyn_cast<clang::CompoundAssignOperator>(&E)) {
    const Expr *Old = converted(load(Target), typeOf(Compound->getComputationLHSType()));
    Value = converted(
        arithmetic(clang::BinaryOperator::getOpForCompoundAssignment(E.getOpcode()), Old, Value),
        typeOf(E.getType()));
  }
  if (Stored)
    *Stored = Value = stable(Value);
  store(Target, Value);
  return Target;
}

Builder::Place Builder::increment(const clang::UnaryOperator &E, const Expr **Old) {
  Place Target = place(E.getSubExpr());
  Target.Address = stable(Target.Address);
  const Expr *Value = load(Target);
  if (Old)
    *Old = Value = stable(Value);
  const Type *Ty = Value->Ty;
  const Expr *Step = K.intConstant(E.isIncrementOp() ? 1 : -1);
  if (Ty->Size < 4)
    Value = K.cast(Value, K.int32());
  store(Target, K.cast(arithmetic(clang::BO_Add, Value, Step), Ty));
  return Target;
}

/// No other thread can see a private object, so `volatile` means nothing there.
static bool isOrdered(bool Volatile, const Expr *Address) {
  const Variable *Object = rootObject(Address);
  return Volatile && !(Object && Object->isPerThread());
}

const Expr *Builder::load(const Place &From) {
  if (!From.Address->Ty->Element->isScalar())
    decline(RemarkKind::Unsupported, "lane loops cannot read this object as one value");
  if (Failure)
    return K.intConstant(0);
  if (From.BitWidth != 0)
    return loadBitField(From);
  if (!isOrdered(From.Volatile, From.Address))
    return K.load(From.Address);
  emit(StmtKind::Lockstep);
  return spill(K.load(From.Address, true));
}

void Builder::store(const Place &To, const Expr *Value) {
  if (Failure)
    return;
  Value = K.cast(Value, To.Address->Ty->Element);
  if (const clang::FunctionDecl *Function = likelyFunction(Value))
    Functions[K.load(To.Address)] = Function;
  if (To.BitWidth != 0) {
    storeBitField(To, Value);
    return;
  }
  if (!isOrdered(To.Volatile, To.Address)) {
    emit(makeStore(Here, To.Address, Value));
    return;
  }
  // Within a warp, all of a statement's loads come before its stores.
  Value = stable(Value);
  Stmt Store = makeStore(Here, stable(To.Address), Value);
  Store.Volatile = true;
  emit(StmtKind::Lockstep);
  emit(std::move(Store));
  emit(StmtKind::Lockstep);
}

// Bit-fields go byte by byte: a wider access could touch a neighbour that another thread owns.

const Expr *Builder::loadBitField(const Place &From) {
  const Type *Ty = From.Address->Ty->Element;
  const unsigned End = From.BitOffset + From.BitWidth;
  const Type *Word = K.integer(End > 32 ? 8 : 4, Ty->Signed);
  const Expr *Bytes = K.castToPointer(From.Address, K.byte());
  const Expr *Bits = K.constant(Word, 0);
  for (int64_t Bit = 0; Bit < End; Bit += 8) {
    const Expr *Byte = load({K.element(Bytes, K.intConstant(Bit / 8)), From.Volatile});
    Bits = K.binary(Op::BitOr, Bits, K.binary(Op::Shl, K.cast(Byte, Word), Bit));
  }
  Bits = K.binary(Op::Shl, Bits, Word->bits() - End);
  return K.cast(K.binary(Op::Shr, Bits, Word->bits() - From.BitWidth), Ty);
}

void Builder::storeBitField(const Place &To, const Expr *Value) {
  const unsigned End = To.BitOffset + To.BitWidth;
  const Type *Word = K.integer(End > 32 ? 8 : 4, false);
  const Expr *Bytes = stable(K.castToPointer(To.Address, K.byte()));
  const Expr *Bits = stable(K.binary(Op::Shl, K.cast(Value, Word), To.BitOffset));
  const uint64_t Mask = llvm::maskTrailingOnes<uint64_t>(To.BitWidth) << To.BitOffset;
  for (int64_t Bit = 0; Bit < End; Bit += 8) {
    const Place Byte{K.element(Bytes, K.intConstant(Bit / 8)), To.Volatile};
    const auto Own = static_cast<int64_t>(Mask >> Bit & 0xff);
    store(Byte, K.binary(Op::BitOr, K.binary(Op::BitAnd, K.cast(load(Byte), Word), Own ^ 0xff),
                         K.binary(Op::BitAnd, K.binary(Op::Shr, Bits, Bit), Own)));
  }
}

} // namespace unwarp
