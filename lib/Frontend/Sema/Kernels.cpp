#include "Frontend/Sema/Kernels.h"

#include "Support/Symbols.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unwarp {

std::string kernelName(const FunctionDecl &Kernel) {
  PrintingPolicy Policy = Kernel.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  Kernel.getNameForDiagnostic(Stream, Policy, /*Qualified=*/true);
  return Name;
}

SourcePosition positionOf(SourceLocation Location, const SourceManager &Sources) {
  const PresumedLoc Presumed = Sources.getPresumedLoc(Sources.getFileLoc(Location));
  if (Presumed.isInvalid())
    return {};
  return {Presumed.getFilename(), Presumed.getLine(), Presumed.getColumn()};
}

bool hasAnnotation(const Decl &Declared, StringRef Annotation) {
  return llvm::any_of(Declared.redecls(), [&](const Decl *Redeclared) {
    return llvm::any_of(Redeclared->specific_attrs<AnnotateAttr>(), [&](const AnnotateAttr *Mark) {
      return Mark->getAnnotation() == Annotation;
    });
  });
}

bool saysDeviceOnly(const FunctionDecl &Function) {
  return hasAnnotation(Function, "unwarp.global") ||
         (hasAnnotation(Function, "unwarp.device") && !hasAnnotation(Function, "unwarp.host"));
}

bool isInNamespace(const Decl &Declared, StringRef Name) {
  for (const DeclContext *Scope = Declared.getDeclContext(); Scope; Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
        Namespace && Namespace->getName() == Name)
      return true;
  return false;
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

std::string addressSymbol(const NamedDecl &Declared) {
  std::string Symbol = (SymbolPrefix + "address_").str();
  for (const char Letter : linkName(Declared))
    Symbol += llvm::isAlnum(Letter) || Letter == '_' ? std::string(1, Letter)
                                                     : llvm::toHex(uint8_t(Letter));
  return Symbol;
}

} // namespace unwarp
