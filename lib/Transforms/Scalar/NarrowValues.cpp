// g++ gives all the vectors of a loop one size, which its narrowest type must fill: one byte in a
// loop of 16 lanes leaves four floats in each. So lane loops compute in words, and a row's bytes
// are extended ahead of them.
#include "Transforms/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/Liveness.h"
#include "Analysis/PrivateAccesses.h"
#include "Analysis/VectorCost.h"

#include "llvm/ADT/MapVector.h"

namespace unwarp {

static bool isNarrow(const Type *Ty) { return Ty->isInt() && Ty->Size < 4; }

static bool extendsNarrow(const Expr *E) {
  return E->Kind == Op::Cast && isNarrow(E->arg(0)->Ty) && !isNarrow(E->Ty);
}

/// The value of a narrow expression as an `int`, if possible without any narrow step.
static const Expr *asWord(const Expr *E, Kernel &K) {
  if (E->Kind == Op::Select)
    return K.select(E->arg(0), asWord(E->arg(1), K), asWord(E->arg(2), K));
  if (E->Kind != Op::Cast || E->arg(0)->Ty->isPointer())
    return K.cast(E, K.int32());
  const Expr *From = E->arg(0);
  if (From->Ty->isFloat())
    From = K.cast(From, K.integer(4, E->Ty->Signed));
  const Expr *Word = isNarrow(From->Ty) ? asWord(From, K) : K.cast(From, K.int32());
  const int64_t Spare = 32 - E->Ty->bits();
  const auto Shift = [&](Op Kind, const Expr *Value) {
    return K.binary(Kind, Value, K.constant(K.uint32(), Spare));
  };
  return E->Ty->Signed ? Shift(Op::Shr, Shift(Op::Shl, Word))
                       : K.binary(Op::BitAnd, Word, UINT32_MAX >> Spare);
}

void widenNarrowRegisters(Block &Tree, Kernel &K) {
  const Uniformity Levels = analyzeUniformity(Tree);
  const Definitions Defined = findDefinitions(Tree);
  llvm::DenseMap<const Variable *, const Variable *> Wide;
  walk(Tree, [&](const Stmt &S) {
    if (!S.Target || !isNarrow(S.Target->Ty) || Levels.of(S.Target) != Level::Lane ||
        Wide.contains(S.Target) ||
        !llvm::all_of(Defined.Of.find(S.Target)->second,
                      [](const Stmt *Each) { return Each->is(StmtKind::Assign); }))
      return;
    Variable *Register = K.cloneVariable(S.Target);
    Register->Ty = K.int32();
    Wide[S.Target] = Register;
  });

  const auto WideRead = [&](const Expr *E) -> const Expr * {
    const Variable *Register = E->Kind == Op::Read ? Wide.lookup(E->Var) : nullptr;
    return Register ? K.read(Register) : nullptr;
  };
  walkMutable(Tree, [&](Stmt &S) {
    for (const Expr *&Arg : S.Args)
      Arg = K.rewrite(Arg, [&](const Expr *E) {
        return extendsNarrow(E) && Levels.varies(E) ? K.cast(asWord(E->arg(0), K), E->Ty) : E;
      });
    if (const Variable *Register = Wide.lookup(S.Target)) {
      S.Target = Register;
      S.Args[0] = asWord(S.value(), K);
    }
  });
  K.replaceAll(Tree, [&](const Expr *E) -> const Expr * {
    const Expr *Word = WideRead(extendsNarrow(E) ? E->arg(0) : E);
    return Word ? K.cast(Word, E->Ty) : nullptr;
  });
}

static void extendLoadsIn(Block &Stmts, const AffineAxis &Lanes, Kernel &K) {
  llvm::MapVector<const Expr *, const Expr *> Extended;
  for (Stmt &S : std::exchange(Stmts, {})) {
    const std::function<const Expr *(const Expr *)> Extend = [&](const Expr *E) {
      const Expr *Load = extendsNarrow(E) && E->arg(0)->Kind == Op::Load ? E->arg(0) : nullptr;
      if (Load && !Load->HasVolatile && underfillsVectors(Load->arg(0), Lanes)) {
        const Expr *&Word = Extended[Load];
        if (!Word) {
          Stmts.push_back({.Kind = StmtKind::Extend, .Origin = S.Origin, .Args = {Load->arg(0)}});
          Word = K.spill(accessName(Load->arg(0)) + "_value", K.cast(Load, K.int32()), S.Origin,
                         Stmts.back().Body);
        }
        return K.cast(Word, E->Ty);
      }
      llvm::SmallVector<const Expr *, 3> Args;
      for (const Expr *Arg : E->Args)
        Args.push_back(E->chooses() && !Args.empty() ? Arg : Extend(Arg));
      return K.rebuild(E, Args);
    };
    if (S.isBranch() && Lanes.Levels.of(S) != Level::Lane) {
      extendLoadsIn(S.Body, Lanes, K);
      extendLoadsIn(S.Else, Lanes, K);
    } else if (!S.isLoop() && !S.isRowLoad() && !isScalar(S, false, Lanes)) {
      for (const Expr *&Arg : S.Args)
        Arg = Extend(Arg);
    }
    const VariableSet Changed = assignedIn(S);
    Extended.remove_if([&](const auto &Entry) {
      return !S.is(StmtKind::Assign) || readsAny(Entry.first, Changed);
    });
    Stmts.push_back(std::move(S));
  }
}

void extendNarrowLoads(Block &Tree, Kernel &K, const BlockShape &Shape) {
  extendLoadsIn(Tree, LaneAnalysis(Tree, Shape, K).Lanes, K);
}

} // namespace unwarp
