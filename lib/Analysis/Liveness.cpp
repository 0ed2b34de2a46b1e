#include "Analysis/Liveness.h"

#include "llvm/ADT/STLExtras.h"

namespace unwarp {

VariableSet assignedIn(llvm::ArrayRef<Stmt> Stmts) {
  VariableSet Assigned;
  walk(Stmts, [&](const Stmt &S) {
    if (S.Target)
      Assigned.set(S.Target->Id);
  });
  return Assigned;
}

bool readsAny(const Expr *E, const VariableSet &Variables) {
  return contains(
      E, [&](const Expr *Node) { return Node->Kind == Op::Read && Variables.test(Node->Var->Id); });
}

static void addReads(const Stmt &S, VariableSet &Live) {
  for (const Expr *Arg : S.Args)
    forEachRead(Arg, [&](const Variable *Read) { Live.set(Read->Id); });
}

/// Turns what is live after the statements into what is live before them.
static void stepBack(llvm::ArrayRef<Stmt> Stmts, VariableSet &Live, Liveness *Record) {
  for (const Stmt &S : llvm::reverse(Stmts)) {
    if (!S.isBranch()) {
      stepBack(S.Body, Live, Record);
      if (S.Target)
        Live.reset(S.Target->Id);
      addReads(S, Live);
      continue;
    }
    BranchLiveness Sets{{}, {}, Live};
    if (S.isLoop()) {
      Live |= liveAtEntry(S.Body);
      addReads(S, Live);
      if (VariableSet Inside = Live; Record)
        stepBack(S.Body, Inside, Record);
    } else {
      Sets.AtElse = Live;
      stepBack(S.Else, Sets.AtElse, Record);
      stepBack(S.Body, Live, Record);
      Live |= Sets.AtElse;
      addReads(S, Live);
    }
    if (Record) {
      Sets.Before = Live;
      (*Record)[&S] = std::move(Sets);
    }
  }
}

VariableSet liveAtEntry(llvm::ArrayRef<Stmt> Stmts) {
  VariableSet Live;
  stepBack(Stmts, Live, nullptr);
  return Live;
}

Liveness analyzeLiveness(const Block &Tree) {
  Liveness Result;
  VariableSet Live;
  stepBack(Tree, Live, &Result);
  return Result;
}

const Expr *Definitions::onlyValue(const Variable *Register) const {
  const auto Found = Of.find(Register);
  if (Found == Of.end() || Found->second.size() != 1 || MaybeUnset.test(Register->Id))
    return nullptr;
  const Stmt &Only = *Found->second.front();
  return Only.is(StmtKind::Assign) ? Only.value() : nullptr;
}

const Expr *Definitions::resolve(const Expr *Root, ExprPool &Pool, const VariableSet &Kept) const {
  constexpr unsigned MaxSize = 160;
  constexpr unsigned MaxDepth = 16;
  llvm::DenseMap<const Expr *, const Expr *> Resolved;
  const std::function<const Expr *(const Expr *, unsigned)> Resolve = [&](const Expr *Whole,
                                                                          unsigned Depth) {
    return Pool.replace(Whole, [&](const Expr *E) -> const Expr * {
      if (E->Kind != Op::Read || Kept.test(E->Var->Id))
        return nullptr;
      if (const Expr *Known = Resolved.lookup(E))
        return Known;
      const Expr *Value = onlyValue(E->Var);
      Value = Value && !Value->HasLoad && Depth < MaxDepth ? Resolve(Value, Depth + 1) : E;
      return Resolved[E] = Value->Size <= MaxSize ? Value : E;
    });
  };
  return Resolve(Root, 0);
}

Definitions findDefinitions(const Block &Tree) {
  Definitions Result;
  Result.MaybeUnset = liveAtEntry(Tree);
  walk(Tree, [&](const Stmt &S) {
    if (S.Target)
      Result.Of[S.Target].push_back(&S);
  });
  return Result;
}

} // namespace unwarp
