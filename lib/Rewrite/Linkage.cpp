#include "Frontend/Sema/ExecutionSpaces.h"
#include "Rewrite/Passes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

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

/// Whether every file that defines the function offers the linker its own copy.
bool isMergedByLinker(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return isVisibleAsWritten(Function) && !Function.isExternC() &&
         !Function.getParentFunctionOrMethod() && !(Method && Method->getParent()->isLambda()) &&
         Function.getFirstDecl()->getFriendObjectKind() == Decl::FOK_None &&
         (Function.isInlined() || Function.isTemplated());
}

/// An attribute that sets a function's symbol apart from that in any file with other tokens.
std::string tagOfFile(ArrayRef<Token> Code) {
  llvm::MD5 Hash;
  for (const Token &Next : Code)
    Hash.update(Next.Text);
  return "__attribute__((abi_tag(\"file" + llvm::utohexstr(Hash.final().low()) + "\")))";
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

void localizeDeviceCode(const ParsedFile &File, const Inventory &Declared, const DeviceCode &Device,
                        Edits &Out) {
  for (const VarDecl *Variable : Declared.Variables)
    if (memorySpaceOf(*Variable) != MemorySpace::Shared && canBeStatic(*Variable))
      addSpecifier(*Variable->getFirstDecl(), "static", File, Out);
  const std::string Tag = tagOfFile(File.tokens());
  for (const FunctionDecl *Function : Device.Functions) {
    const ExecutionSpace Space = executionSpaceOf(*Function, File);
    const bool IsLocal = Space == ExecutionSpace::Kernel
                             ? isLocalKernel(*Function)
                             : Space == ExecutionSpace::Device &&
                                   !Function->getDeclName().isAnyOperatorNewOrDelete();
    if (IsLocal && canBeStatic(*Function))
      addSpecifier(*Function->getFirstDecl(), "static", File, Out);
    // Members and functions for both sides cannot be static, yet must use this file's variables.
    else if (Space != ExecutionSpace::Kernel && isMergedByLinker(*Function) &&
             Device.StatefulBodies.contains(Function->getBody()->getBeginLoc()))
      for (const FunctionDecl *Other : {Function->getFirstDecl(), Function})
        addSpecifier(*Other, Tag, File, Out);
  }
}

} // namespace unwarp
