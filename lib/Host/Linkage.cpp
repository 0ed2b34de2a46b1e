#include "Frontend/Sema/ExecutionSpaces.h"
#include "Host/Passes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace unwarp {
namespace {

/// Whether one of the declarations says that other files may use it, or leaves no room for
/// `static`.
template <class Declaration> bool isExported(const Declaration &Declared) {
  return llvm::any_of(Declared.redecls(), [](const Declaration *Other) {
    const auto *Linkage = dyn_cast<LinkageSpecDecl>(Other->getLexicalDeclContext());
    return Other->getStorageClass() != SC_None || Other->getFriendObjectKind() != Decl::FOK_None ||
           Other->isLocalExternDecl() || (Linkage && !Linkage->hasBraces());
  });
}

template <class Declaration>
void addSpecifier(const Declaration &Declared, const Twine &Specifier, const ParsedFile &File,
                  Edits &Out) {
  const std::optional<unsigned> Start = File.tokenAt(Declared.getInnerLocStart());
  if (Start && !File.tokens()[*Start].isOneOf("[", "alignas"))
    Out.insertBefore(*Start, Specifier + " ");
}

template <class Declaration> bool isVisibleAsWritten(const Declaration &Declared) {
  return Declared.isExternallyVisible() &&
         Declared.getTemplateSpecializationKind() == TSK_Undeclared;
}

template <class Declaration> bool canBeStatic(const Declaration &Declared) {
  return Declared.getDeclContext()->getRedeclContext()->isFileContext() &&
         isVisibleAsWritten(Declared) && !isExported(Declared);
}

/// A kernel template that is instantiated or specialized by hand may be launched from elsewhere.
bool isLocalKernel(const FunctionDecl &Kernel) {
  const FunctionTemplateDecl *Template = Kernel.getDescribedFunctionTemplate();
  return Template && llvm::all_of(Template->specializations(), [](const FunctionDecl *Instance) {
           const TemplateSpecializationKind Kind = Instance->getTemplateSpecializationKind();
           return Kind == TSK_Undeclared || Kind == TSK_ImplicitInstantiation;
         });
}

} // namespace

void localizeDeviceCode(View Host, Edits &Out) {
  const auto &[File, Declared] = Host;
  for (const VarDecl *Variable : Declared.Variables)
    if (canBeStatic(*Variable))
      addSpecifier(*Variable->getFirstDecl(), "static", File, Out);
  for (const FunctionDecl *Function : llvm::concat<const FunctionDecl *const>(
           Declared.Functions, Declared.Skipped, Declared.Kernels)) {
    const ExecutionSpace Space = executionSpaceOf(*Function, File);
    const bool IsLocal = Space == ExecutionSpace::Kernel
                             ? isLocalKernel(*Function)
                             : Space == ExecutionSpace::Device &&
                                   !Function->getDeclName().isAnyOperatorNewOrDelete();
    if (IsLocal && canBeStatic(*Function))
      addSpecifier(*Function->getFirstDecl(), "static", File, Out);
  }
}

} // namespace unwarp
