// Calls across the sides, beyond those that `checkExecutionSpaces` always refuses.
#include "Frontend/Strict/Rules.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unwarp::strict {
namespace {

/// The runtime's headers give their functions no execution space, so these go by name.
bool isToolkitFunction(const FunctionDecl &Function, const Review &R) {
  return Function.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         R.File.isInRuntime(Function.getLocation());
}

bool isIntrinsic(const FunctionDecl &Function, const Review &R) {
  static const NameSet OnDevice =
      "atomic* clock64 tex[123C]* surf[123C]* h{,2}{ceil,cos,exp*,floor,log*,rcp,rint,rsqrt,sin,"
      "sqrt,tanh*,trunc} __hfma* __hcmadd __ld* __shfl* fdivide{,f} {,r}norm{,3d,4d}{,f} "
      "rhypot{,f} "
      "cyl_bessel_i[01]{,f} cudaGridDependencySynchronize cudaTriggerProgrammaticLaunchCompletion "
      "cudaGraphSetConditional";
  static const NameSet OnBoth = "__assert* __h[!a]* __habs* __hadd* __nv_{bswap,cvt}* __vi[abm]* "
                                "__mbarrier_maximum_count *half* *bfloat16* __{low,high}*";
  const StringRef Name = identifierOf(Function);
  return isToolkitFunction(Function, R) && !Function.isImplicit() &&
         (OnDevice.contains(Name) || (Name.starts_with("__") && !OnBoth.contains(Name)));
}

bool isForDeviceOnly(const FunctionDecl &Function, const Review &R) {
  if (Function.isDefaulted() ||
      (Function.isConstexpr() && R.Options.RelaxedConstexpr && !isLambdaCallOperator(&Function)))
    return false;
  return R.spaceOf(Function) == ExecutionSpace::Device || isIntrinsic(Function, R);
}

/// The host function that a call to `Function` amounts to: an implicit member is the host's if one
/// that it calls is.
const FunctionDecl *hostFunctionBehind(const FunctionDecl &Function, const Review &R) {
  if (R.spaceOf(Function) == ExecutionSpace::Host)
    return &Function;
  if (!Function.isDefaulted() || Function.isTrivial() ||
      R.spaceOf(Function) != ExecutionSpace::Caller)
    return nullptr;
  const FunctionDecl *Found = nullptr;
  const auto Follow = [&](const FunctionDecl *Callee) {
    if (Callee && !Found)
      Found = hostFunctionBehind(*Callee, R);
  };
  forEachStatement(Function, [&](const Stmt &Statement) { Follow(calleeOf(Statement)); });
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function))
    for (const FieldDecl *Field : Destructor->getParent()->fields())
      if (const CXXRecordDecl *Class = Field->getType()->getAsCXXRecordDecl())
        Follow(Class->hasNonTrivialDestructor() ? Class->getDestructor() : nullptr);
  return Found;
}

void checkLibraryCall(const FunctionDecl &Callee, SourceLocation At, const Review &R) {
  static const NameSet HostBuiltins =
      "__sync_* __builtin_{prefetch,trap,bswap*,*_overflow} {,__builtin_}{sqrt,cbrt,pow,exp,log,"
      "sin,cos,tan,fabs,floor,ceil,round,fmod,fmax,fmin}l";
  static const NameSet HostCalls = "cuda[A-Z]* cu{blas,fft,solver,sparse}[A-Z]* curand[A-Z]*";
  static const NameSet Always = "cudaGr{idDependencySynchronize,aphSetConditional,aphLaunch} "
                                "cudaTrigger* cudaGetCurrentGraphExec cudaMalloc cudaFree";
  static const NameSet WhenRelocatable =
      "cudaDeviceGet{Attribute,CacheConfig,Limit,SharedMemConfig} cudaEvent{CreateWithFlags,"
      "Destroy,Record*} cudaGet{Device,DeviceCount,Error*,LastError,ParameterBuffer*} "
      "cudaMem{cpy,set}{,2D,3D}Async cudaPeekAtLastError cudaRuntimeGetVersion cudaLaunchDevice* "
      "cudaStream{CreateWithFlags,Destroy,WaitEvent} cudaFuncGetAttributes "
      "cudaOccupancyMaxActiveB*";
  const StringRef Name = identifierOf(Callee);
  const std::optional<unsigned> Origin = R.originOf(At);
  const bool IsOwn = R.File.isUserText(Callee.getLocation()) && !Callee.isImplicit();
  if (IsOwn || !Origin || !Name.starts_with(R.Written[*Origin].Text))
    return;
  const bool IsApi = isToolkitFunction(Callee, R) && HostCalls.contains(Name);
  if (IsApi && WhenRelocatable.contains(Name)) {
    if (!R.Request.Relocatable)
      R.error(At, "calling " + quoted(Callee) + " from device code needs -rdc=true");
  } else if (IsApi ? !Always.contains(Name) : HostBuiltins.contains(Name)) {
    R.error(At, "device code cannot call the __host__ function " + quoted(Callee));
  }
}

/// Where the calls are whose callees are known before the template is instantiated.
llvm::DenseSet<SourceLocation> resolvedCallsOf(const FunctionDecl &Pattern) {
  llvm::DenseSet<SourceLocation> Found;
  forEachStatement(Pattern, [&](const Stmt &Statement) {
    if (isa<CallExpr>(Statement) && calleeOf(Statement))
      Found.insert(Statement.getBeginLoc());
  });
  return Found;
}

bool turnsChecksOff(const Token &Word) {
  return Word.Kind == TokenKind::Lines &&
         (Word.Text.contains("nv_exec_check_disable") || Word.Text.contains("hd_warning_disable"));
}

} // namespace

void checkDeviceCalls(const Review &R, const Functions &Compiled) {
  for (const FunctionDecl *Function : Compiled) {
    const ExecutionSpace Space = R.spaceOf(*Function);
    // In a function for both sides, nvcc only warns.
    if (!R.isUsers(Function->getLocation()) || Space == ExecutionSpace::Caller ||
        (Space == ExecutionSpace::HostDevice && !R.Options.RefuseCrossCalls))
      continue;
    forEachEvaluated(*Function, Branches::All, [&](const Stmt &Statement) {
      const SourceLocation At = Statement.getBeginLoc();
      if (const std::optional<unsigned> Origin = R.originOf(At);
          isa<AtomicExpr>(Statement) && Origin && R.Written[*Origin].Text.starts_with("__atomic_"))
        R.error(At, "device code cannot use the host compiler's atomic functions");
      // The constructor of a __shared__ variable never runs.
      const auto *Construction = dyn_cast<CXXConstructExpr>(&Statement);
      if (Construction && Construction->getConstructor()->isDefaultConstructor() &&
          llvm::any_of(R.Declared.Variables,
                       [&](const VarDecl *Each) { return Each->getInit() == Construction; }))
        return;
      for (const FunctionDecl *Used : functionsUsedBy(Statement)) {
        if (const auto *Name = dyn_cast<DeclRefExpr>(&Statement))
          checkLibraryCall(*Used, Name->getLocation(), R);
        // nvcc has device versions of a few of the standard library's functions.
        const FunctionDecl *OnHost = hostFunctionBehind(*Used, R);
        if (OnHost && (R.isUsers(OnHost->getLocation()) || isa<CXXDestructorDecl>(OnHost)))
          R.error(At, "device code cannot use the __host__ function " + quoted(*OnHost));
      }
    });
  }
}

void checkHostCalls(const Review &R) {
  const bool ChecksBothSides = llvm::none_of(R.Written, turnsChecksOff);
  for (const FunctionDecl *Function : R.Declared.Functions) {
    const ExecutionSpace Space = R.spaceOf(*Function);
    const bool OnBothSides = Space == ExecutionSpace::HostDevice;
    if (Function->isDependentContext() || !R.isUsers(Function->getLocation()) ||
        !(Space == ExecutionSpace::Host || (OnBothSides && ChecksBothSides)))
      continue;
    // A template for both sides may be meant for only one, and nvcc lets its arguments decide.
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    const llvm::DenseSet<SourceLocation> Resolved =
        OnBothSides && Pattern ? resolvedCallsOf(*Pattern) : llvm::DenseSet<SourceLocation>();
    forEachEvaluated(*Function, Branches::All, [&](const Stmt &Statement) {
      const SourceLocation At = Statement.getBeginLoc();
      if (isa<DeclRefExpr>(Statement) || (OnBothSides && Pattern && !Resolved.contains(At)))
        return;
      for (const FunctionDecl *Used : functionsUsedBy(Statement))
        if (isForDeviceOnly(*Used, R) && !(Pattern && isLambdaCallOperator(Used)))
          R.error(At, "calling the __device__ function " + quoted(*Used) + " from the " +
                          (OnBothSides ? "__host__ __device__" : "__host__") + " function " +
                          quoted(*Function) + " is not allowed");
    });
  }
}

} // namespace unwarp::strict
