// The C++ that device code lacks. nvcc refuses it as it parses, whether or not a kernel gets there.
#include "Frontend/Sema/Kernels.h"
#include "Frontend/Strict/Rules.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace unwarp::strict {
namespace {

/// Whether it is constexpr, and the host's only because it has no keyword.
bool isHostConstexpr(const FunctionDecl &Function, const Review &R) {
  if (!Function.isConstexpr() || Function.isImplicit() || Function.isDefaulted() ||
      Function.isConsteval() || isLambdaCallOperator(&Function) ||
      R.spaceOf(Function) != ExecutionSpace::Caller)
    return false;
  if (R.File.isUserText(Function.getLocation()))
    return R.isUsers(Function.getLocation());
  if (!isInNamespace(Function, "std") || R.File.isInRuntime(Function.getLocation()))
    return false;
  // nvcc has its own versions of these, and of the math functions that convert no argument.
  const StringRef Name = identifierOf(Function);
  const std::string Path = R.File.position(Function.getLocation()).File;
  const StringRef Header = llvm::sys::path::filename(Path);
  if (Header == "cmath")
    return (Function.isTemplateInstantiation() && Name != "pow" && Name != "copysign") ||
           llvm::is_contained({"fpclassify", "isnormal"}, Name);
  return Header != "initializer_list" && Header != "std_abs.h" &&
         !((Name == "move" || Name == "forward") && Function.getNumParams() == 1);
}

bool isBuiltinVariable(const Expr &Object, const Review &R) {
  const Expr *Whole = Object.IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Whole))
    Whole = Member->getBase()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Whole);
  return Name && R.File.isInRuntime(Name->getDecl()->getLocation()) &&
         llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"},
                            identifierOf(*Name->getDecl()));
}

/// Visits one body, constant expressions and the types that it spells included.
class BodyRules : public ConstDynamicRecursiveASTVisitor {
public:
  BodyRules(const Review &R, bool IsDeviceOnly) : R(R), IsDeviceOnly(IsDeviceOnly) {}

  bool TraverseDecl(const Decl *Declared) override {
    return isa_and_present<CXXRecordDecl, FunctionDecl>(Declared) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(Declared);
  }

  bool TraverseStmt(const Stmt *Statement) override {
    if (isa_and_present<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, LambdaExpr, RequiresExpr,
                        SubstNonTypeTemplateParmExpr>(Statement))
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseStmt(Statement);
  }

  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc, bool) override { return true; }

  bool VisitStmt(const Stmt *Statement) override {
    const SourceLocation At = Statement->getBeginLoc();
    if (isa<CXXThrowExpr, CXXTryStmt>(Statement))
      R.error(At, "device code has no exceptions");
    else if (isa<CXXDynamicCastExpr, CXXTypeidExpr>(Statement))
      R.error(At, "device code has no run-time type information, so no dynamic_cast or typeid");
    else if (isa<AddrLabelExpr>(Statement))
      R.error(At, "device code cannot take the address of a label");
    else if (asLaunch(*Statement) && !R.Request.Relocatable)
      R.error(At, "a launch from device code needs -rdc=true");
    else if (const auto *Loop = dyn_cast<CXXForRangeStmt>(Statement))
      forEachStatement(Loop->getBeginStmt(), [&](const Stmt &Implied) { checkCall(Implied); });
    checkCall(*Statement);
    return true;
  }

  bool VisitUnaryOperator(const UnaryOperator *Operator) override {
    if (Operator->getOpcode() == UO_AddrOf && isBuiltinVariable(*Operator->getSubExpr(), R))
      R.error(Operator->getBeginLoc(), "a built-in variable has no address");
    return true;
  }

  bool VisitBinaryOperator(const BinaryOperator *Operator) override {
    const QualType Type = Operator->getType();
    if (IsDeviceOnly && (Type->isVectorType() || Type->isFloat128Type()))
      R.error(Operator->getOperatorLoc(), "device code has no type '" + Type.getAsString() + "'");
    return true;
  }

  bool VisitVarDecl(const VarDecl *Variable) override {
    // nvcc folds more to a constant than C++ does.
    for (const VariableArrayType *Array =
             R.File.context().getAsVariableArrayType(Variable->getType());
         Array; Array = R.File.context().getAsVariableArrayType(Array->getElementType()))
      if (!Array->getSizeExpr()->isEvaluatable(R.File.context()))
        R.error(Variable->getLocation(), "device code has no variable-length arrays");
    if (Variable->getTLSKind() != VarDecl::TLS_None)
      R.error(Variable->getLocation(), "device code has no thread_local variables");
    return true;
  }

private:
  void checkCall(const Stmt &Call) {
    const FunctionDecl *Callee = calleeOf(Call);
    if (Callee && IsDeviceOnly && !R.Options.RelaxedConstexpr && isHostConstexpr(*Callee, R))
      R.error(Call.getBeginLoc(), "calling the constexpr __host__ function " + quoted(*Callee) +
                                      " from device code needs --expt-relaxed-constexpr");
  }

  const Review &R;
  bool IsDeviceOnly;
};

} // namespace

void checkDeviceLanguage(const Review &R) {
  for (const FunctionDecl *Function : R.Declared.Functions) {
    const ExecutionSpace Space = R.spaceOf(*Function);
    if (Function->isDependentContext() || !R.isUsers(Function->getLocation()) ||
        Space == ExecutionSpace::Host || Space == ExecutionSpace::Caller)
      continue;
    BodyRules Rules(R, Space != ExecutionSpace::HostDevice);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        if (Initializer->isWritten())
          Rules.TraverseStmt(Initializer->getInit());
    Rules.TraverseStmt(Function->getBody());
  }
}

} // namespace unwarp::strict
