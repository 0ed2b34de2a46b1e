#include "IR/Stmt.h"

namespace unwarp {

Stmt makeAssign(unsigned Origin, const Variable *Target, const Expr *Value) {
  return {.Kind = StmtKind::Assign, .Origin = Origin, .Target = Target, .Args = {Value}};
}

Stmt makeStore(unsigned Origin, const Expr *Address, const Expr *Value) {
  return {.Kind = StmtKind::Store, .Origin = Origin, .Args = {Address, Value}};
}

Stmt makeIf(unsigned Origin, const Expr *Condition, Block Then, Block Else) {
  return {.Kind = StmtKind::If,
          .Origin = Origin,
          .Args = {Condition},
          .Body = std::move(Then),
          .Else = std::move(Else)};
}

Stmt makeWhile(unsigned Origin, const Expr *Condition, Block Body) {
  return {.Kind = StmtKind::While, .Origin = Origin, .Args = {Condition}, .Body = std::move(Body)};
}

Block blockOf(Stmt Only) {
  Block Result;
  Result.push_back(std::move(Only));
  return Result;
}

void append(Block &To, Block From) {
  To.insert(To.end(), std::make_move_iterator(From.begin()), std::make_move_iterator(From.end()));
}

void walk(llvm::ArrayRef<Stmt> Stmts, llvm::function_ref<void(const Stmt &)> Visit) {
  for (const Stmt &S : Stmts) {
    Visit(S);
    walk(S.Body, Visit);
    walk(S.Else, Visit);
  }
}

void walkMutable(llvm::MutableArrayRef<Stmt> Stmts, llvm::function_ref<void(Stmt &)> Visit) {
  for (Stmt &S : Stmts) {
    Visit(S);
    walkMutable(S.Body, Visit);
    walkMutable(S.Else, Visit);
  }
}

void walk(const Expr *Root, llvm::function_ref<void(const Expr *)> Visit) {
  Visit(Root);
  for (const Expr *Arg : Root->Args)
    walk(Arg, Visit);
}

bool contains(llvm::ArrayRef<Stmt> Stmts, llvm::function_ref<bool(const Stmt &)> Matches) {
  return llvm::any_of(Stmts, [&](const Stmt &S) {
    return Matches(S) || contains(S.Body, Matches) || contains(S.Else, Matches);
  });
}

bool contains(const Expr *Root, llvm::function_ref<bool(const Expr *)> Matches) {
  return Matches(Root) ||
         llvm::any_of(Root->Args, [&](const Expr *Arg) { return contains(Arg, Matches); });
}

bool containsBarrier(llvm::ArrayRef<Stmt> Stmts) {
  return contains(Stmts, [](const Stmt &S) { return S.isBarrier(); });
}

bool containsMeeting(llvm::ArrayRef<Stmt> Stmts) {
  return contains(Stmts, [](const Stmt &S) { return S.isMeeting(); });
}

bool containsLoop(llvm::ArrayRef<Stmt> Stmts) {
  return contains(Stmts, [](const Stmt &S) { return S.isLoop(); });
}

void walkExprs(llvm::ArrayRef<Stmt> Stmts, llvm::function_ref<void(const Expr *)> Visit) {
  walk(Stmts, [&](const Stmt &S) {
    for (const Expr *Arg : S.Args)
      walk(Arg, Visit);
  });
}

void walkAccesses(llvm::ArrayRef<Stmt> Stmts, llvm::function_ref<void(const Expr *, bool)> Visit) {
  walkExprs(Stmts, [&](const Expr *E) {
    if (E->Kind == Op::Load)
      Visit(E->arg(0), false);
  });
  walk(Stmts, [&](const Stmt &S) {
    if (S.is(StmtKind::Store))
      Visit(S.address(), true);
  });
}

void walkCertainLoads(const Expr *Root, llvm::function_ref<void(const Expr *)> Visit) {
  for (const Expr *Arg : Root->chooses() ? Root->Args.take_front() : Root->Args)
    walkCertainLoads(Arg, Visit);
  if (Root->Kind == Op::Load)
    Visit(Root);
}

void walkCertainAccesses(llvm::ArrayRef<Stmt> Stmts, llvm::function_ref<void(const Expr *)> Visit) {
  for (const Stmt &S : Stmts) {
    for (const Expr *Arg : S.Args)
      walkCertainLoads(Arg, [&](const Expr *Load) { Visit(Load->arg(0)); });
    if (S.is(StmtKind::Store))
      Visit(S.address());
  }
}

void forEachRead(const Expr *Root, llvm::function_ref<void(const Variable *)> Visit) {
  if (Root->Kind == Op::Read)
    Visit(Root->Var);
  for (const Expr *Arg : Root->Args)
    forEachRead(Arg, Visit);
}

void expand(Block &Stmts, llvm::function_ref<void(Stmt, Block &)> Expand) {
  Block Result;
  Result.reserve(Stmts.size());
  for (Stmt &S : Stmts) {
    expand(S.Body, Expand);
    expand(S.Else, Expand);
    Expand(std::move(S), Result);
  }
  Stmts = std::move(Result);
}

uint64_t sizeOf(llvm::ArrayRef<Stmt> Stmts) {
  uint64_t Size = 0;
  walk(Stmts, [&](const Stmt &S) {
    ++Size;
    for (const Expr *Arg : S.Args)
      Size += Arg->Size;
  });
  return Size;
}

} // namespace unwarp
