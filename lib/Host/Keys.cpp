#include "Host/Keys.h"

#include "Frontend/Sema/Kernels.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <set>

using namespace clang;

namespace unwarp {
namespace {

const FunctionDecl &patternOf(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return *(Pattern ? Pattern : &Function);
}

/// The template parameters of the function's definition.
ArrayRef<NamedDecl *> templateParametersOf(const FunctionDecl &Function) {
  const FunctionTemplateDecl *Template = patternOf(Function).getDescribedFunctionTemplate();
  return Template ? Template->getTemplateParameters()->asArray() : ArrayRef<NamedDecl *>();
}

/// The parameters of a template template parameter, as a file's own `Shape` declares them.
std::string shapeOf(const TemplateTemplateParmDecl &Template) {
  std::vector<std::string> Kinds;
  for (const NamedDecl *Parameter : *Template.getTemplateParameters()) {
    const auto *Inner = dyn_cast<TemplateTemplateParmDecl>(Parameter);
    Kinds.push_back(Inner ? "template <" + shapeOf(*Inner) + "> class"
                    : isa<TemplateTypeParmDecl>(Parameter) ? "class"
                                                           : "auto");
    if (Parameter->isParameterPack())
      Kinds.back() += "...";
  }
  return llvm::join(Kinds, ", ");
}

std::string wrapperOfShape(StringRef Shape) {
  return llvm::formatv("Shape{0:x-}", llvm::xxh3_64bits(Shape));
}

/// The template that turns the parameter into a type; none if it cannot be part of a key.
std::optional<std::string> wrapperFor(const NamedDecl &Parameter, const FunctionDecl &Function) {
  // Only a kernel's stub gives names to parameters that lack them.
  if (Parameter.isImplicit() ||
      (!Parameter.getIdentifier() && !hasAnnotation(Function, "unwarp.global")))
    return std::nullopt;
  if (const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(&Parameter))
    return Value->getType()->isReferenceType() ? "::unwarp::Reference" : "::unwarp::Value";
  const auto *Template = dyn_cast<TemplateTemplateParmDecl>(&Parameter);
  return Template ? "::unwarp::" + wrapperOfShape(shapeOf(*Template)) : "";
}

std::string wrapped(StringRef Wrapper, StringRef Argument) {
  return Wrapper.empty() ? Argument.str() : (Wrapper + "<" + Argument + ">").str();
}

std::string keyType(ArrayRef<std::string> Parts) {
  return wrapped("::unwarp::Key", llvm::join(Parts, ", "));
}

/// The parameters whose types stand in for template parameters that have no names.
SmallVector<const ParmVarDecl *> autoParametersOf(const FunctionDecl &Function) {
  SmallVector<const ParmVarDecl *> Found;
  if (llvm::any_of(templateParametersOf(Function), std::mem_fn(&Decl::isImplicit)))
    llvm::copy_if(Function.parameters(), std::back_inserter(Found),
                  std::mem_fn(&NamedDecl::getIdentifier));
  return Found;
}

/// What the arguments of a scope come from, innermost first: functions, and at most one class,
/// whose own type holds all that lies further out.
SmallVector<const NamedDecl *> sourcesOfArguments(const DeclContext &Innermost) {
  SmallVector<const NamedDecl *> Sources;
  for (const DeclContext *Scope = &Innermost; Scope && !Scope->isFileContext();) {
    const auto *Function = dyn_cast<FunctionDecl>(Scope);
    const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
    if (Function)
      Sources.push_back(Function);
    if (Class && Class->getIdentifier() && !Class->isLocalClass()) {
      if (Class->isDependentContext() || Class->getTemplateInstantiationPattern())
        Sources.push_back(Class);
      break;
    }
    const bool IsFriend = Function && Function->getFriendObjectKind() != Decl::FOK_None;
    Scope = IsFriend ? Scope->getLexicalParent() : Scope->getParent();
  }
  return Sources;
}

/// Tells a function's text from that of any other, in either view.
std::string stableName(const FunctionDecl &Function) {
  const FunctionDecl &Pattern = patternOf(Function);
  std::string Name = kernelName(Pattern) + Pattern.getType().getCanonicalType().getAsString();
  for (const NamedDecl *Parameter : templateParametersOf(Pattern)) {
    const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
    Name += "," + (Value ? Value->getType().getCanonicalType().getAsString()
                         : Parameter->getDeclKindName());
  }
  return Name;
}

std::string stableScope(const Decl &Local) {
  const FunctionDecl *Outermost = nullptr;
  for (const DeclContext *Scope = Local.getDeclContext(); Scope; Scope = Scope->getParent())
    if (isa<FunctionDecl>(Scope) && !isLambdaCallOperator(Scope))
      Outermost = cast<FunctionDecl>(Scope);
  return Outermost ? stableName(*Outermost) : "";
}

/// nvcc asks that each function has the same ones in both views, in the same order.
bool isExtended(const CXXRecordDecl &Closure) {
  const auto IsMarked = [](const DeclContext *Scope) {
    return isLambdaCallOperator(Scope) && hasAnnotation(*cast<Decl>(Scope), "unwarp.device");
  };
  for (const DeclContext *Scope = Closure.getParent(); Scope; Scope = Scope->getParent())
    if (IsMarked(Scope))
      return false;
  return IsMarked(Closure.getLambdaCallOperator());
}

std::string positionText(const SourcePosition &At) {
  return llvm::formatv("{0}:{1}:{2}", At.File, At.Line, At.Column);
}

} // namespace

std::string parameterName(const NamedDecl &Parameter, size_t Index) {
  if (Parameter.getIdentifier())
    return Parameter.getName().str();
  return (Parameter.isTemplateParameter() ? "Unnamed" : "unnamed") + std::to_string(Index);
}

std::string familyOf(const FunctionDecl &Entry) {
  if (!hasAnnotation(Entry, "unwarp.task"))
    return llvm::formatv("::unwarp::KernelFamily<{0:x}>", llvm::xxh3_64bits(stableName(Entry)));
  const TemplateArgument &Task = Entry.getTemplateSpecializationArgs()->get(0);
  return "::unwarp::TaskFamily<" + Speller().argument(Task).value_or("void") + ">";
}

std::string declareShapes(const Inventory &Declared) {
  std::set<std::string> Shapes;
  for (const FunctionDecl *Function :
       llvm::concat<const FunctionDecl *const>(Declared.Functions, Declared.Kernels))
    if (const FunctionTemplateDecl *Template = Function->getDescribedFunctionTemplate())
      for (const NamedDecl *Parameter : *Template->getTemplateParameters())
        if (const auto *Shaped = dyn_cast<TemplateTemplateParmDecl>(Parameter))
          Shapes.insert(shapeOf(*Shaped));
  std::string Text;
  for (const std::string &Shape : Shapes)
    Text += "namespace unwarp { template <template <" + Shape + "> class> struct " +
            wrapperOfShape(Shape) + "; }\n";
  return Text;
}

std::string keyInside(const DeclContext &Scope) {
  std::vector<std::string> Parts;
  for (const NamedDecl *Source : sourcesOfArguments(Scope)) {
    const auto *Function = dyn_cast<FunctionDecl>(Source);
    if (!Function) {
      Parts.push_back(Source->getName().str());
      continue;
    }
    for (const auto [Index, Parameter] : llvm::enumerate(templateParametersOf(*Function)))
      if (const std::optional<std::string> Wrapper = wrapperFor(*Parameter, *Function)) {
        const std::string Part = wrapped(*Wrapper, parameterName(*Parameter, Index));
        Parts.push_back(Parameter->isParameterPack() ? keyType(Part + "...") : Part);
      }
    for (const ParmVarDecl *Parameter : autoParametersOf(patternOf(*Function)))
      Parts.push_back(("decltype(" + Parameter->getName() + ")").str() +
                      (Parameter->isParameterPack() ? "..." : ""));
  }
  return keyType(Parts);
}

Keys::Keys(View Side, Edits *Out) : File(Side.File), Out(Out) {
  std::map<unsigned, const CXXRecordDecl *> Lambdas;
  for (const FunctionDecl *Function : Side.Declared.Functions)
    if (isLambdaCallOperator(Function)) {
      const CXXRecordDecl *Closure = cast<CXXMethodDecl>(Function)->getParent();
      if (const std::optional<unsigned> Start = File.tokenAt(Closure->getLocation()))
        Lambdas.emplace(*Start, Closure);
    }
  llvm::StringMap<unsigned> Earlier;
  for (const auto &[Start, Closure] : Lambdas) {
    const std::string Group =
        stableScope(*Closure) +
        (isExtended(*Closure) ? "" : positionText(File.position(Closure->getLocation())));
    LambdaPlaces[Start] = llvm::xxh3_64bits(Group + "#" + std::to_string(Earlier[Group]++));
  }
}

uint64_t Keys::placeOf(const TagDecl &Local) const {
  if (const std::optional<unsigned> Start = File.tokenAt(Local.getLocation());
      Start && LambdaPlaces.contains(*Start))
    return LambdaPlaces.lookup(*Start);
  return llvm::xxh3_64bits(stableScope(Local) + positionText(File.position(Local.getLocation())) +
                           Local.getName().str());
}

Speller::Spelling Keys::keyOf(const FunctionDecl &Instance) {
  const Speller::Spelling Key = spellKey(Instance, /*IgnoreAccess=*/true);
  return Key && isLate(*Key) ? spellKey(Instance, /*IgnoreAccess=*/false) : Key;
}

Speller::Spelling Keys::spellKey(const DeclContext &Scope, bool IgnoreAccess) {
  const auto SpellLocal = [&](const TagDecl &Local) { return spellLocal(Local); };
  const Speller Spell(SpellLocal, IgnoreAccess);
  bool IsComplete = true;
  const auto Require = [&](const Speller::Spelling &Text) {
    IsComplete &= Text.has_value();
    return Text.value_or("");
  };
  std::vector<std::string> Parts;
  for (const NamedDecl *Source : sourcesOfArguments(Scope)) {
    const auto *Function = dyn_cast<FunctionDecl>(Source);
    if (!Function) {
      Parts.push_back(
          Require(Spell.type(File.context().getCanonicalTagType(cast<TagDecl>(Source)))));
      continue;
    }
    for (const auto [Index, Parameter] : llvm::enumerate(templateParametersOf(*Function))) {
      const std::optional<std::string> Wrapper = wrapperFor(*Parameter, *Function);
      if (!Wrapper)
        continue;
      const TemplateArgument &Argument = Function->getTemplateSpecializationArgs()->get(Index);
      const bool IsPack = Argument.getKind() == TemplateArgument::Pack;
      std::vector<std::string> Elements;
      for (const TemplateArgument &Element : IsPack ? Argument.pack_elements() : ArrayRef(Argument))
        Elements.push_back(wrapped(*Wrapper, Require(Spell.argument(Element))));
      Parts.push_back(IsPack ? keyType(Elements) : Elements.front());
    }
    for (const ParmVarDecl *Parameter : autoParametersOf(*Function))
      Parts.push_back(Require(Spell.type(Parameter->getType())));
  }
  return IsComplete ? Speller::Spelling(keyType(Parts)) : std::nullopt;
}

Speller::Spelling Keys::spellLocal(const TagDecl &Local) {
  const Speller::Spelling Around = spellKey(*Local.getDeclContext(), /*IgnoreAccess=*/false);
  if (!Around || !christen(Local))
    return std::nullopt;
  return llvm::formatv("::unwarp::Revealed<::unwarp::Local<{0:x}, {1}>, {2}>", placeOf(Local),
                       *Around, LateParameter);
}

bool Keys::christen(const TagDecl &Local) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&Local);
  const bool IsLambda = Class && Class->isLambda();
  const TagDecl *Definition = Local.getDefinition();
  const NamedDecl *Named = Local.getIdentifier() ? &Local : nullptr;
  Named = Named ? Named : Local.getTypedefNameForAnonDecl();
  if (!Definition || (!IsLambda && !Named))
    return false;
  const std::optional<TokenRange> Text = File.tokensOf(
      IsLambda ? SourceRange(Local.getLocation(), Class->getLambdaCallOperator()->getEndLoc())
               : Definition->getBraceRange());
  if (!Text || !Out)
    return Text.has_value();

  const std::string Name = llvm::formatv("::unwarp::Local<{0:x}, {1}>", placeOf(Local),
                                         keyInside(*Local.getDeclContext()));
  if (IsLambda) {
    Out->wrap(*Text, "::unwarp::christen<" + Name + ">(", ")");
    return true;
  }
  const ArrayRef<Token> Code = File.tokens();
  unsigned End = Text->Last;
  while (End + 1 < Code.size() && !Code[End].is(";"))
    End = Code[End].opens() ? matchingBracket(Code, End).value_or(End + 1) : End + 1;
  Out->insertAfter(End, " UNWARP_CHRISTEN(" + Name + ", " + Named->getName() + ");");
  return true;
}

} // namespace unwarp
