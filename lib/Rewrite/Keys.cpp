#include "Rewrite/Keys.h"

#include "Frontend/Sema/Kernels.h"
#include "Rewrite/Names.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unwarp {
namespace {

/// The template parameters of the function's definition.
ArrayRef<NamedDecl *> templateParametersOf(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const FunctionTemplateDecl *Template =
      (Pattern ? Pattern : &Function)->getDescribedFunctionTemplate();
  return Template ? Template->getTemplateParameters()->asArray() : ArrayRef<NamedDecl *>();
}

/// The template that turns the parameter into a type; none if it cannot be part of a key.
std::optional<StringRef> wrapperFor(const NamedDecl &Parameter, const FunctionDecl &Function) {
  // Only a kernel's stub gives names to parameters that lack them.
  if (Parameter.isImplicit() ||
      (!Parameter.getIdentifier() && !hasAnnotation(Function, "unwarp.global")))
    return std::nullopt;
  if (const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(&Parameter))
    return Value->getType()->isReferenceType() ? std::nullopt
                                               : std::optional<StringRef>("::unwarp::Value");
  const auto *Template = dyn_cast<TemplateTemplateParmDecl>(&Parameter);
  if (!Template)
    return "";
  if (llvm::all_of(*Template->getTemplateParameters(), llvm::IsaPred<TemplateTypeParmDecl>))
    return "::unwarp::Template";
  return std::nullopt;
}

std::string wrapped(StringRef Wrapper, StringRef Argument) {
  return Wrapper.empty() ? Argument.str() : (Wrapper + "<" + Argument + ">").str();
}

std::string keyType(ArrayRef<std::string> Parts) {
  return wrapped("::unwarp::Key", llvm::join(Parts, ", "));
}

/// The class of a member function, if it comes from a template.
const CXXRecordDecl *templatedClassOf(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  const CXXRecordDecl *Class = Method ? Method->getParent() : nullptr;
  return Class && (Class->isDependentContext() || Class->getTemplateInstantiationPattern())
             ? Class
             : nullptr;
}

/// The function whose instantiations give a lambda its closures; null at namespace scope.
const FunctionDecl *functionAround(const CXXRecordDecl &Closure) {
  const DeclContext *Scope = Closure.getDeclContext();
  while (isLambdaCallOperator(Scope) && !cast<CXXMethodDecl>(Scope)->getParent()->isGenericLambda())
    Scope = Scope->getParent()->getParent();
  return dyn_cast<FunctionDecl>(Scope);
}

std::string implicitCaptures(const CXXRecordDecl &Closure) {
  std::vector<std::string> Names;
  for (const LambdaCapture &Capture : Closure.captures())
    if (Capture.isImplicit() && Capture.capturesThis())
      Names.emplace_back("this");
    else if (Capture.isImplicit() && Capture.capturesVariable())
      Names.push_back((Capture.getCaptureKind() == LCK_ByRef ? "&" : "") +
                      Capture.getCapturedVar()->getName().str());
  return llvm::join(Names, ", ");
}

/// The elements of a pack have its name, and no way to be captured one by one.
bool capturesPack(const CXXRecordDecl &Closure) {
  const FunctionDecl *Around = functionAround(Closure);
  const FunctionDecl *Pattern = Around ? Around->getTemplateInstantiationPattern() : nullptr;
  return Pattern && llvm::any_of(Closure.captures(), [&](const LambdaCapture &Capture) {
           return Capture.isImplicit() && Capture.capturesVariable() &&
                  llvm::any_of(Pattern->parameters(), [&](const ParmVarDecl *Parameter) {
                    return Parameter->isParameterPack() &&
                           Parameter->getLocation() == Capture.getCapturedVar()->getLocation();
                  });
         });
}

} // namespace

std::string parameterName(const NamedDecl &Parameter, size_t Index) {
  if (Parameter.getIdentifier())
    return Parameter.getName().str();
  return (Parameter.isTemplateParameter() ? "Unnamed" : "unnamed") + std::to_string(Index);
}

Keys::Keys(const ParsedFile &File, const Inventory &Declared, Edits &Out) : File(File), Out(Out) {
  for (const FunctionDecl *Function : Declared.Functions) {
    if (!isLambdaCallOperator(Function) || Function->getPrimaryTemplate())
      continue;
    const CXXRecordDecl *Closure = cast<CXXMethodDecl>(Function)->getParent();
    if (const std::optional<unsigned> Start = File.tokenAt(Closure->getLocation());
        Start && !Closure->isDependentContext())
      ClosuresAt[*Start].push_back(Closure);
  }
}

std::string Keys::keyInside(const FunctionDecl &Function) {
  std::vector<std::string> Parts;
  if (const CXXRecordDecl *Class = templatedClassOf(Function))
    Parts.push_back(Class->getName().str());
  for (const auto [Index, Parameter] : llvm::enumerate(templateParametersOf(Function)))
    if (const std::optional<StringRef> Wrapper = wrapperFor(*Parameter, Function)) {
      const std::string Part = wrapped(*Wrapper, parameterName(*Parameter, Index));
      Parts.push_back(Parameter->isParameterPack() ? keyType(Part + "...") : Part);
    }
  return keyType(Parts);
}

std::optional<std::string> Keys::spellKey(const FunctionDecl &Instance, unsigned &Closures) {
  const auto SpellClosure = [&](const CXXRecordDecl &Closure) {
    return spellClosure(Closure, Closures);
  };
  const Speller Spell(SpellClosure);
  std::vector<std::string> Parts;
  if (const CXXRecordDecl *Class = templatedClassOf(Instance)) {
    const Speller::Spelling Name = Spell.name(*Class);
    if (!Name)
      return std::nullopt;
    Parts.push_back(*Name);
  }
  for (const auto [Index, Parameter] : llvm::enumerate(templateParametersOf(Instance))) {
    const std::optional<StringRef> Wrapper = wrapperFor(*Parameter, Instance);
    if (!Wrapper)
      continue;
    const TemplateArgument &Argument = Instance.getTemplateSpecializationArgs()->get(Index);
    const bool IsPack = Argument.getKind() == TemplateArgument::Pack;
    std::vector<std::string> Elements;
    for (const TemplateArgument &Element : IsPack ? Argument.pack_elements() : ArrayRef(Argument)) {
      const Speller::Spelling Text = Spell.argument(Element);
      if (!Text)
        return std::nullopt;
      Elements.push_back(wrapped(*Wrapper, *Text));
    }
    Parts.push_back(IsPack ? keyType(Elements) : Elements.front());
  }
  return keyType(Parts);
}

std::optional<InstanceKey> Keys::keyOf(const FunctionDecl &Instance) {
  unsigned Closures = 0;
  std::optional<std::string> Type = spellKey(Instance, Closures);
  if (!Type)
    return std::nullopt;
  return InstanceKey{std::move(*Type), Closures};
}

std::optional<std::string> Keys::spellClosure(const CXXRecordDecl &Closure, unsigned &Closures) {
  const std::optional<TokenRange> Lambda =
      File.tokensOf({Closure.getLocation(), Closure.getLambdaCallOperator()->getEndLoc()});
  const FunctionDecl *Around = functionAround(Closure);
  if (!Lambda || !fixCaptures(Closure) || (Around && isLambdaCallOperator(Around)))
    return std::nullopt;
  const std::optional<std::string> Key = Around ? spellKey(*Around, Closures) : keyType({});
  if (!Key)
    return std::nullopt;
  const std::string Number = std::to_string(Lambda->First);
  Out.wrap(*Lambda,
           "::unwarp::tag<" + Number + ", " + (Around ? keyInside(*Around) : keyType({})) + ">(",
           ")");
  return "::unwarp::Tagged<" + Number + ", " + *Key + ", Closure" + std::to_string(Closures++) +
         ">";
}

/// Compilers agree on the order of captures only where it is written out.
bool Keys::fixCaptures(const CXXRecordDecl &Closure) {
  if (Closure.getLambdaCaptureDefault() == LCD_None)
    return true;
  const std::optional<unsigned> Open = File.tokenAt(Closure.getLocation());
  const ArrayRef<Token> Code = File.tokens();
  if (!Open || !Code[*Open].is("["))
    return false;
  const std::string Captures = implicitCaptures(Closure);
  if (llvm::any_of(ClosuresAt[*Open], [&](const CXXRecordDecl *Other) {
        return capturesPack(*Other) || implicitCaptures(*Other) != Captures;
      }))
    return false;

  const unsigned Close = matchingBracket(Code, *Open).value_or(*Open);
  const bool HasExplicit = Close > *Open + 2;
  Out.remove({*Open + 1, *Open + 1 + HasExplicit});
  if (!Captures.empty())
    Out.insertBefore(Close, (HasExplicit ? ", " : "") + Captures);
  return true;
}

bool Keys::fixLayout(QualType Type) {
  const clang::Type *Object = Type->getBaseElementTypeUnsafe();
  while (Object->isPointerOrReferenceType())
    Object = Object->getPointeeType()->getBaseElementTypeUnsafe();
  const CXXRecordDecl *Class = Object->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return true;
  Class = Class->getDefinition();
  if (const auto [Known, IsNew] = Layouts.try_emplace(Class, true); !IsNew)
    return Known->second;
  bool Fixed = !Class->isLambda() || fixCaptures(*Class);
  for (const CXXBaseSpecifier &Base : Class->bases())
    Fixed &= fixLayout(Base.getType());
  for (const FieldDecl *Field : Class->fields())
    Fixed &= fixLayout(Field->getType());
  return Layouts[Class] = Fixed;
}

} // namespace unwarp
