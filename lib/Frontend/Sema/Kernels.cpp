#include "Frontend/Sema/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"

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

} // namespace unwarp
