#include "Frontend/Sema/ExecutionSpaces.h"
#include "Host/Passes.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace unwarp {
namespace {

/// Under its own name, a program's device version of `strlen` would take the C library's place.
void renameOwnVersion(const FunctionDecl &Function, const ParsedFile &File, Edits &Out) {
  if (!Function.isExternC() || File.isUserText(Function.getFirstDecl()->getLocation()))
    return;
  for (const FunctionDecl *Declared : Function.redecls())
    if (const std::optional<unsigned> Name = File.tokenAt(Declared->getLocation()))
      Out.replace(*Name, "unwarpOwn_" + Function.getName());
  // Each file may have one.
  if (const std::optional<unsigned> Start = File.tokenAt(Function.getInnerLocStart());
      Start && !Function.isInlineSpecified())
    Out.insertBefore(*Start, "inline ");
}

bool usesSharedMemory(const FunctionDecl &Function) {
  bool Uses = false;
  forEachStatement(Function, [&](const Stmt &Statement) {
    const auto *Use = dyn_cast<DeclRefExpr>(&Statement);
    const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
    Uses |= Variable && memorySpaceOf(*Variable) == MemorySpace::Shared;
  });
  return Uses;
}

/// Types, constants and captures depend on some bodies, and the host constructs device variables.
bool isNeededOnHost(const FunctionDecl &Function, const ParsedFile &File) {
  if (Function.isConstexpr() || Function.isDefaulted() || Function.getParentFunctionOrMethod() ||
      isLambdaCallOperator(&Function) ||
      Function.getDeclaredReturnType()->getContainedDeducedType())
    return true;
  return (isa<CXXConstructorDecl, CXXDestructorDecl>(Function) || File.environment().Emulation) &&
         !usesSharedMemory(Function);
}

} // namespace

std::optional<TokenRange> bodyOf(const FunctionDecl &Function, const ParsedFile &File) {
  if (Function.getBody())
    return isa<CompoundStmt>(Function.getBody())
               ? File.tokensOf(Function.getBody()->getSourceRange())
               : std::nullopt;
  const Expr *Constraint = Function.getTrailingRequiresClause().ConstraintExpr;
  const std::optional<unsigned> End =
      File.tokenAt(Constraint ? Constraint->getEndLoc() : Function.getEndLoc());
  const ArrayRef<Token> Code = File.tokens();
  for (unsigned At = End ? *End + 1 : Code.size(); At < Code.size(); ++At)
    if (Code[At].is("{"))
      return TokenRange{At, matchingBracket(Code, At).value_or(At)};
  return std::nullopt;
}

void replaceBody(TokenRange Body, const Twine &Statements, const ParsedFile &File, Edits &Out) {
  Out.insertAfter(Body.First, Statements);
  for (unsigned At = Body.First + 1; At < Body.Last; ++At) {
    // Other directives have effects that outlast the body.
    const Token &Inner = File.tokens()[At];
    if (Inner.Kind != TokenKind::Lines || Inner.Text.starts_with("#pragma omp") ||
        Inner.Text.starts_with("#pragma GCC ivdep"))
      Out.remove({At, At});
  }
}

void removeDeviceBodies(View Host, Edits &Out) {
  for (const FunctionDecl *Function :
       llvm::concat<const FunctionDecl *const>(Host.Declared.Functions, Host.Declared.Skipped)) {
    if (Function->isTemplateInstantiation() ||
        executionSpaceOf(*Function, Host.File) != ExecutionSpace::Device)
      continue;
    renameOwnVersion(*Function, Host.File, Out);
    if (isNeededOnHost(*Function, Host.File))
      continue;
    const bool RunsOnHost = isa<CXXConstructorDecl, CXXDestructorDecl>(Function);
    if (const std::optional<TokenRange> Body = bodyOf(*Function, Host.File))
      replaceBody(*Body, RunsOnHost ? "" : " ::unwarp::calledOnHost(__func__); ", Host.File, Out);
  }
}

} // namespace unwarp
