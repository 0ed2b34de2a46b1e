// Which functions and statements nvcc compiles for the device.
#include "Frontend/Sema/Kernels.h"
#include "Frontend/Strict/Rules.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace unwarp::strict {
namespace {

/// Whether inlining could make it a constant: it reads nothing but the function's own scalars.
bool mayFoldInCaller(const Expr &Condition, const FunctionDecl &Function) {
  bool Folds = true;
  forEachStatement(&Condition, [&](const Stmt &Part) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Part);
    Folds &=
        !isa<CallExpr, ArraySubscriptExpr>(Part) && (!Name || isa<ParmVarDecl>(Name->getDecl()) ||
                                                     Name->isEvaluatable(Function.getASTContext()));
  });
  return Folds;
}

SmallVector<const Stmt *, 2> deadBranchesOf(const IfStmt &If, const FunctionDecl &Function) {
  const Expr *Condition = If.getCond();
  if (!Condition)
    return {};
  if (bool Holds = false; Condition->EvaluateAsBooleanCondition(Holds, Function.getASTContext()))
    return {Holds ? If.getElse() : If.getThen()};
  if (!hasAnnotation(Function, "unwarp.global") && mayFoldInCaller(*Condition, Function))
    return {If.getThen(), If.getElse()};
  return {};
}

} // namespace

void forEachEvaluated(const FunctionDecl &Function, Branches Which, StatementVisitor Visit) {
  llvm::DenseSet<const Stmt *> Dead;
  forEachStatement(Function, [&](const Stmt &Statement) {
    if (Dead.contains(&Statement))
      return;
    Visit(Statement);
    if (const auto *If = dyn_cast<IfStmt>(&Statement); If && Which == Branches::Live)
      for (const Stmt *Branch : deadBranchesOf(*If, Function))
        forEachStatement(Branch, [&](const Stmt &Inner) { Dead.insert(&Inner); });
    if (const auto *Loop = dyn_cast<CXXForRangeStmt>(&Statement))
      for (const Stmt *Implied : std::initializer_list<const Stmt *>{
               Loop->getBeginStmt(), Loop->getEndStmt(), Loop->getCond(), Loop->getInc(),
               Loop->getLoopVarStmt()})
        forEachStatement(Implied, Visit);
  });
}

SmallVector<const FunctionDecl *, 2> functionsUsedBy(const Stmt &Statement) {
  SmallVector<const FunctionDecl *, 2> Used{calleeOf(Statement)};
  const auto Destroy = [&](QualType Type) {
    const CXXRecordDecl *Class =
        Type.isNull() ? nullptr : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition() && Class->hasNonTrivialDestructor())
      Used.push_back(Class->getDestructor());
  };
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Statement))
    Used.push_back(dyn_cast<FunctionDecl>(Name->getDecl()));
  else if (const auto *Deletion = dyn_cast<CXXDeleteExpr>(&Statement))
    Destroy(Deletion->getDestroyedType());
  else if (const auto *Declarations = dyn_cast<DeclStmt>(&Statement))
    for (const Decl *Declared : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared);
          Variable && Variable->hasLocalStorage())
        Destroy(Variable->getType());
  llvm::erase(Used, nullptr);
  return Used;
}

Functions reachedFrom(ArrayRef<const FunctionDecl *> Roots, Branches Which, const Review &R) {
  Functions Reached(Roots.begin(), Roots.end());
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    forEachEvaluated(*Reached[Next], Which, [&](const Stmt &Statement) {
      for (const FunctionDecl *Used : functionsUsedBy(Statement))
        if (Used->getBody(Used) && !Reached.contains(Used) &&
            !llvm::is_contained({ExecutionSpace::Host, ExecutionSpace::Kernel}, R.spaceOf(*Used)))
          Reached.insert(Used);
    });
  return Reached;
}

Functions compiledForDevice(Branches Which, const Review &R) {
  std::vector<const FunctionDecl *> Roots;
  for (const FunctionDecl *Function : R.Declared.Functions) {
    const ExecutionSpace Space = R.spaceOf(*Function);
    if (Function->isDependentContext() || Space == ExecutionSpace::Host ||
        Space == ExecutionSpace::Caller)
      continue;
    // Without -rdc=true, a function that no kernel calls is dropped before the assembler.
    if (Space == ExecutionSpace::Kernel ||
        ((Which == Branches::All || R.Request.Relocatable) &&
         R.File.context().GetGVALinkageForFunction(Function) == GVA_StrongExternal))
      Roots.push_back(Function);
  }
  return reachedFrom(Roots, Which, R);
}

} // namespace unwarp::strict
