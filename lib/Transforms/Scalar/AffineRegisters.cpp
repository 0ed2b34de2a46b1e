// After this, `i` is the index of the row's first lane and each use of it reads `i + lane`. Nothing
// is stored per lane, and addresses show that they are contiguous.
#include "Transforms/Passes.h"

#include "Analysis/Affine.h"

namespace unwarp {

/// A register that only ever holds widened values keeps them narrow, where they may be affine.
static void narrowRegisters(Block &Tree, Kernel &K, const AffineAxis &Axis) {
  llvm::DenseMap<const Variable *, const Type *> Sources;
  walk(Tree, [&](const Stmt &S) {
    if (!S.Target)
      return;
    const bool Widens = S.is(StmtKind::Assign) && S.value()->isWidening() &&
                        !Axis.Strides.contains(S.Target) && Axis.Levels.varies(S.value());
    const Type *From = Widens ? S.value()->arg(0)->Ty : nullptr;
    if (const Type *&Known = Sources.try_emplace(S.Target, From).first->second; Known != From)
      Known = nullptr;
  });
  llvm::DenseMap<const Variable *, const Variable *> Narrowed;
  walkMutable(Tree, [&](Stmt &S) {
    const Type *From = S.Target ? Sources.lookup(S.Target) : nullptr;
    if (!From || From->Size != 4)
      return;
    const Variable *&Narrow = Narrowed[S.Target];
    Narrow = Narrow ? Narrow : K.addVariable(S.Target->Name, From);
    S = makeAssign(S.Origin, Narrow, S.value()->arg(0));
  });
  K.replaceAll(Tree, [&](const Expr *E) -> const Expr * {
    const Variable *Narrow = E->Kind == Op::Read ? Narrowed.lookup(E->Var) : nullptr;
    return Narrow ? K.cast(K.read(Narrow), E->Ty) : nullptr;
  });
}

bool splitAffineRegisters(Block &Tree, Kernel &K, const BlockShape &Shape, Level Along) {
  const Uniformity Levels = analyzeUniformity(Tree);
  const Ranges Bounds(Tree, Shape);
  AffineAxis Axis{Along, Levels, Bounds, K};
  Axis.findRegisters(Tree);
  const auto Rejoined = [&](const Expr *E) -> const Expr * {
    const auto Found = E->Kind == Op::Read ? Axis.Strides.find(E->Var) : Axis.Strides.end();
    return Found == Axis.Strides.end() ? nullptr : Axis.join({E, Found->second});
  };
  walkMutable(Tree, [&](Stmt &S) {
    const std::optional<Affine> Value =
        Axis.Strides.contains(S.Target) ? Axis.split(S.value()) : std::nullopt;
    for (const Expr *&Arg : S.Args)
      Arg = Value ? Value->Base : K.replace(Arg, Rejoined);
  });
  const uint64_t Before = sizeOf(Tree);
  if (Along == Level::Lane)
    narrowRegisters(Tree, K, Axis);
  return !Axis.Strides.empty() || sizeOf(Tree) != Before;
}

void splitAffineValues(Block &Tree, Kernel &K, const BlockShape &Shape, Unrolling Budget) {
  // A folded quotient or remainder can be affine in its turn.
  constexpr unsigned MaxRounds = 4;
  bool Changed = true;
  for (unsigned Round = 0; Changed && Round < MaxRounds; ++Round) {
    Changed = splitAffineRegisters(Tree, K, Shape, Level::Lane);
    if (Shape.rows() != 1)
      Changed |= splitAffineRegisters(Tree, K, Shape, Level::Row);
    foldByRanges(Tree, K, Shape);
    simplify(Tree, K, Budget);
  }
}

} // namespace unwarp
