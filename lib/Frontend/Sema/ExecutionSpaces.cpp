#include "Frontend/Sema/ExecutionSpaces.h"

#include "Frontend/Sema/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace unwarp {
namespace {

bool isInStd(const Decl &Declared) {
  for (const DeclContext *Scope = Declared.getDeclContext(); Scope; Scope = Scope->getParent())
    if (Scope->isStdNamespace())
      return true;
  return false;
}

/// Whether a function from a header that stays an `#include` exists on a GPU. Libraries in
/// namespaces of their own may have defined the keywords away, so they are taken on trust.
bool isDeviceLibrary(const FunctionDecl &Function, const ParsedFile &File) {
  if (!isInStd(Function) && !Function.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return true;
  const StringRef Name = Function.getIdentifier() ? Function.getName() : "";
  const std::string Header = File.position(Function.getLocation()).File;
  return Name.starts_with("__") || Function.getDeclName().isAnyOperatorNewOrDelete() ||
         llvm::sys::path::filename(Header).contains("math") ||
         llvm::is_contained({"printf", "vprintf", "malloc", "free", "alloca", "memcpy", "memset",
                             "clock", "abs", "labs", "llabs"},
                            Name);
}

/// See unwarp/default_device.h.
bool defaultsToDevice(const ParsedFile &File) {
  ASTContext &Context = File.context();
  return !Context.getTranslationUnitDecl()
              ->lookup(&Context.Idents.get("UnwarpDefaultDevice"))
              .empty();
}

bool isDeviceOnly(ExecutionSpace Space) {
  return Space == ExecutionSpace::Kernel || Space == ExecutionSpace::Device;
}

StringRef keywordsFor(ExecutionSpace Space) {
  switch (Space) {
  case ExecutionSpace::Kernel:
    return "__global__";
  case ExecutionSpace::Device:
    return "__device__";
  case ExecutionSpace::HostDevice:
    return "__host__ __device__";
  default:
    return "__host__";
  }
}

using FunctionSet = llvm::SetVector<const FunctionDecl *>;

/// The canonical declarations of the functions that nvcc would compile for the device. It finds no
/// fault with the others.
FunctionSet compiledForDevice(const ParsedFile &File, const Inventory &Declared) {
  FunctionSet Found;
  for (const FunctionDecl *Function : Declared.Functions) {
    const ExecutionSpace Space = executionSpaceOf(*Function, File);
    if (!Function->isDependentContext() &&
        (Space == ExecutionSpace::Kernel ||
         (Space == ExecutionSpace::Device &&
          File.context().GetGVALinkageForFunction(Function) == GVA_StrongExternal)))
      Found.insert(Function->getCanonicalDecl());
  }
  const auto AddCallee = [&](const Stmt &Statement) {
    const auto *Use = dyn_cast<DeclRefExpr>(&Statement);
    const FunctionDecl *Callee = Use ? dyn_cast<FunctionDecl>(Use->getDecl()) : calleeOf(Statement);
    if (Callee && executionSpaceOf(*Callee, File) != ExecutionSpace::Host)
      Found.insert(Callee->getCanonicalDecl());
  };
  // The set grows as it is read.
  for (size_t Next = 0; Next < Found.size();)
    if (const FunctionDecl *Definition = Found[Next++]->getDefinition())
      forEachStatement(*Definition, AddCallee);
  return Found;
}

class Checker {
public:
  Checker(const ParsedFile &File, const Inventory &Declared, bool ServesHost, Diagnostics &Report)
      : File(File), Around(File.environment()),
        OnDevice(Around.Arch ? compiledForDevice(File, Declared) : FunctionSet()),
        ServesHost(ServesHost), Report(Report) {}

  /// NVRTC has no host to give anything to.
  void refuseHostCode(const Inventory &Declared) {
    const auto IsBundled = [&](const Decl &Defined) {
      return Around.isBundledHeader(File.position(Defined.getLocation()).File);
    };
    for (const FunctionDecl *Function : Declared.Functions)
      if (executionSpaceOf(*Function, File) == ExecutionSpace::Host && !Function->isTemplated() &&
          !Function->getParentFunctionOrMethod() && !IsBundled(*Function))
        error(Function->getLocation(), "NVRTC cannot compile the host function '" +
                                           kernelName(*Function) +
                                           "'; mark it __device__, or pass -default-device");
    for (const Decl *Defined : File.definitions())
      if (const auto *Variable = dyn_cast<VarDecl>(Defined);
          Variable && File.isUserText(Variable->getLocation()) && isHostVariable(*Variable) &&
          Variable->isThisDeclarationADefinition() && !IsBundled(*Variable))
        error(Variable->getLocation(), "NVRTC cannot compile the host variable '" +
                                           Variable->getName() +
                                           "'; mark it __device__, or pass -default-device");
  }

  void check(const FunctionDecl &Function) {
    const ExecutionSpace Space = executionSpaceOf(Function, File);
    if (Space == ExecutionSpace::Kernel)
      checkKernel(Function);
    if (Function.isDependentContext())
      return;
    // Launches, and the constructors of shared variables, which never run.
    llvm::SmallPtrSet<const Stmt *, 8> NotCalls;
    forEachStatement(Function, [&](const Stmt &Statement) {
      if (const auto *Declarations = dyn_cast<DeclStmt>(&Statement)) {
        for (const Decl *Declared : Declarations->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(Declared);
              Variable && memorySpaceOf(*Variable) == MemorySpace::Shared)
            NotCalls.insert(Variable->getInit());
      } else if (const std::optional<Launch> Site = asLaunch(Statement)) {
        NotCalls.insert(Site->Call);
        const FunctionDecl *Callee = Site->Call->getDirectCallee();
        if (Callee && executionSpaceOf(*Callee, File) != ExecutionSpace::Kernel)
          error(Site->Call->getBeginLoc(),
                "cannot launch '" + kernelName(*Callee) + "', which is not a __global__ function");
      } else if (const auto *Use = dyn_cast<DeclRefExpr>(&Statement)) {
        if (isDeviceOnly(Space) && !Around.Emulation &&
            OnDevice.contains(Function.getCanonicalDecl()))
          checkDeviceUse(*Use);
      } else if (const FunctionDecl *Callee = calleeOf(Statement)) {
        if (!NotCalls.contains(&Statement))
          checkCall(Function, Space, *Callee, Statement);
      }
    });
  }

  void check(const VarDecl &Variable) {
    if (memorySpaceOf(Variable) != MemorySpace::Shared)
      return;
    const Expr *Initializer = Variable.getInit();
    const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(Initializer);
    if (Variable.isStaticDataMember() || Variable.getDescribedVarTemplate())
      error(Variable.getLocation(), "a __shared__ variable cannot be a member or a template");
    else if (Initializer && !(Construction && Construction->getParenOrBraceRange().isInvalid()) &&
             Variable.getInitStyle() == VarDecl::CInit)
      error(Variable.getLocation(), "a __shared__ variable cannot have an initializer");
  }

private:
  /// Says it once, however many instantiations share the fault.
  bool error(SourceLocation At, const Twine &Message) {
    const bool IsNew = Reported.insert(At).second;
    if (IsNew)
      Report.error(File.position(At), Message);
    return IsNew;
  }

  void checkKernel(const FunctionDecl &Kernel) {
    const QualType Result = Kernel.getReturnType();
    if (isa<CXXMethodDecl>(Kernel) && !cast<CXXMethodDecl>(Kernel).isStatic())
      error(Kernel.getLocation(), "a __global__ function cannot be a member function");
    else if (!Result->isVoidType() && !Result->isDependentType())
      error(Kernel.getLocation(), "a __global__ function must return void");
    else if (Kernel.isVariadic() || Kernel.isConstexpr() || !Kernel.getIdentifier() ||
             !isa<CompoundStmt>(Kernel.getBody()))
      error(Kernel.getLocation(), "a __global__ function cannot be constexpr or an operator, "
                                  "take '...', or be a try block");
  }

  void checkCall(const FunctionDecl &Caller, ExecutionSpace From, const FunctionDecl &Callee,
                 const Stmt &Call) {
    const ExecutionSpace To = executionSpaceOf(Callee, File);
    const SourceLocation At = Call.getBeginLoc();
    if (To == ExecutionSpace::Kernel) {
      error(At, "a call to the __global__ function '" + kernelName(Callee) + "' needs <<<...>>>");
      return;
    }
    if (Around.Emulation)
      return;
    const auto Describe = [&] {
      return ("calling the " + keywordsFor(To) + " function '" + kernelName(Callee) +
              "' from the " + keywordsFor(From) + " function '" + kernelName(Caller) +
              "' is not allowed")
          .str();
    };
    if (From == ExecutionSpace::Host && To == ExecutionSpace::Device && isa<CallExpr>(Call) &&
        !Callee.isConstexpr() && ServesHost)
      error(At, Describe());
    if (To != ExecutionSpace::Host || From == ExecutionSpace::Caller ||
        !OnDevice.contains(Caller.getCanonicalDecl()) ||
        cast<Expr>(Call).isEvaluatable(File.context()) || !Reported.insert(At).second)
      return;
    if (From == ExecutionSpace::HostDevice)
      Report.warning(File.position(At), Describe() + " on a GPU");
    else
      Report.error(File.position(At), Describe());
    Report.note(File.position(Callee.getLocation()),
                "mark it __host__ __device__, or build with -deviceemu");
  }

  bool isHostVariable(const VarDecl &Variable) const {
    return Variable.isFileVarDecl() && !Variable.getType().isConstant(File.context()) &&
           memorySpaceOf(Variable) == MemorySpace::None && !defaultsToDevice(File);
  }

  void checkDeviceUse(const DeclRefExpr &Use) {
    const auto *Variable = dyn_cast<VarDecl>(Use.getDecl());
    if (!Variable || Use.isNonOdrUse() || !File.isUserText(Variable->getLocation()) ||
        !isHostVariable(*Variable))
      return;
    if (error(Use.getLocation(),
              "the host variable '" + Variable->getName() + "' cannot be used in device code"))
      Report.note(File.position(Variable->getLocation()),
                  "mark it __device__ or __managed__, or build with -deviceemu");
  }

  const ParsedFile &File;
  const Environment &Around;
  FunctionSet OnDevice;
  bool ServesHost;
  Diagnostics &Report;
  llvm::DenseSet<SourceLocation> Reported;
};

} // namespace

ExecutionSpace executionSpaceOf(const FunctionDecl &Function, const ParsedFile &File) {
  if (hasAnnotation(Function, "unwarp.global"))
    return ExecutionSpace::Kernel;
  const bool SaysHost = hasAnnotation(Function, "unwarp.host");
  if (hasAnnotation(Function, "unwarp.device"))
    return SaysHost ? ExecutionSpace::HostDevice : ExecutionSpace::Device;
  if (const auto *Outer = dyn_cast_or_null<FunctionDecl>(Function.getParentFunctionOrMethod());
      Outer && isa<CXXMethodDecl>(Function) && !SaysHost) {
    const ExecutionSpace Around = executionSpaceOf(*Outer, File);
    if (isDeviceOnly(Around))
      return ExecutionSpace::Device;
    if (Around == ExecutionSpace::HostDevice)
      return Around;
  }
  // An explicit specialization need not repeat the keywords.
  const FunctionTemplateDecl *Template = Function.getPrimaryTemplate();
  const FunctionDecl *Primary =
      Template ? Template->getTemplatedDecl() : Function.getInstantiatedFromMemberFunction();
  if (Primary && !SaysHost)
    if (const ExecutionSpace Space = executionSpaceOf(*Primary, File);
        Space != ExecutionSpace::Host)
      return Space;

  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (Function.isConstexpr() || Function.isImplicit() || Function.isDefaulted() ||
      (Method && Method->getParent()->isLambda()))
    return ExecutionSpace::Caller;
  const bool IsLibrary = llvm::any_of(Function.redecls(), [&](const FunctionDecl *Declared) {
    return File.isInRuntime(Declared->getLocation()) ||
           (!File.isUserText(Declared->getLocation()) && isDeviceLibrary(*Declared, File));
  });
  if (IsLibrary)
    return ExecutionSpace::Caller;
  const bool DefaultsToDevice =
      !SaysHost && File.isUserText(Function.getLocation()) && defaultsToDevice(File);
  return DefaultsToDevice ? ExecutionSpace::Device : ExecutionSpace::Host;
}

const FunctionDecl *calleeOf(const Stmt &Statement) {
  if (const auto *Call = dyn_cast<CallExpr>(&Statement))
    return Call->getDirectCallee();
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Statement))
    return Construction->getConstructor();
  if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(&Statement))
    return Temporary->getTemporary()->getDestructor();
  if (const auto *Allocation = dyn_cast<CXXNewExpr>(&Statement))
    return Allocation->getOperatorNew();
  return nullptr;
}

std::optional<Launch> asLaunch(const Stmt &Statement) {
  const auto *Comma = dyn_cast<BinaryOperator>(&Statement);
  if (!Comma || !Comma->isCommaOp())
    return std::nullopt;
  const auto *Configuration = dyn_cast<CXXConstructExpr>(Comma->getLHS()->IgnoreImplicit());
  const auto *Call = dyn_cast<CallExpr>(Comma->getRHS()->IgnoreImplicit());
  if (!Configuration || !Call || Configuration->getNumArgs() < 2)
    return std::nullopt;
  const CXXRecordDecl *Class = Configuration->getConstructor()->getParent();
  if (Class->getName() != "Launch" ||
      !StringRef(Class->getQualifiedNameAsString()).starts_with("unwarp::"))
    return std::nullopt;
  return Launch{Configuration->getArg(1), Call};
}

void checkExecutionSpaces(const ParsedFile &File, const Inventory &Declared, bool ServesHost,
                          Diagnostics &Report) {
  Checker Check(File, Declared, ServesHost, Report);
  if (File.environment().RunTime)
    Check.refuseHostCode(Declared);
  for (const VarDecl *Variable : Declared.Variables)
    Check.check(*Variable);
  for (const FunctionDecl *Function : Declared.Functions)
    Check.check(*Function);
}

} // namespace unwarp
