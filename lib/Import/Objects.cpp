// The life of arrays and class objects: initialization, copies and destruction. The tree sees only
// the scalars inside them.
#include "Import/Builder.h"

#include "llvm/Support/SaveAndRestore.h"

namespace unwarp {

using llvm::dyn_cast;
using llvm::isa;

void Builder::repeat(uint64_t First, uint64_t Last, llvm::function_ref<void(const Expr *)> Body) {
  constexpr uint64_t MaxSpelledOut = 16;
  if (Last - First <= MaxSpelledOut) {
    for (uint64_t Index = First; Index < Last; ++Index)
      Body(K.constant(K.int32(), Index));
    return;
  }
  const Expr *Index = spill(K.constant(K.int32(), First), "index");
  Block Repeated = capture([&] { Body(Index); });
  Repeated.push_back(makeAssign(Here, Index->Var, K.binary(Op::Add, Index, 1)));
  emit(makeWhile(Here, K.binary(Op::Lt, Index, K.constant(K.int32(), Last)), std::move(Repeated)));
}

void Builder::copyBytes(const Expr *To, const Expr *From, uint64_t Size, uint64_t Align) {
  const Type *Word = K.integer(llvm::MinAlign(llvm::MinAlign(Size, Align), 8), false);
  To = stable(K.castToPointer(To, Word));
  From = From ? stable(K.castToPointer(From, Word)) : nullptr;
  repeat(0, Size / Word->Size, [&](const Expr *Index) {
    store({K.element(To, Index)}, From ? K.load(K.element(From, Index)) : K.constant(Word, 0));
  });
}

/// The two are one object or lie apart, so all of a small one is loaded before any of it is stored.
void Builder::copy(const Expr *To, const Expr *From, clang::QualType Ty) {
  constexpr uint64_t MaxHeldBytes = 64;
  const auto IsPrivate = [](const Expr *Address) {
    return rootObject(Address) && rootObject(Address)->isPerThread();
  };
  if (From && !IsPrivate(From) && !IsPrivate(To) && typeOf(Ty)->Size <= MaxHeldBytes) {
    const Expr *Held = allocate("copied", Ty, true);
    To = stable(To);
    copyParts(Held, From, Ty);
    From = Held;
  }
  copyParts(To, From, Ty);
}

void Builder::copyParts(const Expr *To, const Expr *From, clang::QualType Ty) {
  const Type *Layout = typeOf(Ty);
  if (Failure)
    return;
  To = stable(K.castToPointer(To, Layout));
  From = From ? stable(K.castToPointer(From, Layout)) : nullptr;
  const auto Part = [&](clang::QualType Inner, auto Locate) {
    copyParts(Locate(To), From ? Locate(From) : nullptr, Inner);
  };
  if (Layout->isScalar()) {
    store({To}, From ? K.load(From) : K.constant(Layout, 0));
    return;
  }
  if (const clang::ArrayType *Array = Context.getAsArrayType(Ty)) {
    repeat(0, Layout->count(), [&](const Expr *Index) {
      Part(Array->getElementType(),
           [&](const Expr *Whole) { return K.element(firstElement(Whole), Index); });
    });
    return;
  }
  const clang::CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  if (Class->isUnion() || llvm::any_of(Class->fields(), [](auto *F) { return F->isBitField(); })) {
    copyBytes(To, From, Context.getTypeInfoDataSizeInChars(Ty).Width.getQuantity(),
              std::min<uint64_t>(Layout->Align, 4));
    return;
  }
  for (const clang::CXXBaseSpecifier &Base : Class->bases())
    Part(Base.getType(), [&](const Expr *Whole) { return baseOf(Whole, *Class, Base.getType()); });
  for (const clang::FieldDecl *Field : Class->fields())
    Part(Field->getType(), [&](const Expr *Whole) { return fieldOf(Whole, *Field).Address; });
}

void Builder::initialize(const Place &Object, clang::QualType Ty, const clang::Expr *Init) {
  if (Ty->isReferenceType())
    store(Object, place(Init).Address);
  else if (Ty->isArrayType() || Ty->isRecordType())
    initializeAggregate(Object.Address, Init);
  else
    store(Object, value(Init));
}

void Builder::initializeAggregate(const Expr *Object, const clang::Expr *E) {
  const clang::QualType Ty = E->getType();
  // Clang shares a literal among a template's instantiations, and leaves it the last one's size.
  if (!isa<clang::StringLiteral>(E->IgnoreParens()) || !Object->Ty->Element->isArray())
    Object = K.castToPointer(Object, typeOf(Ty));
  if (Failure)
    return;
  E = unwrap(E);
  const auto *Conversion = dyn_cast<clang::CastExpr>(E);
  const auto *Binary = dyn_cast<clang::BinaryOperator>(E);
  if (const auto *Construct = dyn_cast<clang::CXXConstructExpr>(E)) {
    construct(Object, Ty, *Construct);
  } else if (const auto *List = dyn_cast<clang::InitListExpr>(E)) {
    initializeList(Object, Ty, List->inits(), List->getArrayFiller(),
                   List->getInitializedFieldInUnion());
  } else if (const auto *Parens = dyn_cast<clang::CXXParenListInitExpr>(E)) {
    initializeList(Object, Ty, Parens->getInitExprs(), Parens->getArrayFiller(),
                   Parens->getInitializedFieldInUnion());
  } else if (const auto *Lambda = dyn_cast<clang::LambdaExpr>(E)) {
    initializeList(Object, Ty, {Lambda->capture_init_begin(), Lambda->capture_init_end()}, nullptr,
                   nullptr);
  } else if (isa<clang::ImplicitValueInitExpr>(E)) {
    copy(Object, nullptr, Ty);
  } else if (const auto *Text = dyn_cast<clang::StringLiteral>(E)) {
    const Expr *First = firstElement(Object);
    for (uint64_t Index = 0; Index < Object->Ty->Element->count(); ++Index)
      store({K.element(First, K.constant(K.int32(), Index))},
            K.intConstant(Index < Text->getLength() ? Text->getCodeUnit(Index) : 0));
  } else if (E->isGLValue()) {
    copy(Object, place(E).Address, Ty);
  } else if (const auto *Call = dyn_cast<clang::CallExpr>(E)) {
    // Libraries that compute with types return empty objects from calls that nest thousands more.
    const clang::CXXRecordDecl *Class = Call->getType()->getAsCXXRecordDecl();
    if (!Class || !Class->isEmpty() || !evaluate(Call))
      call(*Call, Object);
  } else if (Conversion && Conversion->getCastKind() == clang::CK_LValueToRValueBitCast) {
    const Expr *From = place(Conversion->getSubExpr()).Address;
    copyBytes(Object, From, typeOf(Ty)->Size,
              std::max(typeOf(Ty)->Align, From->Ty->Element->Align));
  } else if (Conversion &&
             Context.hasSameUnqualifiedType(Ty, Conversion->getSubExpr()->getType())) {
    initializeAggregate(Object, Conversion->getSubExpr());
  } else if (const auto *Literal = dyn_cast<clang::CompoundLiteralExpr>(E)) {
    initializeAggregate(Object, Literal->getInitializer());
  } else if (const auto *Choice = dyn_cast<clang::AbstractConditionalOperator>(E)) {
    const auto Arm = [&](const clang::Expr *Taken) -> const Expr * {
      initializeAggregate(Object, Taken);
      return nullptr;
    };
    choose(
        selector(*Choice), [&] { return Arm(Choice->getTrueExpr()); },
        [&] { return Arm(Choice->getFalseExpr()); });
  } else if (Binary && Binary->isCommaOp()) {
    discard(Binary->getLHS());
    initializeAggregate(Object, Binary->getRHS());
  } else if (const auto *Default = dyn_cast<clang::CXXDefaultInitExpr>(E)) {
    defaultInitializer(Default, [&] { initializeAggregate(Object, Default->getExpr()); });
  } else if (const auto *Loop = dyn_cast<clang::ArrayInitLoopExpr>(E)) {
    const Expr *From = stable(place(Loop->getCommonExpr()->getSourceExpr()).Address);
    Current->Opaques[Loop->getCommonExpr()] = From;
    repeat(0, typeOf(Ty)->count(), [&](const Expr *Index) {
      const llvm::SaveAndRestore At(Current->ArrayIndex, Index);
      initialize({K.element(firstElement(Object), Index)}, Loop->getSubExpr()->getType(),
                 Loop->getSubExpr());
    });
  } else if (const auto *Inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(E)) {
    Values Parameters;
    for (const clang::ParmVarDecl *Parameter : Current->Function->parameters())
      Parameters.push_back(Current->Addresses.lookup(Parameter));
    inlineCall(*Inherited->getConstructor(), Object, Parameters, nullptr);
  } else if (const auto *Braced = dyn_cast<clang::CXXStdInitializerListExpr>(E)) {
    const Expr *Array = place(Braced->getSubExpr()).Address;
    auto Field = Ty->getAsRecordDecl()->field_begin();
    store(fieldOf(Object, **Field), Array);
    store(fieldOf(Object, **++Field), K.constant(K.int64(), Array->Ty->Element->count()));
  } else {
    unsupported(*E, K.int32());
  }
}

void Builder::initializeList(const Expr *Object, clang::QualType Ty, Arguments Inits,
                             const clang::Expr *Filler, const clang::FieldDecl *UnionField) {
  if (const clang::ArrayType *Array = Context.getAsArrayType(Ty)) {
    const auto Element = [&](const Expr *Index, const clang::Expr *Init) {
      initialize({K.element(firstElement(Object), Index)}, Array->getElementType(), Init);
    };
    for (const auto [Index, Init] : llvm::enumerate(Inits))
      Element(K.constant(K.int32(), Index), Init);
    if (Filler)
      repeat(Inits.size(), typeOf(Ty)->count(), [&](const Expr *Index) { Element(Index, Filler); });
    return;
  }
  const llvm::SaveAndRestore Building(Current->UnderConstruction, Object);
  const clang::CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  if (Class->isUnion()) {
    copy(Object, nullptr, Ty);
    if (UnionField && !Inits.empty())
      initialize(fieldOf(Object, *UnionField), UnionField->getType(), Inits.front());
    return;
  }
  for (const clang::CXXBaseSpecifier &Base : Class->bases())
    initializeAggregate(baseOf(Object, *Class, Base.getType()), Inits.consume_front());
  for (const clang::FieldDecl *Field : Class->fields())
    if (!Field->isUnnamedBitField() && !Inits.empty())
      initialize(fieldOf(Object, *Field), Field->getType(), Inits.consume_front());
}

void Builder::construct(const Expr *Object, clang::QualType Ty, const clang::CXXConstructExpr &E) {
  const clang::CXXConstructorDecl &Constructor = *E.getConstructor();
  const bool DoesNothing = Constructor.isTrivial() && E.getNumArgs() == 0;
  if (DoesNothing && !E.requiresZeroInitialization())
    return;
  if (const clang::ArrayType *Array = Context.getAsArrayType(Ty)) {
    repeat(0, typeOf(Ty)->count(), [&](const Expr *Index) {
      construct(K.element(firstElement(Object), Index), Array->getElementType(), E);
    });
    return;
  }
  if (Constructor.getParent()->isDynamicClass()) {
    decline(RemarkKind::IndirectCall, "this makes an object of a class with virtual members");
    return;
  }
  if (E.requiresZeroInitialization())
    copy(Object, nullptr, Ty);
  if (DoesNothing)
    return;
  const bool IsMemoryCopy =
      Constructor.isTrivial() || (Constructor.isCopyOrMoveConstructor() &&
                                  Constructor.isDefaulted() && Constructor.getParent()->isUnion());
  if (IsMemoryCopy)
    copy(Object, place(E.getArg(0)).Address, Ty);
  else
    inlineCall(Constructor, Object, passArguments(Constructor, {E.getArgs(), E.getNumArgs()}),
               nullptr);
}

void Builder::initializeMembers(const clang::CXXConstructorDecl &Constructor) {
  const Expr *This = Current->UnderConstruction = Current->This;
  for (const clang::CXXCtorInitializer *Member : Constructor.inits()) {
    const clang::Expr *Init = Member->getInit();
    fullExpression([&] {
      if (Member->isDelegatingInitializer()) {
        initializeAggregate(This, Init);
      } else if (Member->isBaseInitializer()) {
        const clang::QualType Base(Member->getBaseClass(), 0);
        initializeAggregate(baseOf(This, *Constructor.getParent(), Base), Init);
      } else if (const clang::IndirectFieldDecl *Nested = Member->getIndirectMember()) {
        Place Field{This};
        for (const clang::NamedDecl *Link : Nested->chain()) {
          Current->UnderConstruction = Field.Address;
          Field = fieldOf(Field.Address, *llvm::cast<clang::FieldDecl>(Link));
        }
        initialize(Field, Nested->getType(), Init);
        Current->UnderConstruction = This;
      } else {
        initialize(fieldOf(This, *Member->getMember()), Member->getMember()->getType(), Init);
      }
    });
  }
}

const Expr *Builder::temporary(const llvm::Twine &Name, const clang::Expr *Init) {
  const clang::QualType Ty = Init->getType();
  const Expr *Object = allocate(Name, Ty, true);
  initialize({Object}, Ty, Init);
  if (Ty.isDestructedType())
    destroyLater(Pending->ToDestroy, Object, Ty);
  return Object;
}

void Builder::destroyLater(std::vector<Cleanup> &List, const Expr *Object, clang::QualType Ty) {
  const Variable *Made = nullptr;
  if (Conditional > Pending->Conditional) {
    Made = K.addTemporary("made", K.boolean());
    emit(makeAssign(Here, Made, K.truth(true)));
    Pending->Flags.push_back(makeAssign(Here, Made, K.truth(false)));
  }
  List.push_back({Object, Ty, Made});
}

void Builder::cleanUp(Cleanup Object) {
  const auto Destroy = [&] { destroy(Object.Address, Object.Ty); };
  if (Object.Made)
    emit(makeIf(Here, K.read(Object.Made), capture(Destroy)));
  else
    Destroy();
}

const Expr *Builder::newObject(const clang::CXXNewExpr &E) {
  if (E.isArray() || !E.getOperatorNew()->isReservedGlobalPlacementOperator()) {
    decline(RemarkKind::Unsupported, "lane loops cannot express 'new'");
    return nullptr;
  }
  const Expr *Object = stable(K.cast(value(E.getPlacementArg(0)), typeOf(E.getType())));
  if (E.hasInitializer())
    initialize({Object}, E.getAllocatedType(), E.getInitializer());
  return Object;
}

void Builder::destroy(const Expr *Object, clang::QualType Ty) {
  if (Failure || !Ty.isDestructedType())
    return;
  if (const clang::ArrayType *Array = Context.getAsArrayType(Ty)) {
    const uint64_t Count = typeOf(Ty)->count();
    repeat(0, Count, [&](const Expr *Index) {
      const Expr *FromEnd = K.binary(Op::Sub, K.constant(K.int32(), Count - 1), Index);
      destroy(K.element(firstElement(Object), FromEnd), Array->getElementType());
    });
    return;
  }
  inlineCall(*Ty->getAsCXXRecordDecl()->getDestructor(), Object, {}, nullptr);
}

void Builder::destroyMembers(const clang::CXXRecordDecl &Class) {
  if (Class.isUnion())
    return;
  const llvm::SmallVector<const clang::FieldDecl *> Fields(Class.fields());
  for (const clang::FieldDecl *Field : llvm::reverse(Fields))
    if (!Field->isAnonymousStructOrUnion())
      destroy(fieldOf(Current->This, *Field).Address, Field->getType());
  for (const clang::CXXBaseSpecifier &Base : llvm::reverse(Class.bases()))
    destroy(baseOf(Current->This, Class, Base.getType()), Base.getType());
}

} // namespace unwarp
