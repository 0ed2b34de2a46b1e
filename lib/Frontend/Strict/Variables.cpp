// Where a variable with a memory space may be declared, how it may start, and which of the host's
// variables device code may read.
#include "Frontend/Sema/Kernels.h"
#include "Frontend/Strict/Rules.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unwarp::strict {
namespace {

bool hasEmptyBody(const FunctionDecl &Function) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Function.getBody());
  return Function.isTrivial() || Function.isDefaulted() || (Body && Body->body_empty());
}

/// A GPU runs no constructor for a variable, so one must be constant or do nothing.
bool needsRunning(const CXXConstructorDecl &Constructor, const Review &R) {
  if (Constructor.isConstexpr() || !R.isUsers(Constructor.getLocation()))
    return false;
  const auto *Defined = cast_or_null<CXXConstructorDecl>(Constructor.getDefinition());
  if (!Defined || !hasEmptyBody(*Defined))
    return !Constructor.isTrivial();
  return llvm::any_of(Defined->inits(), [&](const CXXCtorInitializer *Member) {
    const auto *Inner = dyn_cast<CXXConstructExpr>(Member->getInit());
    return !Inner || needsRunning(*Inner->getConstructor(), R);
  });
}

bool isDynamic(const Stmt &Part, const Review &R) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Part))
    return needsRunning(*Construction->getConstructor(), R);
  if (const auto *Call = dyn_cast<CallExpr>(&Part)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const StringRef Name = Callee ? identifierOf(*Callee) : "";
    // nvcc's make_float2 and its kin are not constexpr.
    return (Name.starts_with("make_") && R.File.isInRuntime(Callee->getLocation())) ||
           (Name != "abs" && !(Callee && Callee->isConstexpr()) &&
            !Call->isEvaluatable(R.File.context()));
  }
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&Part))
    return Cast->getCastKind() == CK_LValueToRValue &&
           !Cast->getSubExpr()->getType().isConstQualified() &&
           !Cast->isEvaluatable(R.File.context());
  return isa<CXXNewExpr>(Part);
}

class VariableRules : public UserCodeVisitor {
public:
  VariableRules(const Review &R, bool IsHostsView) : UserCodeVisitor(R), IsHostsView(IsHostsView) {}

  bool VisitVarDecl(const VarDecl *Variable) override {
    if (isa<ParmVarDecl>(Variable) || Variable->getDeclContext()->isDependentContext())
      return true;
    const auto *Function = dyn_cast_or_null<FunctionDecl>(Variable->getParentFunctionOrMethod());
    const ExecutionSpace Around = Function ? R.spaceOf(*Function) : ExecutionSpace::Caller;
    const auto Says = [&](StringRef Word) {
      return hasAnnotation(*Variable, ("unwarp." + Word).str());
    };
    const auto Refuse = [&](bool Applies, StringRef What) {
      if (Applies)
        R.error(Variable->getLocation(), What);
    };
    const bool IsShared = Says("shared"), IsManaged = Says("managed");
    if (IsShared || IsManaged || Says("constant") || Says("device")) {
      const QualType Type = Variable->getType();
      const bool OnHost =
          Around == ExecutionSpace::Host || (Around == ExecutionSpace::HostDevice && IsHostsView &&
                                             !Function->isTemplateInstantiation());
      Refuse(OnHost && !Variable->hasExternalStorage(),
             "a host function cannot declare a variable in the device's memory");
      Refuse(Variable->hasLocalStorage(), "a local variable with a memory space must be static");
      Refuse(Variable->isStaticDataMember(), "a member cannot have a memory space");
      Refuse(Variable->getTLSKind(), "a variable with a memory space cannot be thread_local");
      Refuse(IsShared + IsManaged + Says("constant") > 1, "a variable has only one memory space");
      Refuse(IsManaged && (Type.isConstQualified() || Type->isReferenceType()),
             "a __managed__ variable cannot be const or a reference");
      const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(Variable->getInit());
      Refuse(IsShared && Variable->hasInit() && !Construction,
             "a __shared__ variable cannot have an initializer");
      if (const auto *Instance = dyn_cast<VarTemplateSpecializationDecl>(Variable))
        if (const auto Found = findUnnameable(Instance->getTemplateArgs().asArray(), R))
          R.error(Instance->getPointOfInstantiation(),
                  "a device variable's template argument cannot be " + Found->Why);
      if (!IsShared)
        checkInitializer(*Variable);
    } else if (Variable->isStaticLocal() && R.File.environment().Arch &&
               Around != ExecutionSpace::Host && Around != ExecutionSpace::Caller) {
      checkInitializer(*Variable);
    }
    return true;
  }

  bool VisitBinaryOperator(const BinaryOperator *Operator) override {
    if (Operator->isAssignmentOp())
      checkStore(*Operator->getLHS());
    return true;
  }

  bool VisitUnaryOperator(const UnaryOperator *Operator) override {
    if (Operator->isIncrementDecrementOp())
      checkStore(*Operator->getSubExpr());
    return true;
  }

private:
  void checkStore(const Expr &Target) {
    const auto *Name = dyn_cast<DeclRefExpr>(Target.IgnoreParens());
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (Variable && memorySpaceOf(*Variable) == MemorySpace::Constant)
      R.error(Name->getLocation(), "the __constant__ variable " + quoted(*Variable) +
                                       " cannot be assigned; use cudaMemcpyToSymbol");
  }

  void checkInitializer(const VarDecl &Variable) {
    const Expr *Initializer = Variable.getInit();
    if (!Initializer || Initializer->isValueDependent() || Variable.isTemplated())
      return;
    const auto Refuse = [&](const Twine &What) {
      R.error(Variable.getLocation(), "the device's variable " + quoted(Variable) + What);
    };
    const CXXRecordDecl *Class =
        Variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (const CXXDestructorDecl *Destructor = Class ? Class->getDestructor() : nullptr;
        Destructor && R.isUsers(Destructor->getLocation()) && Destructor->hasBody() &&
        !hasEmptyBody(*Destructor))
      Refuse(" cannot have a destructor that does anything");
    forEachStatement(Initializer, [&](const Stmt &Part) {
      const auto *Name = dyn_cast<DeclRefExpr>(&Part);
      if (isDynamic(Part, R))
        Refuse(" cannot be initialized at run time");
      else if (Name && R.File.environment().Arch && hasNoDeviceAddress(*Name->getDecl()))
        Refuse(" cannot start with the address of " + quoted(*Name->getDecl()));
    });
  }

  bool hasNoDeviceAddress(const ValueDecl &Named) const {
    if (!R.isUsers(Named.getLocation()))
      return false;
    if (const auto *Function = dyn_cast<FunctionDecl>(&Named))
      return R.spaceOf(*Function) == ExecutionSpace::Host;
    const auto *Variable = dyn_cast<VarDecl>(&Named);
    return Variable && Variable->isFileVarDecl() &&
           !Variable->getType().isConstant(R.File.context()) &&
           llvm::is_contained({MemorySpace::None, MemorySpace::Managed}, memorySpaceOf(*Variable));
  }

  bool IsHostsView;
};

/// Finds the host's variables that one function uses.
class HostVariableUses {
public:
  explicit HostVariableUses(const Review &R) : R(R) {}

  /// Parents come first, and say which of the names below them are only read.
  void visit(const Stmt &Statement) {
    const FunctionDecl *Callee = calleeOf(Statement);
    const auto *Cast = dyn_cast<CastExpr>(&Statement);
    if ((Cast && llvm::is_contained({CK_LValueToRValue, CK_ToVoid}, Cast->getCastKind())) ||
        (Callee && (Callee->isTrivial() || R.File.isInRuntime(Callee->getLocation())))) {
      for (const Stmt *Operand : Statement.children())
        markRead(Operand);
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(&Statement)) {
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Declared);
            Local && Local->isUsableInConstantExpressions(R.File.context()))
          forEachStatement(Local->getInit(), [&](const Stmt &Part) { Read.insert(&Part); });
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(&Statement)) {
      check(*Name, *Name->getDecl());
    } else if (const auto *Member = dyn_cast<MemberExpr>(&Statement)) {
      check(*Member, *Member->getMemberDecl());
    }
  }

private:
  void markRead(const Stmt *Operand) {
    const Expr *Object = cast<Expr>(Operand)->IgnoreParenNoopCasts(R.File.context());
    Read.insert(Object);
    if (const auto *Member = dyn_cast<MemberExpr>(Object)) {
      markRead(Member->getBase()->IgnoreParenBaseCasts());
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Object)) {
      markRead(Choice->getTrueExpr());
      markRead(Choice->getFalseExpr());
    }
  }

  void check(const Expr &Use, const ValueDecl &Named) const {
    const auto *Variable = dyn_cast<VarDecl>(&Named);
    if (!Variable || !Variable->hasGlobalStorage() || memorySpaceOf(*Variable) != MemorySpace::None)
      return;
    const auto *Owner = dyn_cast_or_null<FunctionDecl>(Variable->getParentFunctionOrMethod());
    if (Variable->isStaticLocal() && (!Owner || R.spaceOf(*Owner) != ExecutionSpace::Host))
      return;
    const bool IsConstant = Variable->getType().isConstant(R.File.context());
    if (!R.isUsers(Variable->getLocation()) &&
        (IsConstant || !Variable->isExternC() || R.File.isInRuntime(Variable->getLocation())))
      return;
    const Expr *Value = Variable->getAnyInitializer();
    if (!IsConstant || !Value ||
        (!Value->isValueDependent() && !Value->isEvaluatable(R.File.context()) &&
         !Variable->isConstexpr()))
      R.error(Use.getExprLoc(),
              "the host variable " + quoted(*Variable) + " cannot be used in device code");
    else if (!Read.contains(&Use) && !isFolded(Use))
      R.error(Use.getExprLoc(), "device code can read the value of the host's constant " +
                                    quoted(*Variable) +
                                    ", but not index it or refer to it; mark it __device__");
  }

  static bool isFolded(const Expr &Use) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Use);
    return Use.getType()->isScalarType() &&
           (Name ? Name->isNonOdrUse() : cast<MemberExpr>(Use).isNonOdrUse());
  }

  const Review &R;
  llvm::DenseSet<const Stmt *> Read;
};

} // namespace

void checkVariableDeclarations(const Review &R, bool IsHostsView) {
  VariableRules(R, IsHostsView).run();
}

void checkHostVariableUses(const Review &R, const Functions &Compiled) {
  if (R.File.environment().RunTime)
    return;
  for (const FunctionDecl *Function : Compiled)
    if (R.isUsers(Function->getLocation()) && R.spaceOf(*Function) != ExecutionSpace::Caller) {
      HostVariableUses Uses(R);
      forEachEvaluated(*Function, Branches::All, [&](const Stmt &Each) { Uses.visit(Each); });
    }
}

} // namespace unwarp::strict
