// Decides between a thread loop and fibers for a kernel that has no tree, from its call graph.
#include "Import/Builder.h"

#include "Frontend/Sema/Kernels.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace unwarp {
namespace {

/// Finds the device functions that an indirect call may reach.
class IndirectTargets : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit IndirectTargets(const clang::SourceManager &Sources) : Sources(Sources) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const clang::Decl *Declared) override {
    return !Declared || Sources.isInSystemHeader(Declared->getLocation()) ||
           clang::ConstDynamicRecursiveASTVisitor::TraverseDecl(Declared);
  }
  bool VisitCallExpr(const clang::CallExpr *Call) override {
    Called.insert(Call->getCallee()->IgnoreParenImpCasts());
    return true;
  }
  bool VisitDeclRefExpr(const clang::DeclRefExpr *Name) override {
    if (!Called.contains(Name))
      add(llvm::dyn_cast<clang::FunctionDecl>(Name->getDecl()));
    return true;
  }
  bool VisitCXXMethodDecl(const clang::CXXMethodDecl *Method) override {
    if (Method->isVirtual())
      add(Method);
    return true;
  }

  std::vector<const clang::FunctionDecl *> Found;

private:
  void add(const clang::FunctionDecl *Function) {
    if (Function && hasAnnotation(*Function, "unwarp.device") && !Function->isPureVirtual())
      Found.push_back(Function);
  }

  const clang::SourceManager &Sources;
  llvm::DenseSet<const clang::Expr *> Called;
};

class Search {
public:
  Search(clang::ASTContext &Context, RemarkKind Cause) : Context(Context), Cause(Cause) {}

  std::optional<Remark> run(const clang::FunctionDecl &Kernel) {
    enter(&Kernel, Kernel.getLocation());
    return Found;
  }

private:
  void report(RemarkKind Kind, const llvm::Twine &Message) {
    if (!Found)
      Found = Remark{Kind, positionOf(UserLocation, Context.getSourceManager()), Message.str(), {}};
  }

  void primitive(const clang::FunctionDecl &Function) {
    const llvm::StringRef Name = Function.getName();
    if (Name == "atomic" || Name == "compareAndSwap" || Name == "pause") {
      // A plain counter or sum does not wait.
      if (InCondition || (InLoop && Name != "atomic"))
        report(RemarkKind::SpinWait, "this may wait for a value that another thread writes");
    } else if (isMeeting(Function)) {
      report(Cause, "threads meet here, so each needs a fiber of its own");
    }
  }

  void enter(const clang::FunctionDecl *Function, clang::SourceLocation Location) {
    if (!Function || Found)
      return;
    const clang::SourceManager &Sources = Context.getSourceManager();
    const llvm::SaveAndRestore Back(UserLocation,
                                    Sources.isInSystemHeader(Location) ? UserLocation : Location);
    const clang::FunctionDecl *Definition = nullptr;
    if (isPrimitive(*Function)) {
      primitive(*Function);
    } else if (!Function->hasBody(Definition)) {
      if (hasAnnotation(*Function, "unwarp.device") && !Function->isDefaulted() &&
          !Function->isPureVirtual() && !Sources.isInSystemHeader(Function->getLocation()))
        report(RemarkKind::UndefinedCallee,
               "'" + Function->getNameAsString() + "' is in another file, and may synchronize");
    } else if (Entered.insert({Definition, (InLoop ? 1 : 0) + (InCondition ? 2 : 0)}).second) {
      if (const auto *Constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(Definition))
        for (const clang::CXXCtorInitializer *Member : Constructor->inits())
          visit(Member->getInit());
      visit(Definition->getBody());
    }
  }

  void call(const clang::CallExpr &Call) {
    const clang::FunctionDecl *Function = Call.getDirectCallee();
    if (Function && hasAnnotation(*Function, "unwarp.global"))
      return;
    enter(Function, Call.getExprLoc());
    const auto *Method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(Function);
    if ((Function && !(Method && Method->isVirtual())) || std::exchange(SawIndirect, true))
      return;
    IndirectTargets Targets(Context.getSourceManager());
    Targets.TraverseAST(Context);
    for (const clang::FunctionDecl *Target : Targets.Found)
      enter(Target, Call.getExprLoc());
  }

  static const clang::Stmt *loopCondition(const clang::Stmt &S) {
    if (const auto *While = llvm::dyn_cast<clang::WhileStmt>(&S))
      return While->getCond();
    if (const auto *Do = llvm::dyn_cast<clang::DoStmt>(&S))
      return Do->getCond();
    const auto *For = llvm::dyn_cast<clang::ForStmt>(&S);
    return For ? For->getCond() : nullptr;
  }

  void visit(const clang::Stmt *S) {
    if (!S || Found)
      return;
    if (const auto *Call = llvm::dyn_cast<clang::CallExpr>(S)) {
      call(*Call);
    } else if (const auto *Construct = llvm::dyn_cast<clang::CXXConstructExpr>(S)) {
      enter(Construct->getConstructor(), S->getBeginLoc());
      enter(Construct->getConstructor()->getParent()->getDestructor(), S->getBeginLoc());
    } else if (const auto *Read = llvm::dyn_cast<clang::ImplicitCastExpr>(S);
               Read && Read->getCastKind() == clang::CK_LValueToRValue &&
               Read->getSubExpr()->getType().isVolatileQualified()) {
      UserLocation = S->getBeginLoc();
      report(Cause, "this volatile access may depend on another thread");
    }
    const llvm::SaveAndRestore Loop(
        InLoop, InLoop || llvm::isa<clang::WhileStmt, clang::DoStmt, clang::ForStmt>(S));
    for (const clang::Stmt *Child : S->children()) {
      const llvm::SaveAndRestore Condition(InCondition, InCondition || Child == loopCondition(*S));
      visit(Child);
    }
  }

  clang::ASTContext &Context;
  RemarkKind Cause;
  std::optional<Remark> Found;
  clang::SourceLocation UserLocation;
  llvm::DenseSet<std::pair<const clang::FunctionDecl *, unsigned>> Entered;
  bool InLoop = false;
  bool InCondition = false;
  bool SawIndirect = false;
};

} // namespace

std::optional<Remark> findSynchronization(const clang::FunctionDecl &Function, RemarkKind Cause) {
  return Search(Function.getASTContext(), Cause).run(Function);
}

} // namespace unwarp
