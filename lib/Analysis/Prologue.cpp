#include "Analysis/Prologue.h"

namespace unwarp {

Prologue::Prologue(llvm::ArrayRef<Stmt> Tree, const Definitions &Defined, const Uniformity &Levels,
                   ExprPool &Pool)
    : Defined(Defined), Levels(Levels), Pool(Pool) {
  for (const Stmt &S : Tree) {
    const bool IsHarmless = S.is(StmtKind::Assign) && (!S.value()->HasLoad || isFixed(S.value()));
    if (!IsHarmless && !S.is(StmtKind::Require))
      break;
    if (S.Target && Defined.onlyValue(S.Target) && Levels.of(S.Target) == Level::Block)
      Available.set(S.Target->Id);
    ++Length;
  }
}

bool Prologue::isFixed(const Expr *Root) const {
  return !contains(Root, [&](const Expr *E) {
    if (E->Kind == Op::Load) {
      const Variable *Object = rootObject(E->arg(0));
      return !Object || !Object->isReadOnly() || !constantOffset(E->arg(0));
    }
    if (E->Kind == Op::Builtin)
      return Levels.of(E) != Level::Block;
    return E->Kind == Op::Read && !Available.test(E->Var->Id);
  });
}

const Expr *Prologue::resolve(const Expr *Root) const {
  return Defined.resolve(Root, Pool, Available);
}

const Expr *inTermsOfLaunch(const Expr *Value, const Definitions &Defined, ExprPool &Pool) {
  const Expr *Result = Pool.replace(Defined.resolve(Value, Pool), [&](const Expr *E) {
    const Expr *Loaded = E->Kind == Op::Read ? Defined.onlyValue(E->Var) : nullptr;
    return Loaded && Loaded->Kind == Op::Load ? Loaded : nullptr;
  });
  const bool Varies = contains(Result, [](const Expr *E) {
    if (E->Kind == Op::Load)
      return !rootObject(E->arg(0)) || !constantOffset(E->arg(0));
    if (E->Kind == Op::Builtin)
      return E->builtin() < Builtin::BlockDimX || E->builtin() > Builtin::GridDimZ;
    return E->Kind == Op::Read || (E->Var && E->Var->Where != Space::Argument);
  });
  return Varies ? nullptr : Result;
}

size_t prologueLength(const Block &Tree, ExprPool &Pool) {
  return Prologue(Tree, findDefinitions(Tree), analyzeUniformity(Tree), Pool).Length;
}

} // namespace unwarp
