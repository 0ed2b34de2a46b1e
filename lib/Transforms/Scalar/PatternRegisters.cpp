// What splitAffineRegisters does for `i + lane`, this does for `i + lane / 4 * 18` and its kin, so
// that the addresses made of them show a constant for each lane.
#include "Transforms/Passes.h"

#include "Analysis/LanePatterns.h"

namespace unwarp {

bool splitPatternRegisters(Block &Tree, Kernel &K, const BlockShape &Shape) {
  const LaneAnalysis Analysis(Tree, Shape, K);
  LanePatterns Patterns(Analysis.Lanes);
  Patterns.findRegisters(Tree);
  const auto Rejoined = [&](const Expr *E) -> const Expr * {
    const Expr *Offset = E->Kind == Op::Read ? Patterns.Registers.lookup(E->Var) : nullptr;
    return Offset ? Patterns.join({E, Offset}) : nullptr;
  };
  walkMutable(Tree, [&](Stmt &S) {
    const std::optional<LanePattern> Value =
        Patterns.Registers.contains(S.Target) ? Patterns.split(S.value()) : std::nullopt;
    for (const Expr *&Arg : S.Args)
      Arg = Value ? Value->Base : K.replace(Arg, Rejoined);
  });
  return !Patterns.Registers.empty();
}

} // namespace unwarp
