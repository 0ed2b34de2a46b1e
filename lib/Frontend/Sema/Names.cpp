#include "Frontend/Sema/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unwarp {
namespace {

ArrayRef<TemplateArgument> templateArgumentsOf(const NamedDecl &Declared) {
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&Declared))
    return Class->getTemplateArgs().asArray();
  if (const auto *Variable = dyn_cast<VarTemplateSpecializationDecl>(&Declared))
    return Variable->getTemplateArgs().asArray();
  const auto *Function = dyn_cast<FunctionDecl>(&Declared);
  if (Function && Function->getTemplateSpecializationArgs())
    return Function->getTemplateSpecializationArgs()->asArray();
  return {};
}

/// Whether a function or a variable has the type's name, as with `struct stat`.
bool isHidden(const TagDecl &Tag) {
  return Tag.getIdentifier() &&
         llvm::any_of(
             Tag.getDeclContext()->getRedeclContext()->lookup(Tag.getDeclName()),
             [](const NamedDecl *Other) { return isa<ValueDecl, FunctionTemplateDecl>(Other); });
}

/// Whether a namesake outside its unnamed namespace is found in its place.
bool isShadowed(const NamedDecl &Declared) {
  const DeclContext *Scope = Declared.getDeclContext()->getRedeclContext();
  while (isa<NamespaceDecl>(Scope) && cast<NamespaceDecl>(Scope)->isAnonymousNamespace()) {
    Scope = Scope->getParent()->getRedeclContext();
    if (!Scope->lookup(Declared.getDeclName()).empty())
      return true;
  }
  return false;
}

bool isLocal(const NamedDecl &Declared) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&Declared);
  return isa<TagDecl>(Declared) &&
         ((Class && Class->isLambda()) || Declared.getDeclContext()->isFunctionOrMethod());
}

std::string integerLiteral(const llvm::APSInt &Value) {
  if (!Value.isNegative())
    return llvm::toString(Value, 10) + (Value.getActiveBits() > 63 ? "ULL" : "");
  return Value.isMinSignedValue() ? "(" + llvm::toString(++llvm::APSInt(Value), 10) + " - 1)"
                                  : llvm::toString(Value, 10);
}

Speller::Spelling realLiteral(const llvm::APFloat &Value) {
  if (!Value.isFinite())
    return std::nullopt;
  char Digits[64];
  Value.convertToHexString(Digits, 0, false, llvm::RoundingMode::NearestTiesToEven);
  return std::string(Digits) + "L";
}

} // namespace

Speller::Spelling Speller::scope(const DeclContext &Scope) const {
  const DeclContext &Named = *Scope.getRedeclContext();
  if (Named.isTranslationUnit())
    return "::";
  if (const auto *Space = dyn_cast<NamespaceDecl>(&Named); Space && Space->isAnonymousNamespace())
    return scope(*Named.getParent());
  if (Named.isFunctionOrMethod())
    return std::nullopt;
  const Spelling Outer = name(*cast<NamedDecl>(&Named));
  return Outer ? Spelling(*Outer + "::") : std::nullopt;
}

Speller::Spelling Speller::name(const NamedDecl &Declared) const {
  if (isLocal(Declared))
    return SpellLocal ? SpellLocal(cast<TagDecl>(Declared)) : std::nullopt;
  if (const auto *Tag = dyn_cast<TagDecl>(&Declared); Tag && Tag->getTypedefNameForAnonDecl())
    return name(*Tag->getTypedefNameForAnonDecl());
  const Spelling Scope = scope(*Declared.getDeclContext());
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Declared);
  const AccessSpecifier Access =
      Instance ? Instance->getSpecializedTemplate()->getAccess() : Declared.getAccess();
  if (!Scope || !Declared.getIdentifier() || isShadowed(Declared) ||
      (!IgnoreAccess && (Access == AS_private || Access == AS_protected)))
    return std::nullopt;
  const ArrayRef<TemplateArgument> Given = templateArgumentsOf(Declared);
  const bool NeedsKeyword = isLate(*Scope) && (!Given.empty() || isa<TemplateDecl>(Declared));
  const std::string Qualified =
      *Scope + (NeedsKeyword ? "template " : "") + Declared.getName().str();
  if (Given.empty())
    return Qualified;
  const Spelling Arguments = arguments(Given);
  return Arguments ? Spelling(Qualified + "<" + *Arguments + ">") : std::nullopt;
}

Speller::Spelling Speller::address(const ValueDecl &Declared) const {
  const Spelling Name = name(Declared);
  if (!Name)
    return std::nullopt;
  if (!isa<FunctionDecl>(Declared))
    return "__builtin_addressof(" + *Name + ")";
  return converted(Declared.getASTContext().getPointerType(Declared.getType()), "&" + *Name);
}

Speller::Spelling Speller::arguments(ArrayRef<TemplateArgument> Arguments) const {
  std::string List;
  for (const TemplateArgument &Argument : Arguments) {
    const Spelling Text = argument(Argument);
    if (!Text)
      return std::nullopt;
    List += (List.empty() || Text->empty() ? "" : ", ") + *Text;
  }
  return List;
}

Speller::Spelling Speller::converted(QualType Type, const Spelling &Value) const {
  const Spelling Target = type(Type.getUnqualifiedType());
  if (!Target || !Value)
    return std::nullopt;
  return *Target == "int" ? *Value : "static_cast<" + *Target + ">(" + *Value + ")";
}

/// Numbers, and aggregates of them.
Speller::Spelling Speller::constant(const APValue &Value, QualType Type) const {
  if (Value.isInt())
    return converted(Type, integerLiteral(Value.getInt()));
  if (Value.isFloat())
    return converted(Type, realLiteral(Value.getFloat()));
  std::vector<Spelling> Parts;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Value.isArray()) {
    for (unsigned Index = 0; Index < Value.getArrayInitializedElts(); ++Index)
      Parts.push_back(constant(Value.getArrayInitializedElt(Index),
                               Type->getAsArrayTypeUnsafe()->getElementType()));
  } else if (Value.isStruct() && Class->isAggregate() && Class->getNumBases() == 0) {
    for (const FieldDecl *Field : Class->fields())
      Parts.push_back(constant(Value.getStructField(Field->getFieldIndex()), Field->getType()));
  } else {
    return std::nullopt;
  }
  const Spelling Name = Class ? tag(*Class) : "";
  if (!Name || llvm::is_contained(Parts, std::nullopt))
    return std::nullopt;
  const auto Text = [](const Spelling &Part) { return StringRef(*Part); };
  return *Name + "{" + llvm::join(llvm::map_range(Parts, Text), ", ") + "}";
}

Speller::Spelling Speller::argument(const TemplateArgument &Argument) const {
  switch (Argument.getKind()) {
  case TemplateArgument::Type:
    return type(Argument.getAsType());
  case TemplateArgument::Pack:
    return arguments(Argument.pack_elements());
  case TemplateArgument::Integral:
    return converted(Argument.getIntegralType(), integerLiteral(Argument.getAsIntegral()));
  case TemplateArgument::NullPtr:
    return converted(Argument.getNullPtrType(), "nullptr");
  case TemplateArgument::Template:
    if (const TemplateDecl *Template = Argument.getAsTemplate().getAsTemplateDecl())
      return name(*Template);
    return std::nullopt;
  case TemplateArgument::Declaration: {
    if (const auto *Copy = dyn_cast<TemplateParamObjectDecl>(Argument.getAsDecl()))
      return constant(Copy->getValue(), Copy->getType());
    const Spelling Object = name(*Argument.getAsDecl());
    if (!Object || Argument.getParamTypeForDecl()->isReferenceType())
      return Object;
    const bool Decays = Argument.getAsDecl()->getType()->isArrayType();
    return converted(Argument.getParamTypeForDecl(), (Decays ? "" : "&") + *Object);
  }
  case TemplateArgument::StructuralValue:
    return constant(Argument.getAsStructuralValue(), Argument.getStructuralValueType());
  default:
    return std::nullopt;
  }
}

Speller::Spelling Speller::tag(const TagDecl &Tag) const {
  const Spelling Name = name(Tag);
  if (!Name || isLocal(Tag))
    return Name;
  if (isLate(*Name) && isLate(scope(*Tag.getDeclContext()).value_or("")))
    return "typename " + *Name;
  return isHidden(Tag) ? Tag.getKindName().str() + " " + *Name : *Name;
}

/// Arrays, functions and pointers to members, whose declarators would otherwise have to be turned
/// inside out.
Speller::Spelling Speller::compoundType(QualType Type) const {
  if (const auto *Array = dyn_cast<ConstantArrayType>(Type)) {
    const Spelling Element = type(Array->getElementType());
    if (!Element)
      return std::nullopt;
    return "::unwarp::Type<" + *Element + "[" + std::to_string(Array->getZExtSize()) + "]>";
  }
  if (const auto *Array = dyn_cast<IncompleteArrayType>(Type)) {
    const Spelling Element = type(Array->getElementType());
    return Element ? Spelling("::unwarp::Type<" + *Element + "[]>") : std::nullopt;
  }
  if (const auto *Pointer = dyn_cast<MemberPointerType>(Type)) {
    const Spelling Member = type(Pointer->getPointeeType());
    const Spelling Class = tag(*Pointer->getMostRecentCXXRecordDecl());
    if (!Member || !Class)
      return std::nullopt;
    return "::unwarp::MemberPointer<" + *Member + ", " + *Class + ">";
  }
  const auto *Function = dyn_cast<FunctionProtoType>(Type);
  if (!Function || Function->isVariadic() || Function->getRefQualifier() != RQ_None)
    return std::nullopt;
  const Spelling Result = type(Function->getReturnType());
  const Spelling Parameters = arguments(SmallVector<TemplateArgument>(Function->param_types()));
  if (!Result || !Parameters)
    return std::nullopt;
  return "::unwarp::Type<" + *Result + "(" + *Parameters + ")" +
         (Function->isConst() ? " const" : "") + (Function->isVolatile() ? " volatile" : "") +
         (Function->isNothrow() ? " noexcept>" : ">");
}

Speller::Spelling Speller::type(QualType Type) const {
  Type = Type.getCanonicalType();
  Spelling Text;
  if (Type->isNullPtrType()) {
    Text = "decltype(nullptr)";
  } else if (const auto *Builtin = dyn_cast<BuiltinType>(Type)) {
    Text = Builtin->isBooleanType() ? "bool" : QualType(Builtin, 0).getAsString();
  } else if (Type->isPointerType() || Type->isReferenceType()) {
    if ((Text = type(Type->getPointeeType())))
      *Text += Type->isPointerType() ? " *" : Type->isLValueReferenceType() ? " &" : " &&";
  } else if (const TagDecl *Tag = Type->getAsTagDecl()) {
    Text = tag(*Tag);
  } else {
    Text = compoundType(Type);
  }
  if (!Text)
    return std::nullopt;
  return *Text + (Type.isLocalConstQualified() ? " const" : "") +
         (Type.isLocalVolatileQualified() ? " volatile" : "") +
         (Type.isLocalRestrictQualified() ? " __restrict" : "");
}

} // namespace unwarp
