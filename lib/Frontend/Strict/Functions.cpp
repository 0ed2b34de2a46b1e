// How kernels and device functions may be declared.
#include "Frontend/Sema/Kernels.h"
#include "Frontend/Strict/Rules.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace unwarp::strict {
namespace {

constexpr uint64_t MaxParameterBytes = 32764;

class FunctionRules : public UserCodeVisitor {
public:
  using UserCodeVisitor::UserCodeVisitor;

  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    const bool IsKernel = R.spaceOf(*Function) == ExecutionSpace::Kernel;
    if (IsKernel) {
      checkKernel(*Function);
      checkParameters(*Function);
    } else if (hasAnnotation(*Function, "unwarp.bounds")) {
      R.error(Function->getLocation(), "only a __global__ function can have __launch_bounds__");
    }
    for (const ParmVarDecl *Parameter : Function->parameters())
      if (const QualType Type = Parameter->getType();
          hasAnnotation(*Parameter, "unwarp.grid_constant") && !Type->isDependentType() &&
          !(IsKernel && Type.isConstQualified()))
        R.error(Parameter->getLocation(), "__grid_constant__ is for a kernel's const parameter "
                                          "that is not a reference");
    return true;
  }

  bool VisitCXXMethodDecl(const CXXMethodDecl *Method) override {
    const auto IsSpelled = [&](const CXXMethodDecl &Each) {
      return !Each.isDefaulted() && R.spaceOf(Each) != ExecutionSpace::Caller;
    };
    for (const CXXMethodDecl *Base : Method->overridden_methods())
      if (IsSpelled(*Method) && IsSpelled(*Base) && R.spaceOf(*Base) != R.spaceOf(*Method))
        R.error(Method->getLocation(), quoted(*Method) + " must have the execution space of " +
                                           quoted(*Base) + ", which it overrides");
    return true;
  }

private:
  void checkKernel(const FunctionDecl &Kernel) {
    const auto Refuse = [&](bool Applies, StringRef What) {
      if (Applies)
        R.error(Kernel.getLocation(), "a __global__ function cannot " + What);
    };
    Refuse(isa<CXXMethodDecl>(Kernel), "be a member function");
    Refuse(Kernel.getFriendObjectKind() && Kernel.isThisDeclarationADefinition(),
           "be defined in a friend declaration");
    Refuse(Kernel.getDeclaredReturnType()->getContainedAutoType(), "have a deduced return type");
    Refuse(Kernel.getExceptionSpecType() == EST_BasicNoexcept, "be noexcept");
    Refuse(hasAnnotation(Kernel, "unwarp.device") || hasAnnotation(Kernel, "unwarp.host"),
           "also be __device__ or __host__");
    if (const FunctionTemplateDecl *Template = Kernel.getDescribedFunctionTemplate())
      Refuse(llvm::any_of(llvm::drop_end(Template->getTemplateParameters()->asArray()),
                          std::mem_fn(&NamedDecl::isParameterPack)),
             "have a parameter pack that is not its last template parameter");
    if (hasAnnotation(Kernel, "unwarp.cluster"))
      R.requireArch(Kernel.getLocation(), "__cluster_dims__", 900);
  }

  void checkParameters(const FunctionDecl &Kernel) {
    if (Kernel.isDependentContext())
      return;
    const ASTContext &Context = R.File.context();
    uint64_t Bytes = 0;
    for (const ParmVarDecl *Parameter : Kernel.parameters()) {
      const QualType Type = Parameter->getType();
      const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      if (Type->isRValueReferenceType() ||
          Context.hasSameType(Parameter->getOriginalType(), Context.getBuiltinVaListType()) ||
          (Class && Class->isInStdNamespace() && Class->getName() == "initializer_list"))
        R.error(Parameter->getLocation(), "a kernel's parameter cannot be an rvalue reference, a "
                                          "va_list or a std::initializer_list");
      if (Type->isIncompleteType())
        return;
      const TypeInfoChars Shape =
          Context.getTypeInfoInChars(Type->isReferenceType() ? Context.VoidPtrTy : Type);
      Bytes = llvm::alignTo(Bytes, Shape.Align.getAsAlign()) + Shape.Width.getQuantity();
    }
    if (Bytes > MaxParameterBytes)
      R.error(Kernel.getLocation(), "the parameters of " + quoted(Kernel) + " take " +
                                        Twine(Bytes) + " bytes, and a kernel's may take " +
                                        Twine(MaxParameterBytes));
  }
};

/// A library's algorithm is a kernel to nvcc, and there the fault is shown at the user's type.
void checkInstantiation(const FunctionDecl &Entry, const Review &R) {
  const TemplateArgumentList *Arguments = Entry.getTemplateSpecializationArgs();
  const SourceLocation At = Entry.getPointOfInstantiation();
  if (!Arguments || At.isInvalid())
    return;
  if (const std::optional<Unnameable> Found = findUnnameable(Arguments->asArray(), R))
    R.error(R.isUsers(At) ? At : Found->Declared,
            "a kernel's template argument cannot be " + Found->Why);
}

} // namespace

void checkFunctionDeclarations(const Review &R) {
  FunctionRules(R).run();
  if (R.Request.HasHost)
    for (const FunctionDecl *Entry : entriesOf(R.Declared))
      checkInstantiation(*Entry, R);
}

} // namespace unwarp::strict
