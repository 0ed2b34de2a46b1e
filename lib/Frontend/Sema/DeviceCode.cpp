#include "Frontend/Sema/DeviceCode.h"

#include "Frontend/Sema/ExecutionSpaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <map>

using namespace clang;

namespace unwarp {
namespace {

/// Whether it reads a volatile object other than one of the thread's own variables.
bool isVolatileLoad(const Stmt &Statement) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(&Statement);
  if (!Cast || Cast->getCastKind() != CK_LValueToRValue ||
      !Cast->getSubExpr()->getType().isVolatileQualified())
    return false;
  const auto *Name = dyn_cast<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return !Variable || !Variable->hasLocalStorage() || Variable->getType()->isReferenceType();
}

bool isPrimitive(const FunctionDecl &Function, StringRef Name) {
  const auto *Scope = dyn_cast<NamespaceDecl>(Function.getDeclContext());
  return Scope && Scope->getName() == "primitive" && Function.getIdentifier() &&
         Function.getName() == Name;
}

/// A `for` loop that a comparison ends, and nothing else.
bool isCounted(const Stmt &Loop) {
  const auto *For = dyn_cast<ForStmt>(&Loop);
  if (!For || !For->getInc() || !For->getCond())
    return false;
  const auto *Test = dyn_cast<BinaryOperator>(For->getCond()->IgnoreParenImpCasts());
  bool Leaves = false;
  forEachStatement(For->getBody(), [&](const Stmt &Statement) {
    Leaves |= isa<BreakStmt, ReturnStmt, GotoStmt>(Statement);
  });
  return Test && Test->isRelationalOp() && !Leaves;
}

std::optional<unsigned> launchBound(const FunctionDecl &Kernel) {
  for (const FunctionDecl *Declared : Kernel.redecls())
    for (const AnnotateAttr *Mark : Declared->specific_attrs<AnnotateAttr>()) {
      if (Mark->getAnnotation() != "unwarp.bounds" || Mark->args().empty())
        continue;
      const Expr *Threads = *Mark->args_begin();
      Expr::EvalResult Value;
      if (!Threads->isValueDependent() && Threads->EvaluateAsInt(Value, Kernel.getASTContext()) &&
          Value.Val.getInt().isStrictlyPositive())
        return unsigned(Value.Val.getInt().getLimitedValue(1024));
    }
  return std::nullopt;
}

bool needsClusters(const FunctionDecl &Kernel) {
  const auto IsSeveral = [&](const Expr *Blocks) {
    Expr::EvalResult Value;
    return !Blocks->isValueDependent() && Blocks->EvaluateAsInt(Value, Kernel.getASTContext()) &&
           Value.Val.getInt().ugt(1);
  };
  for (const FunctionDecl *Declared : Kernel.redecls())
    for (const AnnotateAttr *Mark : Declared->specific_attrs<AnnotateAttr>())
      if (Mark->getAnnotation() == "unwarp.cluster" && llvm::any_of(Mark->args(), IsSeveral))
        return true;
  return false;
}

class CallGraph {
public:
  CallGraph(const ParsedFile &File, DeviceCode &Result) : File(File), Result(Result) {}

  struct Node {
    llvm::SmallSetVector<const FunctionDecl *, 4> Callees;
    llvm::SmallSetVector<const VarDecl *, 2> Shared;
    /// What it returns, or lets its caller see, can change through another thread or with time.
    bool Polls = false;
    bool MayWait = false;
    bool IsHost = false;
  };

  /// Builds the node, and those of everything that it calls.
  const Node &nodeOf(const FunctionDecl &Function) {
    const auto [Known, IsNew] = Nodes.try_emplace(Function.getCanonicalDecl());
    if (IsNew)
      describe(Function, Known->second);
    return Known->second;
  }

  KernelFacts factsOf(const FunctionDecl &Kernel) {
    KernelFacts Facts{&Kernel, 0, launchBound(Kernel)};
    Facts.NeedsClusters = needsClusters(Kernel);
    llvm::SetVector<const FunctionDecl *> Reached;
    llvm::SetVector<const VarDecl *> Shared;
    Reached.insert(Kernel.getCanonicalDecl());
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      const Node &Described = nodeOf(*Reached[Next]);
      Reached.insert_range(Described.Callees);
      Shared.insert_range(Described.Shared);
      Facts.MayWait |= Described.MayWait;
      Facts.CallsHost |= Described.IsHost;
    }
    const ASTContext &Context = File.context();
    for (const VarDecl *Variable : Shared)
      Facts.StaticSharedSize =
          llvm::alignTo(Facts.StaticSharedSize, Context.getDeclAlign(Variable).getAsAlign()) +
          Context.getTypeSizeInChars(Variable->getType()).getQuantity();
    return Facts;
  }

private:
  void describe(const FunctionDecl &Function, Node &Described) {
    Described.IsHost = executionSpaceOf(Function, File) == ExecutionSpace::Host;
    const StringRef Name = Function.getIdentifier() ? Function.getName() : "";
    const bool IsUsers = File.isUserText(Function.getLocation()) && !Function.isImplicit();
    Described.MayWait = isPrimitive(Function, "pause");
    Described.Polls =
        Described.MayWait || isPrimitive(Function, "fence") ||
        isPrimitive(Function, "blockFence") || Name.starts_with("__sync_") ||
        (!IsUsers && (Name.contains_insensitive("clock") || Name.contains_insensitive("timer")));
    const FunctionDecl *Definition = nullptr;
    if (Described.IsHost || !Function.getBody(Definition)) {
      // Code in another file could do anything.
      Described.MayWait |= IsUsers && !Function.isDefaulted();
      return;
    }
    forEachStatement(*Definition, [&](const Stmt &Statement) { addEdges(Statement, Described); });
    for (const FunctionDecl *Callee : Described.Callees)
      nodeOf(*Callee);
    Described.Polls |= polls(Definition->getBody());
    if (!File.isInRuntime(Definition->getLocation()))
      forEachStatement(*Definition, [&](const Stmt &Statement) {
        if (waits(Statement)) {
          Result.Waiting.insert(Function.getCanonicalDecl());
          Described.MayWait = true;
        }
      });
  }

  void addEdges(const Stmt &Statement, Node &From) {
    const auto Add = [&](const FunctionDecl *Callee) {
      // A launch starts other threads.
      if (Callee && executionSpaceOf(*Callee, File) != ExecutionSpace::Kernel)
        From.Callees.insert(Callee->getCanonicalDecl());
    };
    const auto AddAll = [&](const Stmt *Root) {
      forEachStatement(Root, [&](const Stmt &Inner) { addEdges(Inner, From); });
    };
    const FunctionDecl *Callee = calleeOf(Statement);
    Add(Callee);
    if (const auto *Call = dyn_cast<CallExpr>(&Statement))
      From.MayWait |=
          Callee ? Callee->isVirtualAsWritten() : !isa<CXXPseudoDestructorExpr>(Call->getCallee());
    if (const auto *Use = dyn_cast<DeclRefExpr>(&Statement)) {
      Add(dyn_cast<FunctionDecl>(Use->getDecl()));
      const auto *Variable = dyn_cast<VarDecl>(Use->getDecl());
      const MemorySpace Space = Variable ? memorySpaceOf(*Variable) : MemorySpace::None;
      if (Space == MemorySpace::Shared && !Variable->hasExternalStorage())
        From.Shared.insert(Variable);
    } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&Statement)) {
      AddAll(Argument->getExpr());
    } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(&Statement)) {
      AddAll(Member->getExpr());
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(&Statement)) {
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared))
          if (const CXXRecordDecl *Class = Variable->getType()->getAsCXXRecordDecl())
            Add(Class->hasDefinition() ? Class->getDestructor() : nullptr);
    }
  }

  bool polls(const Stmt *Root) {
    bool Polls = false;
    llvm::SmallPtrSet<const Stmt *, 16> Discarded;
    forEachStatement(Root, [&](const Stmt &Statement) {
      if (isa<CompoundStmt>(Statement))
        Discarded.insert_range(Statement.children());
      else if (const auto *If = dyn_cast<IfStmt>(&Statement))
        Discarded.insert({If->getThen(), If->getElse()});
      else if (const auto *For = dyn_cast<ForStmt>(&Statement))
        Discarded.insert(For->getBody());
      else if (const auto *While = dyn_cast<WhileStmt>(&Statement))
        Discarded.insert(While->getBody());
      Polls |= isVolatileLoad(Statement) || isa<AtomicExpr>(Statement);
      // An atomic whose result is dropped tells the loop nothing.
      if (const FunctionDecl *Callee = calleeOf(Statement))
        Polls |= (Callee->getReturnType()->isVoidType() || !Discarded.contains(&Statement)) &&
                 executionSpaceOf(*Callee, File) != ExecutionSpace::Kernel && nodeOf(*Callee).Polls;
    });
    return Polls;
  }

  bool waits(const Stmt &Statement) {
    if (!isa<ForStmt, WhileStmt, DoStmt>(Statement))
      return false;
    return polls(isCounted(Statement) ? cast<ForStmt>(Statement).getCond() : &Statement);
  }

  const ParsedFile &File;
  DeviceCode &Result;
  /// Nodes must stay where they are while others are added.
  std::map<const FunctionDecl *, Node> Nodes;
};

} // namespace

DeviceCode findDeviceCode(const ParsedFile &File, const Inventory &Declared) {
  DeviceCode Result;
  CallGraph Graph(File, Result);
  for (const FunctionDecl *Function : Declared.Functions) {
    const ExecutionSpace Space = executionSpaceOf(*Function, File);
    if (Space == ExecutionSpace::Host || Space == ExecutionSpace::Caller ||
        Function->isDependentContext())
      continue;
    Graph.nodeOf(*Function);
    if (Space == ExecutionSpace::Kernel)
      Result.Kernels.push_back(Graph.factsOf(*Function));
  }
  return Result;
}

} // namespace unwarp
