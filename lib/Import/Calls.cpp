// Calls, and the inlining of their callees.
#include "Import/Builder.h"

#include "Frontend/Sema/Kernels.h"

#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

namespace unwarp {

using llvm::dyn_cast;

static std::optional<Callee::Class> markOf(const clang::FunctionDecl &Function) {
  if (hasAnnotation(Function, "unwarp.vector"))
    return Callee::Vector;
  if (hasAnnotation(Function, "unwarp.pure"))
    return Callee::Pure;
  if (hasAnnotation(Function, "unwarp.opaque"))
    return Callee::Opaque;
  return std::nullopt;
}

/// A stand-in, which must be gone once constants have been spread.
const Expr *Builder::functionAddress(const clang::FunctionDecl &Function) {
  const Expr *&Address = Globals[Function.getCanonicalDecl()];
  if (!Address) {
    Variable *Code = K.addVariable(Function.getNameAsString(), K.voidType(), Space::Global);
    Code->Origin = Here;
    Address = K.addressOf(Code);
    Functions[Address] = &Function;
  }
  return Address;
}

const clang::FunctionDecl *Builder::likelyFunction(const Expr *Pointer) const {
  return Pointer->Ty->isPointer() ? Functions.lookup(Pointer) : nullptr;
}

/// The function that was last stored there, after a check that folds away if it still is.
const clang::FunctionDecl *Builder::indirectCallee(const clang::Expr *Target) {
  const Expr *Pointer = Target->getType()->isFunctionPointerType() ? value(Target) : nullptr;
  const clang::FunctionDecl *Function = Pointer ? likelyFunction(Pointer) : nullptr;
  if (!Function) {
    decline(RemarkKind::IndirectCall, "this call goes through a pointer");
    return nullptr;
  }
  emit(makeIf(Here, K.binary(Op::Ne, Pointer, functionAddress(*Function)),
              capture([&] { emit(StmtKind::Unsupported); })));
  return Function;
}

const Expr *Builder::call(const clang::CallExpr &E, const Expr *ResultAddress) {
  const llvm::SaveAndRestore Back(Here);
  moveTo(E.getExprLoc());
  if (const auto *Ending =
          dyn_cast<clang::CXXPseudoDestructorExpr>(E.getCallee()->IgnoreParens())) {
    discard(Ending->getBase());
    return nullptr;
  }
  const clang::FunctionDecl *Function = E.getDirectCallee();
  Function = Function ? Function : indirectCallee(E.getCallee());
  if (!Function)
    return nullptr;
  if (const auto *Method = dyn_cast<clang::CXXMethodDecl>(Function))
    return callMethod(E, *Method, ResultAddress);

  const Arguments Args(E.getArgs(), E.getNumArgs());
  if (hasAnnotation(*Function, "unwarp.fallback"))
    return nullptr;
  if (isPrimitive(*Function))
    return primitive(*Function, Args);
  if (const std::optional<const Expr *> Result = builtinCall(E, *Function))
    return *Result;
  if (const clang::FunctionDecl *Ours = findMathFunction(*Function, Args))
    Function = Ours;
  if (const std::optional<Callee::Class> Mark = markOf(*Function))
    return callByName(*Function, *Mark, Args);
  if (Function->isExternC() && Function->getIdentifier() && Function->getName() == "clock")
    return emitCall(K.addCallee({"::unwarp::deviceClock"}), K.int64(), {});
  if (isDeviceLibraryFunction(*Function))
    return callByName(*Function, libraryClass(*Function), Args);
  return inlineCall(*Function, nullptr, passArguments(*Function, Args), ResultAddress);
}

/// A lambda converts to a pointer to a static member, whose body Clang leaves empty in the AST.
static const clang::FunctionDecl &invokedBy(const clang::CXXMethodDecl &Method) {
  if (!Method.isLambdaStaticInvoker())
    return Method;
  clang::CXXMethodDecl *Operator = Method.getParent()->getLambdaCallOperator();
  clang::FunctionTemplateDecl *Generic = Operator->getDescribedFunctionTemplate();
  void *Position = nullptr;
  return Generic ? *Generic->findSpecialization(Method.getTemplateSpecializationArgs()->asArray(),
                                                Position)
                 : *Operator;
}

const Expr *Builder::callMethod(const clang::CallExpr &E, const clang::CXXMethodDecl &Method,
                                const Expr *ResultAddress) {
  Arguments Args(E.getArgs(), E.getNumArgs());
  const auto *Access = dyn_cast<clang::MemberExpr>(E.getCallee()->IgnoreParenImpCasts());
  const clang::Expr *Object = Access ? Access->getBase() : nullptr;
  const auto *Operator = dyn_cast<clang::CXXOperatorCallExpr>(&E);
  if (Operator && !Method.isExplicitObjectMemberFunction())
    Object = Args.consume_front();
  if (!Method.isImplicitObjectMemberFunction()) {
    // The callee of an indirect call has been evaluated already.
    if (Object && E.getDirectCallee())
      discard(Object);
    return inlineCall(invokedBy(Method), nullptr, passArguments(Method, Args), ResultAddress);
  }
  if (!Object || (Method.isVirtual() && !(Access && Access->hasQualifier()))) {
    decline(RemarkKind::IndirectCall, "this call to '" + Method.getNameAsString() + "' is virtual");
    return nullptr;
  }

  const auto Locate = [&] {
    return stable(Object->getType()->isPointerType() ? value(Object) : place(Object).Address);
  };
  // An assignment evaluates its right side first.
  const Expr *This = Operator && Operator->isAssignmentOp() ? nullptr : Locate();
  const Values Parameters = passArguments(Method, Args);
  This = This ? This : Locate();
  if (!Method.isTrivial())
    return inlineCall(Method, This, Parameters, ResultAddress);
  if (!Parameters.empty())
    copy(This, Parameters.front(), Context.getCanonicalTagType(Method.getParent()));
  return This;
}

/// The address of each parameter. As in the Itanium ABI, the caller destroys them.
Builder::Values Builder::passArguments(const clang::FunctionDecl &Function, Arguments Args) {
  Values Addresses;
  for (const auto [Parameter, Arg] : llvm::zip(Function.parameters(), Args)) {
    const bool IsOutermost = !Current->DefaultUse && llvm::isa<clang::CXXDefaultArgExpr>(Arg);
    const llvm::SaveAndRestore Where(Current->DefaultUse, IsOutermost ? Arg : Current->DefaultUse);
    Addresses.push_back(Parameter->getType()->isReferenceType()
                            ? stable(place(Arg).Address)
                            : temporary(Parameter->getName(), Arg));
  }
  for (const clang::Expr *Unnamed : Args.drop_front(Addresses.size()))
    discard(Unnamed);
  return Addresses;
}

bool Builder::isBeingInlined(const clang::FunctionDecl &Definition) const {
  for (const Frame *Open = Current; Open; Open = Open->Caller)
    if (Open->Function == &Definition)
      return true;
  return false;
}

const Expr *Builder::inlineCall(const clang::FunctionDecl &Function, const Expr *This,
                                llvm::ArrayRef<const Expr *> Parameters,
                                const Expr *ResultAddress) {
  const std::string Name = Function.getNameAsString();
  const clang::FunctionDecl *Definition = nullptr;
  if (hasAnnotation(Function, "unwarp.global"))
    decline(RemarkKind::WideSync, "this launches a kernel from device code");
  else if (!Function.hasBody(Definition))
    decline(RemarkKind::UndefinedCallee, "the body of '" + Name + "' is not in this file");
  else if (Current->Depth == MaxCallDepth)
    decline(RemarkKind::TooLarge,
            "calls are nested more than " + llvm::Twine(MaxCallDepth) + " deep");
  if (Failure)
    return nullptr;
  if (isBeingInlined(*Definition)) {
    // Constants may yet show that the call is never made.
    const Type *Result = typeOf(Definition->getReturnType());
    const Variable *Target = Result->isScalar() ? K.addTemporary("result", Result) : nullptr;
    emit(StmtKind::Unsupported, {}, Target);
    Out->back().Function = K.addCallee({Name});
    return Target ? K.read(Target) : nullptr;
  }

  Frame Inlined{.Function = Definition,
                .Caller = Current,
                .Depth = Current->Depth + 1,
                .CallOrigin = Here,
                .This = This,
                .ResultAddress = ResultAddress};
  for (const auto [Parameter, Address] : llvm::zip(Definition->parameters(), Parameters))
    Inlined.Addresses[Parameter] = Address;
  if (const Type *Result = typeOf(Definition->getReturnType()); Result->isScalar())
    Inlined.Result =
        spill(K.constant(Result, 0), Function.getIdentifier() ? Name + "_result" : "result")->Var;

  const FloatUse Use = floatUseOf(Function);
  for (const auto [Parameter, Address] : llvm::zip(Definition->parameters(), Parameters))
    if (Rules.Flushes && Use != FloatUse::Ordinary && Parameter->getType()->isRealFloatingType())
      store({Address}, floatArgument(K.load(Address), Use));
  {
    const llvm::SaveAndRestore Enter(Current, &Inlined);
    const llvm::SaveAndRestore Back(Here);
    const llvm::SaveAndRestore Inside(Unflushed, Unflushed || Use != FloatUse::Ordinary);
    inlineBody(*Definition);
  }
  return Inlined.Result ? floatReturned(K.read(Inlined.Result), Use) : nullptr;
}

void Builder::inlineBody(const clang::FunctionDecl &Definition) {
  if (const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(&Definition))
    initializeMembers(*Constructor);
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(&Definition);
  if (Method && clang::isLambdaCallOperator(Method) && Current->This)
    bindCaptures(*Method->getParent());
  exitable(Current->Return, "returned", [&] { statement(Definition.getBody()); });
  if (llvm::isa<clang::CXXDestructorDecl>(Definition))
    destroyMembers(*Method->getParent());
}

void Builder::bindCaptures(const clang::CXXRecordDecl &Closure) {
  const Expr *Object = std::exchange(Current->This, nullptr);
  for (const auto [Capture, Field] : llvm::zip(Closure.captures(), Closure.fields())) {
    const llvm::StringRef Name =
        Capture.capturesVariable() ? Capture.getCapturedVar()->getName() : "self";
    const Expr *Address =
        K.field(Object, Context.getFieldOffset(Field) / 8, typeOf(Field->getType()), Name);
    const bool HoldsAddress =
        Field->getType()->isReferenceType() || Capture.getCaptureKind() == clang::LCK_This;
    if (HoldsAddress)
      Address = spill(K.load(Address), Name);
    if (Capture.capturesVariable())
      Current->Addresses[Capture.getCapturedVar()] = Address;
    else
      Current->This = Address;
  }
}

} // namespace unwarp
