// Extended lambdas. nvcc replaces each in the host's code by a type that names the function around
// it and what it captures, so all of those must have names.
#include "Frontend/Sema/Kernels.h"
#include "Frontend/Strict/Rules.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unwarp::strict {
namespace {

constexpr unsigned MaxCapturedDimensions = 7;

const FunctionDecl *functionAround(const Decl &Declared) {
  return dyn_cast_or_null<FunctionDecl>(Declared.getParentFunctionOrMethod());
}

bool isInDeviceCode(const Decl &Declared, const Review &R) {
  const FunctionDecl *Around = functionAround(Declared);
  return Around &&
         llvm::is_contained({ExecutionSpace::Kernel, ExecutionSpace::Device}, R.spaceOf(*Around));
}

bool isExtended(const CXXRecordDecl &Closure, const Review &R) {
  return hasAnnotation(*Closure.getLambdaCallOperator(), "unwarp.device") &&
         functionAround(Closure) && !isInDeviceCode(Closure, R);
}

bool isHiddenMember(const Decl &Declared) {
  const auto *Outer = dyn_cast<CXXRecordDecl>(Declared.getDeclContext());
  return Outer && (llvm::is_contained({AS_private, AS_protected}, Declared.getAccess()) ||
                   isHiddenMember(*Outer));
}

/// Empty if it has a name.
std::string whyUnnameable(const TagDecl &Tag, const Review &R) {
  if (!R.isUsers(Tag.getLocation()))
    return {};
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Tag); Class && Class->isLambda())
    return isExtended(*Class, R) ? ""
                                 : "a lambda of the host's; write it in a function, mark it "
                                   "__device__, and pass --extended-lambda";
  if (functionAround(Tag))
    return quoted(Tag) + ", which is local to a function";
  if (!Tag.getIdentifier() && !Tag.getTypedefNameForAnonDecl())
    return "a type that has no name";
  return isHiddenMember(Tag) ? quoted(Tag) + ", which is private or protected" : "";
}

std::optional<Unnameable> findUnnameableIn(QualType Type, const Review &R) {
  while (!Type->getPointeeType().isNull() || Type->isArrayType())
    Type = Type->isArrayType() ? Type->getAsArrayTypeUnsafe()->getElementType()
                               : Type->getPointeeType();
  const TagDecl *Tag = Type->getAsTagDecl();
  if (!Tag || isInDeviceCode(*Tag, R))
    return std::nullopt;
  if (std::string Why = whyUnnameable(*Tag, R); !Why.empty())
    return Unnameable{std::move(Why), Tag->getLocation()};
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
  return Instance ? findUnnameable(Instance->getTemplateArgs().asArray(), R) : std::nullopt;
}

class ExtendedLambda {
public:
  ExtendedLambda(const LambdaExpr &Lambda, const Review &R)
      : Lambda(Lambda), Operator(*Lambda.getCallOperator()),
        OnBothSides(hasAnnotation(Operator, "unwarp.host")), R(R) {}

  void check() const {
    refuse(OnBothSides && Lambda.isGenericLambda(), "for both sides cannot be generic");
    refuse(saysConstexpr(), "cannot be constexpr");
    refuse(Lambda.getCaptureDefault() == LCD_ByRef, "cannot capture by reference");
    for (const LambdaCapture &Capture : Lambda.captures())
      if (Capture.capturesVariable())
        checkCapture(Capture);
    if (OnBothSides)
      for (const ParmVarDecl *Parameter : Operator.parameters())
        refuseType(Parameter->getType(), "cannot take ");

    const FunctionDecl *Around = functionAround(*Lambda.getLambdaClass());
    for (; Around && isLambdaCallOperator(Around); Around = functionAround(*Around)) {
      const CXXRecordDecl &Outer = *cast<CXXMethodDecl>(Around)->getParent();
      refuse(isExtended(Outer, R), "cannot be inside another");
      refuse(Outer.isGenericLambda(), "cannot be inside a generic lambda");
    }
    refuse(!Around, "must be inside a function");
    if (Around)
      checkEnclosing(*Around);
  }

private:
  void refuse(bool Applies, const Twine &What) const {
    if (Applies)
      R.error(Lambda.getBeginLoc(), "an extended lambda " + What);
  }

  void refuseType(const TemplateArgument &Type, const Twine &What) const {
    if (const std::optional<Unnameable> Found = findUnnameable(Type, R))
      refuse(true, What + Found->Why);
  }

  bool saysConstexpr() const {
    const std::optional<unsigned> First = R.File.tokenAt(Lambda.getIntroducerRange().getEnd());
    return First && llvm::any_of(R.File.tokens().drop_front(*First).take_until(
                                     [](const Token &Word) { return Word.is("{"); }),
                                 [](const Token &Word) { return Word.is("constexpr"); });
  }

  void checkCapture(const LambdaCapture &Capture) const {
    const ValueDecl &Variable = *Capture.getCapturedVar();
    const QualType Type = Variable.getType().getNonReferenceType();
    refuse(Capture.getCaptureKind() == LCK_ByRef, "cannot capture by reference");
    refuse(Variable.isParameterPack() || isFromPack(Variable), "cannot capture a parameter pack");
    refuseType(Type, "cannot capture ");
    if (Lambda.isInitCapture(&Capture)) {
      const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      refuse(OnBothSides, "for both sides cannot have an init-capture");
      refuse(Class && identifierOf(*Class) == "initializer_list",
             "cannot have an init-capture that is a std::initializer_list");
    }
    unsigned Dimensions = 0;
    for (const clang::Type *Part = Type.getTypePtr(); Part->isArrayType(); ++Dimensions)
      Part = Part->getArrayElementTypeNoTypeQual();
    refuse(Dimensions > MaxCapturedDimensions, "cannot capture an array of over seven dimensions");
    if (Capture.isImplicit() && isFirstUsedUnderConstexprIf(Variable))
      R.error(Capture.getLocation(), "an extended lambda cannot first capture " + quoted(Variable) +
                                         " inside 'if constexpr'");
  }

  static bool isFromPack(const ValueDecl &Variable) {
    const auto *Function = dyn_cast<FunctionDecl>(Variable.getDeclContext());
    const FunctionDecl *Pattern = Function ? Function->getTemplateInstantiationPattern() : nullptr;
    return Pattern && llvm::any_of(Pattern->parameters(), [&](const ParmVarDecl *Parameter) {
             return Parameter->isParameterPack() &&
                    Parameter->getLocation() == Variable.getLocation();
           });
  }

  bool isFirstUsedUnderConstexprIf(const ValueDecl &Variable) const {
    llvm::DenseSet<const Stmt *> Guarded;
    const Stmt *First = nullptr;
    forEachStatement(Lambda.getBody(), [&](const Stmt &Statement) {
      if (const auto *If = dyn_cast<IfStmt>(&Statement); If && If->isConstexpr())
        for (const Stmt *Branch : {If->getThen(), If->getElse()})
          forEachStatement(Branch, [&](const Stmt &Inner) { Guarded.insert(&Inner); });
      const auto *Name = dyn_cast<DeclRefExpr>(&Statement);
      // An inner lambda may be what captures it.
      if (!First && (isa<LambdaExpr>(Statement) || (Name && Name->getDecl() == &Variable)))
        First = &Statement;
    });
    return Guarded.contains(First) && isa<DeclRefExpr>(First);
  }

  void checkEnclosing(const FunctionDecl &Function) const {
    refuse(isa<CXXConstructorDecl, CXXDestructorDecl>(Function),
           "cannot be in a constructor or a destructor");
    refuse(isHiddenMember(Function), "cannot be in a private or protected function or class");
    refuse(functionAround(Function), "cannot be in a class that is local to a function");
    refuse(Function.getDeclaredReturnType()->getContainedAutoType(),
           "cannot be in a function whose return type is deduced");
    refuse(Function.getFriendObjectKind() && Function.isFirstDecl(),
           "cannot be in a friend that is declared only in its class");
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Function.getParent()))
      for (const TemplateArgument &Argument : Class->getTemplateArgs().asArray())
        refuseType(Argument, "cannot be in a template whose argument is ");
    const TemplateArgumentList *Arguments = Function.getTemplateSpecializationArgs();
    const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
    if (!Arguments || !Pattern || !Pattern->getDescribedFunctionTemplate())
      return;
    for (const TemplateArgument &Argument : Arguments->asArray())
      refuseType(Argument, "cannot be in a template whose argument is ");
    const TemplateParameterList &Parameters = *Pattern->getDescribedTemplateParams();
    refuse(!llvm::all_of(Parameters, std::mem_fn(&NamedDecl::getIdentifier)),
           "cannot be in a template that has a parameter without a name");
    refuse(llvm::any_of(llvm::drop_end(Parameters), std::mem_fn(&NamedDecl::isParameterPack)),
           "cannot be in a template whose parameter pack is not last");
  }

  const LambdaExpr &Lambda;
  const CXXMethodDecl &Operator;
  bool OnBothSides;
  const Review &R;
};

class LambdaRules : public UserCodeVisitor {
public:
  using UserCodeVisitor::UserCodeVisitor;

  bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
    const CXXMethodDecl &Operator = *Lambda->getCallOperator();
    if (!R.Options.ExtendedLambdas &&
        (hasAnnotation(Operator, "unwarp.device") || hasAnnotation(Operator, "unwarp.host")))
      R.error(Lambda->getBeginLoc(), "__device__ or __host__ on a lambda needs --extended-lambda");
    else if (isExtended(*Lambda->getLambdaClass(), R))
      ExtendedLambda(*Lambda, R).check();
    return true;
  }
};

} // namespace

std::optional<Unnameable> findUnnameable(ArrayRef<TemplateArgument> Arguments, const Review &R) {
  for (const TemplateArgument &Argument : Arguments) {
    std::optional<Unnameable> Found;
    if (Argument.getKind() == TemplateArgument::Pack)
      Found = findUnnameable(Argument.pack_elements(), R);
    else if (Argument.getKind() == TemplateArgument::Type)
      Found = findUnnameableIn(Argument.getAsType(), R);
    if (Found)
      return Found;
  }
  return std::nullopt;
}

void checkLambdas(const Review &R) { LambdaRules(R).run(); }

} // namespace unwarp::strict
