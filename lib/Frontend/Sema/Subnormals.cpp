#include "Frontend/Sema/Subnormals.h"

#include "Frontend/Sema/ExecutionSpaces.h"
#include "Frontend/Sema/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace unwarp {
namespace {

/// The namespace inside `unwarp` that declares the function, or an empty string.
StringRef runtimeNamespaceOf(const FunctionDecl &Function) {
  StringRef Inner, Outermost;
  for (const DeclContext *Scope = Function.getDeclContext(); Scope; Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Inner = std::exchange(Outermost, Namespace->getName());
  return Outermost == "unwarp" ? Inner : "";
}

bool isInSystemHeader(const FunctionDecl &Function) {
  return Function.getASTContext().getSourceManager().isInSystemHeader(
      Function.getCanonicalDecl()->getLocation());
}

bool isFromCLibrary(const FunctionDecl &Function) {
  return !Function.hasBody() &&
         (Function.getBuiltinID() != 0 || (Function.isExternC() && isInSystemHeader(Function)));
}

bool isDouble(QualType Type) { return Type->isSpecificBuiltinType(BuiltinType::Double); }

/// Such a value is zero, not finite, or within this many binary orders of magnitude of 1.
/// Programs slip into double precision through their literals, and those values stay normal.
unsigned magnitudeBound(const Expr &Value, const ASTContext &Context) {
  constexpr unsigned OfAnyDouble = 1074, OfAnyFloat = 150, Precision = 53;
  const Expr *Inner = Value.IgnoreParens();
  if (!isDouble(Inner->getType()))
    return OfAnyFloat;
  if (const auto *Binary = dyn_cast<BinaryOperator>(Inner);
      Binary && (Binary->isMultiplicativeOp() || Binary->isAdditiveOp())) {
    const unsigned Left = magnitudeBound(*Binary->getLHS(), Context);
    const unsigned Right = magnitudeBound(*Binary->getRHS(), Context);
    return std::min(OfAnyDouble,
                    Binary->isAdditiveOp() ? std::max(Left, Right) + Precision : Left + Right + 1);
  }
  if (llvm::APFloat Constant(0.0); Inner->EvaluateAsFloat(Constant, Context))
    return Constant.isFiniteNonZero() ? std::abs(ilogb(Constant)) + 1 : 0;
  if (const auto *Unary = dyn_cast<UnaryOperator>(Inner); Unary && Unary->isArithmeticOp())
    return magnitudeBound(*Unary->getSubExpr(), Context);
  const auto *Cast = dyn_cast<CastExpr>(Inner);
  return Cast && llvm::is_contained({CK_FloatingCast, CK_IntegralToFloating, CK_NoOp},
                                    Cast->getCastKind())
             ? magnitudeBound(*Cast->getSubExpr(), Context)
             : OfAnyDouble;
}

class SubnormalFinder {
public:
  explicit SubnormalFinder(const FunctionDecl &Kernel) : Context(Kernel.getASTContext()) {
    Reached.insert(&Kernel);
  }

  bool run() {
    for (size_t Next = 0; Next < Reached.size() && !Found; ++Next) {
      forEachStatement(*Reached[Next], [&](const Stmt &Statement) { visit(Statement); });
      if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Reached[Next]))
        reachParts(*Destructor->getParent());
    }
    return Found;
  }

private:
  void visitAll(const Stmt *Root) {
    forEachStatement(Root, [&](const Stmt &Part) { visit(Part); });
  }

  /// What runs with the statement, and is not written in it.
  void visitImplied(const Stmt &Statement) {
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Statement)) {
      visitAll(Default->getExpr());
    } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(&Statement)) {
      visitAll(Member->getExpr());
    } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(&Statement)) {
      reach(Inherited->getConstructor());
    } else if (const auto *Deletion = dyn_cast<CXXDeleteExpr>(&Statement)) {
      reachDestructor(Deletion->getDestroyedType());
    } else if (const auto *Loop = dyn_cast<CXXForRangeStmt>(&Statement)) {
      for (const Stmt *Part : Loop->children())
        visitAll(Part == Loop->getBody() ? nullptr : Part);
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(&Statement)) {
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared))
          reachDestructor(Variable->getType());
    }
  }

  void visit(const Stmt &Statement) {
    visitImplied(Statement);
    if (const auto *Binary = dyn_cast<BinaryOperator>(&Statement))
      Found |= computesWithSubnormal(*Binary);
    else if (const auto *Cast = dyn_cast<CastExpr>(&Statement))
      visitCast(*Cast);
    else if (const FunctionDecl *Callee = calleeOf(Statement))
      visitCall(Statement, *Callee);
    else if (const auto *Call = dyn_cast<CallExpr>(&Statement))
      visitIndirectCall(*Call);
  }

  void visitIndirectCall(const CallExpr &Call) {
    Expr::EvalResult Pointer;
    const bool IsConstant = Call.getCallee()->getType()->isPointerType() &&
                            Call.getCallee()->EvaluateAsRValue(Pointer, Context) &&
                            Pointer.Val.isLValue();
    if (const auto *Callee = dyn_cast_or_null<FunctionDecl>(
            IsConstant ? Pointer.Val.getLValueBase().dyn_cast<const ValueDecl *>() : nullptr);
        Callee &&
        !(isa<CXXMethodDecl>(Callee) && cast<CXXMethodDecl>(Callee)->isLambdaStaticInvoker()))
      visitCall(Call, *Callee);
    else
      Found = true;
  }

  bool mayBeSubnormal(const Expr *Value) const {
    return magnitudeBound(*Value, Context) >= NormalOrders;
  }

  bool computesWithSubnormal(const BinaryOperator &Binary) const {
    if (Binary.isCompoundAssignmentOp())
      return magnitudeBound(*Binary.getLHS(), Context) +
                 magnitudeBound(*Binary.getRHS(), Context) >=
             NormalOrders;
    if (Binary.isComparisonOp())
      return mayBeSubnormal(Binary.getLHS()) || mayBeSubnormal(Binary.getRHS());
    return (Binary.isMultiplicativeOp() || Binary.isAdditiveOp()) && mayBeSubnormal(&Binary);
  }

  void visitCast(const CastExpr &Cast) {
    if (Cast.getCastKind() == CK_FloatingToBoolean)
      Found |= mayBeSubnormal(Cast.getSubExpr());
    else if (Cast.getCastKind() == CK_FloatingToIntegral ||
             (Cast.getCastKind() == CK_FloatingCast && !isDouble(Cast.getType())))
      Narrowed.insert(Cast.getSubExpr()->IgnoreParens());
  }

  void reachDestructor(QualType Type) {
    const CXXRecordDecl *Class = Context.getBaseElementType(Type)->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition() && !Class->hasTrivialDestructor())
      reach(Class->getDestructor());
  }

  void reachParts(const CXXRecordDecl &Class) {
    for (const CXXBaseSpecifier &Base : Class.bases())
      reachDestructor(Base.getType());
    for (const FieldDecl *Field : Class.fields())
      reachDestructor(Field->getType());
  }

  /// Nothing is known of an overrider, or of a function in another file.
  void reach(const FunctionDecl *Function) {
    if (!Function || Function->isTrivial())
      return;
    const auto *Method = dyn_cast<CXXMethodDecl>(Function);
    Found |= Method && Method->isVirtual();
    if (const FunctionDecl *Definition = nullptr; Function->getBody(Definition))
      Reached.insert(Definition);
    else
      Found |= !Function->isImplicit() && !isInSystemHeader(*Function);
  }

  void visitCall(const Stmt &Call, const FunctionDecl &Callee) {
    Found |= hasAnnotation(Callee, "unwarp.subnormals");
    if (floatUseOf(Callee) == FloatUse::Ordinary)
      return reach(&Callee);
    if (Callee.isVariadic() && Callee.getName() == "printf")
      return;
    for (const Stmt *Child : Call.children())
      if (const auto *Argument = dyn_cast<Expr>(Child))
        Found |= mayBeSubnormal(Argument);
    Found |= isDouble(Callee.getReturnType()) && !Narrowed.contains(&Call) &&
             mayBeSubnormal(cast<Expr>(&Call));
    // These find the direction of a rounding error, which may be subnormal.
    if (const auto *Rounded = dyn_cast<CallExpr>(&Call);
        Rounded && runtimeNamespaceOf(Callee) == "rounding" &&
        Callee.getReturnType()->isRealFloatingType())
      if (const Expr *Mode = Rounded->getArg(Rounded->getNumArgs() - 1);
          Mode->getType()->isIntegerType())
        if (bool IsDirected = true;
            !Mode->EvaluateAsBooleanCondition(IsDirected, Context) || IsDirected)
          Found = true;
  }

  static constexpr unsigned NormalOrders = 960;

  const ASTContext &Context;
  llvm::SetVector<const FunctionDecl *> Reached;
  /// Doubles that are at once converted to a type in which a subnormal one is zero anyway.
  llvm::DenseSet<const Stmt *> Narrowed;
  bool Found = false;
};

} // namespace

FloatUse floatUseOf(const FunctionDecl &Function) {
  const StringRef Namespace = runtimeNamespaceOf(Function);
  if (llvm::is_contained({"narrow", "ptx", "gpu", "texel"}, Namespace) ||
      hasAnnotation(Function, "unwarp.unflushed") || hasAnnotation(Function, "unwarp.subnormals"))
    return FloatUse::Unflushed;
  if (Namespace == "rounding")
    return FloatUse::FollowsProcessor;
  if (!Function.getIdentifier() || (Namespace != "math" && !isFromCLibrary(Function)))
    return FloatUse::Ordinary;
  return floatUseOfMath(Function.getName());
}

FloatUse floatUseOfMath(StringRef Name) {
  Name.consume_front("__builtin_");
  if (llvm::is_contained({"copysignf", "signbit", "signbitf", "isnan", "isinf", "isfinite"}, Name))
    return FloatUse::Unflushed;
  if (llvm::is_contained({"fabsf", "fminf", "fmaxf"}, Name))
    return FloatUse::Selects;
  // Only worth knowing for functions that cost little more than a flush.
  static constexpr llvm::StringLiteral Cheap[] = {
      "fmaf", "sqrtf", "rsqrtf", "floorf", "ceilf", "truncf", "rintf", "roundf", "fdividef",
      "expf", "exp2f", "exp10f", "logf",   "log2f", "log10f", "tanhf", "sinf",   "cosf"};
  return llvm::is_contained(Cheap, Name) ? FloatUse::FollowsProcessor : FloatUse::Computes;
}

bool isUnflushedBlock(const Stmt &Statement) {
  const auto *Block = dyn_cast<CompoundStmt>(&Statement);
  const FunctionDecl *First =
      Block && !Block->body_empty() ? calleeOf(*Block->body_front()) : nullptr;
  return First && First->getIdentifier() && First->getName() == "keepSubnormals" &&
         runtimeNamespaceOf(*First) == "ptx";
}

bool needsSubnormals(const FunctionDecl &Kernel) { return SubnormalFinder(Kernel).run(); }

} // namespace unwarp
