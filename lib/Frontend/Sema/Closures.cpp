#include "Frontend/Sema/Closures.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unwarp {
namespace {

using ClassSet = llvm::SetVector<const CXXRecordDecl *>;

void addClassesIn(QualType Type, ClassSet &Found) {
  const clang::Type *Object = Type->getBaseElementTypeUnsafe();
  while (Object->isPointerOrReferenceType())
    Object = Object->getPointeeType()->getBaseElementTypeUnsafe();
  const CXXRecordDecl *Class = Object->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || !Found.insert(Class->getDefinition()))
    return;
  for (const CXXBaseSpecifier &Base : Class->getDefinition()->bases())
    addClassesIn(Base.getType(), Found);
  for (const FieldDecl *Field : Class->getDefinition()->fields())
    addClassesIn(Field->getType(), Found);
}

/// The elements of a pack have its name.
bool isFromPack(const ValueDecl &Captured) {
  const auto *Owner = dyn_cast<FunctionDecl>(Captured.getDeclContext());
  const FunctionDecl *Pattern = Owner ? Owner->getTemplateInstantiationPattern() : nullptr;
  return Pattern && llvm::any_of(Pattern->parameters(), [&](const ParmVarDecl *Parameter) {
           return Parameter->isParameterPack() &&
                  Parameter->getLocation() == Captured.getLocation();
         });
}

std::string spellCapture(const LambdaCapture &Capture) {
  if (!Capture.capturesVariable())
    return Capture.getCaptureKind() == LCK_StarThis ? "*this" : "this";
  const ValueDecl &Captured = *Capture.getCapturedVar();
  return (Capture.getCaptureKind() == LCK_ByRef ? "&" : "") + Captured.getName().str() +
         (isFromPack(Captured) ? "..." : "");
}

} // namespace

std::vector<const CXXRecordDecl *> passedClosures(const Inventory &Declared) {
  ClassSet Found;
  for (const FunctionDecl *Kernel : Declared.Kernels)
    if (!Kernel->isDependentContext())
      for (const ParmVarDecl *Parameter : Kernel->parameters())
        addClassesIn(Parameter->getType(), Found);
  for (const FunctionDecl *Task : Declared.Tasks)
    for (const TemplateArgument &Passed :
         Task->getTemplateSpecializationArgs()->asArray().back().pack_elements())
      addClassesIn(Passed.getAsType(), Found);
  std::vector<const CXXRecordDecl *> Closures;
  llvm::copy_if(Found, std::back_inserter(Closures), std::mem_fn(&CXXRecordDecl::isLambda));
  return Closures;
}

std::vector<std::string> capturesOf(const CXXRecordDecl &Closure) {
  std::vector<std::string> Names;
  for (const LambdaCapture &Capture : Closure.captures())
    if (std::string Name = spellCapture(Capture); !llvm::is_contained(Names, Name))
      Names.push_back(std::move(Name));
  return Names;
}

std::string CaptureDefault::addition(ArrayRef<std::string> Captures) const {
  const std::string Added = llvm::join(Captures.drop_front(Explicit), ", ");
  return Explicit > 0 && !Added.empty() ? ", " + Added : Added;
}

std::optional<CaptureDefault> captureDefaultOf(const CXXRecordDecl &Closure,
                                               const ParsedFile &File) {
  const std::optional<unsigned> Open = File.tokenAt(Closure.getLocation());
  if (Closure.getLambdaCaptureDefault() == LCD_None || !Open || !File.tokens()[*Open].is("["))
    return std::nullopt;
  const unsigned Close = matchingBracket(File.tokens(), *Open).value_or(*Open);
  llvm::SmallSetVector<StringRef, 4> Explicit;
  for (const LambdaCapture &Capture : Closure.captures())
    if (Capture.isExplicit())
      Explicit.insert(Capture.capturesVariable() ? Capture.getCapturedVar()->getName() : "this");
  return CaptureDefault{{*Open + 1, *Open + 1 + (Close > *Open + 2)}, Close, Explicit.size()};
}

} // namespace unwarp
