// Inlining leaves a temporary for every argument and result. This gives the user's expressions
// back.
#include "Transforms/Passes.h"

namespace unwarp {

constexpr unsigned MaxInlinedSize = 120;
/// Bounds the work for each statement.
constexpr size_t MaxPending = 48;

using Counts = llvm::DenseMap<const Variable *, unsigned>;

static bool invalidates(const Stmt &S, const Expr *Value) {
  return contains(S, [&](const Stmt &Inner) {
    const bool ChangesMemory = !Inner.is(StmtKind::Assign) && !Inner.isBranch();
    return (Value->HasLoad && ChangesMemory) ||
           (Inner.Target && contains(Value, [&](const Expr *E) { return E->Var == Inner.Target; }));
  });
}

static void inlineIn(Block &Stmts, const Counts &Mentions, Kernel &K) {
  llvm::SmallVector<Stmt *> Pending;
  for (Stmt &S : Stmts) {
    // A loop's condition runs more than once.
    if (!S.isLoop() && !Pending.empty())
      for (const Expr *&Arg : S.Args)
        Arg = K.replace(Arg, [&](const Expr *E) -> const Expr * {
          auto *Found = E->Kind != Op::Read
                            ? Pending.end()
                            : llvm::find_if(Pending, [&](Stmt *P) { return P->Target == E->Var; });
          if (Found == Pending.end())
            return nullptr;
          Stmt *Definition = *Found;
          Pending.erase(Found);
          Definition->Target = nullptr;
          return Definition->value();
        });
    inlineIn(S.Body, Mentions, K);
    inlineIn(S.Else, Mentions, K);
    llvm::erase_if(Pending, [&](const Stmt *P) { return invalidates(S, P->value()); });

    if (!S.is(StmtKind::Assign) || Mentions.lookup(S.Target) != 2 || S.value()->HasVolatile ||
        S.value()->Size > MaxInlinedSize || !(S.Target->Temporary || S.Target->Ty->isBool()))
      continue;
    if (Pending.size() == MaxPending)
      Pending.erase(Pending.begin());
    Pending.push_back(&S);
  }
  llvm::erase_if(Stmts, [](const Stmt &S) { return S.is(StmtKind::Assign) && !S.Target; });
}

void inlineTemporaries(Block &Tree, Kernel &K) {
  // Two mentions are one assignment and one read.
  Counts Mentions;
  walk(Tree, [&](const Stmt &S) {
    if (S.Target)
      ++Mentions[S.Target];
    for (const Expr *Arg : S.Args)
      forEachRead(Arg, [&](const Variable *Read) { ++Mentions[Read]; });
  });
  inlineIn(Tree, Mentions, K);
}

} // namespace unwarp
