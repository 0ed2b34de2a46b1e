#include "Frontend/Sema/Inventory.h"

#include "Frontend/Sema/ExecutionSpaces.h"
#include "Frontend/Sema/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace unwarp {
namespace {

class Collector : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Collector(const ParsedFile &File) : File(File) {
    ShouldVisitTemplateInstantiations = true;
  }

  Inventory Found;

  bool TraverseDecl(const Decl *Declared) override {
    const bool IsElsewhere = Declared && !isa<TranslationUnitDecl>(Declared) &&
                             !File.isUserText(Declared->getLocation());
    return IsElsewhere || ConstDynamicRecursiveASTVisitor::TraverseDecl(Declared);
  }

  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    const bool HasBody = Function->doesThisDeclarationHaveABody() && Function->getBody();
    if ((!HasBody && !Function->hasSkippedBody() && !Function->isLateTemplateParsed()) ||
        !Seen.insert(Function).second)
      return true;
    if (HasBody)
      Found.Functions.push_back(Function);
    if (executionSpaceOf(*Function, File) == ExecutionSpace::Kernel)
      Found.Kernels.push_back(Function);
    else if (!HasBody)
      Found.Skipped.push_back(Function);
    return true;
  }

  bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
    VisitFunctionDecl(Lambda->getCallOperator());
    if (const FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator())
      for (const FunctionDecl *Instance : Generic->specializations()) {
        VisitFunctionDecl(Instance);
        TraverseStmt(Instance->getBody());
      }
    return true;
  }

  /// The variable behind an anonymous union is implicit, and so met only here.
  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    const auto *Variable = dyn_cast<VarDecl>(Use->getDecl());
    return !Variable || Variable->getIdentifier() || VisitVarDecl(Variable);
  }

  bool VisitVarDecl(const VarDecl *Variable) override {
    if (memorySpaceOf(*Variable) != MemorySpace::None && Seen.insert(Variable).second)
      Found.Variables.push_back(Variable);
    return true;
  }

private:
  const ParsedFile &File;
  llvm::DenseSet<const Decl *> Seen;
};

/// Old CUDA's `texture<>` and `surface<>` variables carry no keyword.
MemorySpace spaceOfReference(const CXXRecordDecl *Class) {
  if (!Class || !Class->hasDefinition())
    return MemorySpace::None;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXRecordDecl *Reference = Base.getType()->getAsCXXRecordDecl()) {
      if (Reference->getName() == "textureReference")
        return MemorySpace::Texture;
      if (Reference->getName() == "surfaceReference")
        return MemorySpace::Surface;
    }
  return MemorySpace::None;
}

/// An `if constexpr` outside a template keeps the branch that it discards.
bool isDecided(const IfStmt &If) {
  const auto *Condition = dyn_cast_or_null<ConstantExpr>(If.getCond());
  return If.isConstexpr() && Condition && Condition->getResultAPValueKind() == APValue::Int;
}

} // namespace

Inventory takeInventory(const ParsedFile &File) {
  Collector Visitor(File);
  Visitor.TraverseDecl(File.context().getTranslationUnitDecl());
  for (const Decl *Defined : File.definitions())
    if (const auto *Task = dyn_cast<FunctionDecl>(Defined);
        Task && Task->isTemplateInstantiation() && hasAnnotation(*Task, "unwarp.task"))
      Visitor.Found.Tasks.push_back(Task);
  return std::move(Visitor.Found);
}

std::vector<const FunctionDecl *> entriesOf(const Inventory &Declared) {
  std::vector<const FunctionDecl *> Entries;
  for (const FunctionDecl *Entry :
       llvm::concat<const FunctionDecl *const>(Declared.Kernels, Declared.Tasks))
    if (!Entry->isDependentContext())
      Entries.push_back(Entry);
  return Entries;
}

MemorySpace memorySpaceOf(const VarDecl &Variable) {
  if (!Variable.hasGlobalStorage())
    return MemorySpace::None;
  if (hasAnnotation(Variable, "unwarp.shared"))
    return MemorySpace::Shared;
  if (hasAnnotation(Variable, "unwarp.managed"))
    return MemorySpace::Managed;
  if (hasAnnotation(Variable, "unwarp.constant"))
    return MemorySpace::Constant;
  if (hasAnnotation(Variable, "unwarp.device"))
    return MemorySpace::Device;
  return spaceOfReference(Variable.getType()->getAsCXXRecordDecl());
}

void forEachStatement(const Stmt *Root, StatementVisitor Visit) {
  if (!Root || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr>(Root))
    return;
  Visit(*Root);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Root)) {
    for (const LambdaCapture &Capture : Lambda->explicit_captures())
      if (Lambda->isInitCapture(&Capture))
        forEachStatement(cast<VarDecl>(Capture.getCapturedVar())->getInit(), Visit);
  } else if (const auto *Loop = dyn_cast<CXXForRangeStmt>(Root)) {
    forEachStatement(Loop->getInit(), Visit);
    forEachStatement(Loop->getRangeInit(), Visit);
    forEachStatement(Loop->getBody(), Visit);
  } else if (const auto *If = dyn_cast<IfStmt>(Root); If && isDecided(*If)) {
    forEachStatement(If->getInit(), Visit);
    const bool Holds = cast<ConstantExpr>(If->getCond())->getResultAsAPSInt().getBoolValue();
    forEachStatement(Holds ? If->getThen() : If->getElse(), Visit);
  } else {
    for (const Stmt *Child : Root->children())
      forEachStatement(Child, Visit);
  }
}

void forEachStatement(const FunctionDecl &Function, StatementVisitor Visit) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      forEachStatement(Initializer->getInit(), Visit);
  forEachStatement(Function.getBody(), Visit);
}

} // namespace unwarp
