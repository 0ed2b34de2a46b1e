// Statements, and the scopes and jumps between them.
#include "Import/Builder.h"

#include "llvm/Support/SaveAndRestore.h"

namespace unwarp {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

/// Compilers build a named result in place, which a class's own copy constructor can observe.
static bool isBuiltInResult(const clang::VarDecl &Declared) {
  return Declared.isNRVOVariable() && Declared.getType()->isRecordType() &&
         !Declared.getType().isTriviallyCopyableType(Declared.getASTContext());
}

void Builder::runCleanups(size_t Depth, const Expr *Kept) {
  for (size_t Index = Cleanups.size(); Index > Depth; --Index)
    if (Cleanups[Index - 1].Address != Kept)
      cleanUp(Cleanups[Index - 1]);
}

void Builder::scope(Action Body) {
  const size_t Depth = Cleanups.size();
  Body();
  runCleanups(Depth);
  Cleanups.resize(Depth);
}

void Builder::fullExpression(Action Body) {
  Temporaries Made{{}, Conditional};
  const llvm::SaveAndRestore Collect(Pending, &Made);
  const auto Start = std::ssize(*Out);
  Body();
  Out->insert(Out->begin() + Start, Made.Flags.begin(), Made.Flags.end());
  for (const Cleanup &Object : llvm::reverse(Made.ToDestroy))
    cleanUp(Object);
}

Builder::JumpTarget Builder::newTarget(llvm::StringRef Flag) {
  ExitFlags.push_back(K.addTemporary(Flag, K.boolean()));
  return {static_cast<unsigned>(ExitFlags.size() - 1), Cleanups.size()};
}

void Builder::exitable(JumpTarget &Target, llvm::StringRef Flag, Action Body) {
  const llvm::SaveAndRestore Enter(Target, newTarget(Flag));
  emit({.Kind = StmtKind::Scope, .Origin = Here, .Body = capture(Body), .Label = Target.Label});
}

void Builder::jump(JumpTarget Target) {
  // A variable that was built in the result outlives a return, and no other way out.
  runCleanups(Target.Depth,
              Target.Label == Current->Return.Label ? Current->ResultAddress : nullptr);
  emit({.Kind = StmtKind::Exit, .Origin = Here, .Label = Target.Label});
}

const Expr *Builder::condition(const clang::Expr *E) {
  const Expr *Result = nullptr;
  fullExpression([&] {
    Result = value(E);
    if (!Pending->ToDestroy.empty())
      Result = stable(Result);
  });
  return Result;
}

void Builder::statement(const clang::Stmt *S) {
  if (!S || Failure)
    return;
  moveTo(S->getBeginLoc());
  if (!seeking()->isFalse() &&
      !isa<clang::CompoundStmt, clang::LabelStmt, clang::WhileStmt, clang::DoStmt>(S)) {
    decline(RemarkKind::Goto, "a goto jumps into this statement");
    return;
  }
  if (const auto *E = dyn_cast<clang::Expr>(S)) {
    fullExpression([&] { discard(E); });
    return;
  }
  switch (S->getStmtClass()) {
  case clang::Stmt::NullStmtClass:
    break;
  case clang::Stmt::CompoundStmtClass: {
    const auto *Compound = cast<clang::CompoundStmt>(S);
    const llvm::SaveAndRestore Inside(Unflushed, Unflushed || isUnflushedBlock(*S));
    scope([&] { compound({Compound->body_begin(), Compound->body_end()}); });
    break;
  }
  case clang::Stmt::AttributedStmtClass:
    statement(cast<clang::AttributedStmt>(S)->getSubStmt());
    break;
  case clang::Stmt::DeclStmtClass:
    for (const clang::Decl *Declared : cast<clang::DeclStmt>(S)->decls())
      if (const auto *Var = dyn_cast<clang::VarDecl>(Declared))
        declare(*Var);
    break;
  case clang::Stmt::IfStmtClass:
    scope([&] { ifStatement(*cast<clang::IfStmt>(S)); });
    break;
  case clang::Stmt::WhileStmtClass: {
    const auto *While = cast<clang::WhileStmt>(S);
    loop(nullptr, While->getConditionVariableDeclStmt(), While->getCond(), nullptr,
         [&] { statement(While->getBody()); });
    break;
  }
  case clang::Stmt::ForStmtClass: {
    const auto *For = cast<clang::ForStmt>(S);
    loop(For->getInit(), For->getConditionVariableDeclStmt(), For->getCond(), For->getInc(),
         [&] { statement(For->getBody()); });
    break;
  }
  case clang::Stmt::DoStmtClass:
    doStatement(*cast<clang::DoStmt>(S));
    break;
  case clang::Stmt::CXXForRangeStmtClass:
    scope([&] { rangeFor(*cast<clang::CXXForRangeStmt>(S)); });
    break;
  case clang::Stmt::SwitchStmtClass:
    scope([&] { switchStatement(*cast<clang::SwitchStmt>(S)); });
    break;
  case clang::Stmt::ReturnStmtClass:
    returnStatement(*cast<clang::ReturnStmt>(S));
    break;
  case clang::Stmt::BreakStmtClass:
    jump(Current->Break);
    break;
  case clang::Stmt::ContinueStmtClass:
    jump(Current->Continue);
    break;
  case clang::Stmt::LabelStmtClass:
    label(*cast<clang::LabelStmt>(S));
    break;
  case clang::Stmt::GotoStmtClass:
    gotoStatement(*cast<clang::GotoStmt>(S));
    break;
  default:
    unsupported(*S, K.int32());
  }
}

void Builder::declare(const clang::VarDecl &Declared) {
  if (!Declared.hasLocalStorage())
    return;
  const llvm::SaveAndRestore Inside(InConstant,
                                    InConstant || Declared.isUsableInConstantExpressions(Context));
  const clang::QualType Ty = Declared.getType();
  const Expr *Address = nullptr;
  if (Ty->isReferenceType()) {
    fullExpression([&] {
      Address = place(Declared.getInit()).Address;
      if (Address->HasLoad)
        Address = spill(Address, Declared.getName());
    });
  } else if (const Expr *Constant = Ty->isScalarType() ? nullptr : table(Declared)) {
    Address = Constant;
  } else {
    Address = isBuiltInResult(Declared) ? Current->ResultAddress : allocate(Declared);
    Current->Addresses[&Declared] = Address;
    if (Declared.hasInit())
      fullExpression([&] { initialize({Address}, Ty, Declared.getInit()); });
    else if (Ty->isScalarType()) // Or it would seem to carry a value in from the last iteration.
      store({Address}, K.intConstant(0));
    if (Ty.isDestructedType())
      Cleanups.push_back({Address, Ty});
  }
  Current->Addresses[&Declared] = Address;
  if (const auto *Decomposed = dyn_cast<clang::DecompositionDecl>(&Declared))
    for (const clang::BindingDecl *Binding : Decomposed->flat_bindings())
      if (const clang::VarDecl *Holder = Binding->getHoldingVar())
        declare(*Holder);
}

void Builder::ifStatement(const clang::IfStmt &S) {
  if (S.isConsteval()) {
    statement(S.isNegatedConsteval() != InConstant ? S.getThen() : S.getElse());
    return;
  }
  statement(S.getInit());
  statement(S.getConditionVariableDeclStmt());
  const Expr *Condition = condition(S.getCond());
  const auto Arm = [&](const clang::Stmt *Taken) { scope([&] { statement(Taken); }); };
  // The arm not taken may hold what only a discarded statement may.
  if (Condition->isConstant()) {
    Arm(Condition->isTrue() ? S.getThen() : S.getElse());
    return;
  }
  Block Then = capture([&] { Arm(S.getThen()); });
  emit(makeIf(Here, Condition, std::move(Then), capture([&] { Arm(S.getElse()); })));
}

void Builder::loop(const clang::Stmt *Init, const clang::Stmt *Declaration,
                   const clang::Expr *Condition, const clang::Expr *Step, Action Body) {
  const unsigned Origin = Here;
  const Expr *Continues = K.truth(true);
  const auto Iteration = [&] {
    statement(Declaration);
    const auto Evaluate = [&] { return Condition ? condition(Condition) : K.truth(true); };
    const Expr *Test = choose(seeking(), [&] { return K.truth(true); }, Evaluate);
    if (Out->empty())
      Continues = Test;
    else
      emit(makeIf(Origin, K.logicalNot(Test), capture([&] { jump(Current->Break); })));
    exitable(Current->Continue, "continued", [&] { scope(Body); });
    statement(Step);
  };
  scope([&] {
    statement(Init);
    exitable(Current->Break, "done", [&] {
      Block Repeated = capture([&] { scope(Iteration); });
      emit(makeWhile(Origin, Continues, std::move(Repeated)));
    });
  });
}

void Builder::doStatement(const clang::DoStmt &S) {
  exitable(Current->Break, "done", [&] {
    const Expr *Again = nullptr;
    Block Body = capture([&] {
      exitable(Current->Continue, "continued", [&] { scope([&] { statement(S.getBody()); }); });
      Again = condition(S.getCond());
    });
    if (Again->isFalse()) {
      append(*Out, std::move(Body));
      return;
    }
    Body.push_back(makeIf(Here, K.logicalNot(Again), capture([&] { jump(Current->Break); })));
    emit(makeWhile(Here, K.truth(true), std::move(Body)));
  });
}

void Builder::rangeFor(const clang::CXXForRangeStmt &S) {
  statement(S.getInit());
  statement(S.getRangeStmt());
  statement(S.getBeginStmt());
  statement(S.getEndStmt());
  loop(nullptr, nullptr, S.getCond(), S.getInc(), [&] {
    statement(S.getLoopVarStmt());
    statement(S.getBody());
  });
}

const Expr *Builder::caseMatches(const clang::SwitchCase &Case, const clang::SwitchStmt &S,
                                 const Expr *Value) {
  if (const auto *Labelled = dyn_cast<clang::CaseStmt>(&Case)) {
    const Expr *Low = K.cast(value(Labelled->getLHS()), Value->Ty);
    if (!Labelled->getRHS())
      return K.binary(Op::Eq, Value, Low);
    return K.both(K.binary(Op::Ge, Value, Low),
                  K.binary(Op::Le, Value, K.cast(value(Labelled->getRHS()), Value->Ty)));
  }
  const Expr *None = K.truth(true);
  for (const clang::SwitchCase *Other = S.getSwitchCaseList(); Other;
       Other = Other->getNextSwitchCase())
    if (Other != &Case)
      None = K.both(K.logicalNot(caseMatches(*Other, S, Value)), None);
  return None;
}

/// Each run of statements is an If, entered by its own labels or from the run before it.
void Builder::switchStatement(const clang::SwitchStmt &S) {
  statement(S.getInit());
  statement(S.getConditionVariableDeclStmt());
  const Expr *Value = stable(condition(S.getCond()));
  llvm::SmallVector<const clang::Stmt *> Stmts{S.getBody()};
  if (const auto *Compound = dyn_cast<clang::CompoundStmt>(S.getBody()))
    Stmts.assign(Compound->body_begin(), Compound->body_end());

  exitable(Current->Break, "done", [&] {
    const Expr *Entered = K.truth(false);
    for (const auto *Next = Stmts.begin(); Next != Stmts.end();) {
      const clang::Stmt *First = *Next++;
      for (; isa<clang::SwitchCase>(First); First = cast<clang::SwitchCase>(First)->getSubStmt())
        Entered = K.binary(Op::Or, Entered, caseMatches(*cast<clang::SwitchCase>(First), S, Value));
      Block Run = capture([&] {
        scope([&] {
          statement(First);
          while (Next != Stmts.end() && !isa<clang::SwitchCase>(*Next))
            statement(*Next++);
        });
      });
      const bool Leaves = !Run.empty() && Run.back().is(StmtKind::Exit);
      // Or each case that is fallen into would repeat the tests of all those before it.
      if (!Leaves && !Entered->isConstant())
        Entered = spill(Entered, "entered");
      emit(makeIf(Here, Entered, std::move(Run)));
      if (Leaves)
        Entered = K.truth(false);
    }
  });
}

void Builder::returnStatement(const clang::ReturnStmt &S) {
  const clang::VarDecl *Named = S.getNRVOCandidate();
  if (const clang::Expr *E = S.getRetValue(); E && !(Named && isBuiltInResult(*Named))) {
    fullExpression([&] {
      if (Current->Result) {
        const bool ByReference = Current->Function->getReturnType()->isReferenceType();
        const Expr *Value = ByReference ? place(E).Address : value(E);
        emit(makeAssign(Here, Current->Result, K.cast(Value, Current->Result->Ty)));
      } else if (Current->ResultAddress) {
        initializeAggregate(Current->ResultAddress, E);
      } else {
        discard(E);
      }
    });
  }
  jump(Current->Return);
}

} // namespace unwarp
