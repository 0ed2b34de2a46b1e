#include "Rewrite/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Mangle.h"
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
  // Nothing can be deduced from a qualifier, so a closure cannot be part of one.
  const Spelling Outer = Speller().name(*cast<NamedDecl>(&Named));
  return Outer ? Spelling(*Outer + "::") : std::nullopt;
}

Speller::Spelling Speller::name(const NamedDecl &Declared) const {
  if (const auto *Tag = dyn_cast<TagDecl>(&Declared); Tag && Tag->getTypedefNameForAnonDecl())
    return name(*Tag->getTypedefNameForAnonDecl());
  const Spelling Scope = scope(*Declared.getDeclContext());
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Declared);
  const AccessSpecifier Access =
      Instance ? Instance->getSpecializedTemplate()->getAccess() : Declared.getAccess();
  if (!Scope || !Declared.getIdentifier() || Access == AS_private || Access == AS_protected)
    return std::nullopt;
  const std::string Qualified = *Scope + Declared.getName().str();
  if (templateArgumentsOf(Declared).empty())
    return Qualified;
  const Spelling Arguments = arguments(templateArgumentsOf(Declared));
  return Arguments ? Spelling(Qualified + "<" + *Arguments + ">") : std::nullopt;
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

Speller::Spelling Speller::argument(const TemplateArgument &Argument) const {
  const auto Cast = [&](QualType Type, const Spelling &Value) -> Spelling {
    const Spelling Target = Speller().type(Type.getUnqualifiedType());
    if (!Target || !Value)
      return std::nullopt;
    return *Target == "int" ? *Value : "static_cast<" + *Target + ">(" + *Value + ")";
  };
  switch (Argument.getKind()) {
  case TemplateArgument::Type:
    return type(Argument.getAsType());
  case TemplateArgument::Pack:
    return arguments(Argument.pack_elements());
  case TemplateArgument::Integral:
    return Cast(Argument.getIntegralType(), integerLiteral(Argument.getAsIntegral()));
  case TemplateArgument::NullPtr:
    return Cast(Argument.getNullPtrType(), "nullptr");
  case TemplateArgument::Template:
    if (const TemplateDecl *Template = Argument.getAsTemplate().getAsTemplateDecl())
      return name(*Template);
    return std::nullopt;
  case TemplateArgument::Declaration: {
    const Spelling Object = Speller().name(*Argument.getAsDecl());
    if (!Object || Argument.getParamTypeForDecl()->isReferenceType())
      return Object;
    const bool Decays = Argument.getAsDecl()->getType()->isArrayType();
    return Cast(Argument.getParamTypeForDecl(), (Decays ? "" : "&") + *Object);
  }
  case TemplateArgument::StructuralValue:
    if (const APValue &Value = Argument.getAsStructuralValue(); Value.isFloat())
      return Cast(Argument.getStructuralValueType(), realLiteral(Value.getFloat()));
    return std::nullopt;
  default:
    return std::nullopt;
  }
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
  if (const auto *Pointer = dyn_cast<MemberPointerType>(Type)) {
    const Spelling Member = type(Pointer->getPointeeType());
    const Spelling Class = name(*Pointer->getMostRecentCXXRecordDecl());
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
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Type->isNullPtrType()) {
    Text = "decltype(nullptr)";
  } else if (const auto *Builtin = dyn_cast<BuiltinType>(Type)) {
    Text = Builtin->isBooleanType() ? "bool" : QualType(Builtin, 0).getAsString();
  } else if (Type->isPointerType() || Type->isReferenceType()) {
    if ((Text = type(Type->getPointeeType())))
      *Text += Type->isPointerType() ? " *" : Type->isLValueReferenceType() ? " &" : " &&";
  } else if (Class && Class->isLambda()) {
    Text = SpellClosure ? SpellClosure(*Class) : std::nullopt;
  } else if (const TagDecl *Tag = Type->getAsTagDecl()) {
    if ((Text = name(*Tag)) && isHidden(*Tag))
      Text = Tag->getKindName().str() + " " + *Text;
  } else {
    Text = compoundType(Type);
  }
  if (!Text)
    return std::nullopt;
  return *Text + (Type.isLocalConstQualified() ? " const" : "") +
         (Type.isLocalVolatileQualified() ? " volatile" : "") +
         (Type.isLocalRestrictQualified() ? " __restrict" : "");
}

std::string linkName(const NamedDecl &Declared) {
  const std::unique_ptr<MangleContext> Mangler(Declared.getASTContext().createMangleContext());
  if (!Mangler->shouldMangleDeclName(&Declared))
    return Declared.getName().str();
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  const auto *Function = dyn_cast<FunctionDecl>(&Declared);
  Mangler->mangleName(Function ? GlobalDecl(Function) : GlobalDecl(cast<VarDecl>(&Declared)),
                      Stream);
  return Name;
}

} // namespace unwarp
