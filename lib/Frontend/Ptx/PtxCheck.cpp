#include "Frontend/Ptx/PtxCheck.h"

#include "Frontend/Sema/ExecutionSpaces.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace unwarp {
namespace {

/// Whether it can run with no call to it in this file.
bool isEntry(const FunctionDecl &Function, const ParsedFile &File, bool Relocatable) {
  const ExecutionSpace Space = executionSpaceOf(Function, File);
  if (Function.isDependentContext() || Space == ExecutionSpace::Host ||
      Space == ExecutionSpace::Caller)
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Space == ExecutionSpace::Kernel || (Method && Method->isVirtual()) ||
         (Relocatable && Function.isExternallyVisible() && !Function.isInlined());
}

} // namespace

void checkUntranslatedPtx(const ParsedFile &File, const Inventory &Declared, bool Relocatable,
                          Diagnostics &Report) {
  if (llvm::none_of(File.tokens(), [](const Token &Word) { return Word.is("untranslated"); }))
    return;
  llvm::SetVector<const FunctionDecl *> Reached;
  const auto Reach = [&](const FunctionDecl *Function) {
    if (Function && Function->getBody(Function))
      Reached.insert(Function);
  };
  llvm::DenseSet<SourceLocation> Reported;
  const auto Visit = [&](const Stmt &Statement) {
    if (const auto *Use = dyn_cast<DeclRefExpr>(&Statement))
      Reach(dyn_cast<FunctionDecl>(Use->getDecl()));
    const FunctionDecl *Callee = calleeOf(Statement);
    Reach(Callee);
    if (!Callee || Callee->getQualifiedNameAsString() != "unwarp::ptx::untranslated")
      return;
    const auto *Reason =
        dyn_cast<clang::StringLiteral>(cast<CallExpr>(Statement).getArg(0)->IgnoreImpCasts());
    if (Reason && Reported.insert(Statement.getBeginLoc()).second)
      Report.error(File.position(Statement.getBeginLoc()), Reason->getString());
  };

  for (const FunctionDecl *Function : Declared.Functions)
    if (isEntry(*Function, File, Relocatable))
      Reach(Function);
  // Tables of function pointers.
  for (const VarDecl *Variable : Declared.Variables)
    forEachStatement(Variable->getInit(), Visit);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    forEachStatement(*Reached[Next], Visit);
}

} // namespace unwarp
