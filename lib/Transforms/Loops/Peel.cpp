// `for (i = threadIdx.x; i < n; i += stride)` becomes a sweep over whole rows, and a masked loop
// for what is left.
#include "Transforms/Passes.h"

#include "Analysis/CheckWidening.h"
#include "Analysis/SpinWaits.h"

namespace unwarp {
namespace {

constexpr uint64_t MaxPeeledSize = 4000;

struct Peeler {
  /// A condition at level `Fixed` under which all threads of the block, or of the row, go on.
  const Expr *allContinue(const Expr *Condition, Level Fixed) const {
    const auto IsFixed = [&](const Expr *E) { return Levels.of(E) <= Fixed; };
    const auto Index = [&](const Expr *E) -> std::optional<WrappedInterval> {
      if (E->is(Builtin::Lane))
        return intervalBelow(laneCount(Bounds.Shape, K), E->Ty, K);
      if (E->is(Builtin::Row))
        return intervalBelow(rowCount(Bounds.Shape, K), E->Ty, K);
      return std::nullopt;
    };
    const Expr *All = K.truth(true);
    for (const Expr *Term : operandsOf(Op::And, Condition)) {
      const Expr *Test =
          IsFixed(Term) ? Term : CheckWidener{IsFixed, Index, Bounds, K}.alwaysHolds(Term);
      if (!Test)
        return nullptr;
      All = K.both(All, Test);
    }
    return All;
  }

  void run(Block &Stmts) {
    Block Result;
    for (Stmt &S : Stmts) {
      const Expr *All = nullptr;
      if (S.isLoop() && Levels.varies(S.condition()) && sizeOf(S.Body) <= MaxPeeledSize) {
        All = allContinue(S.condition(), Level::Block);
        // Rows must not part ways around a barrier or a wait any more than the user's threads do.
        if (!All && !containsBarrier(S.Body) && !contains(S.Body, isWaitPoint))
          All = allContinue(S.condition(), Level::Row);
      }
      if (All && !All->isFalse()) {
        Result.push_back(makeWhile(S.Origin, All, S.Body));
        run(Result.back().Body);
        Notes.push_back(K.remark(RemarkKind::Transformed, S.Origin,
                                 "this loop runs without a mask while every lane takes part"));
      } else {
        run(S.Body);
        run(S.Else);
      }
      S.Remainder = All != nullptr;
      Result.push_back(std::move(S));
    }
    Stmts = std::move(Result);
  }

  Kernel &K;
  const Uniformity Levels;
  const Ranges Bounds;
  Remarks &Notes;
};

} // namespace

void peelFullIterations(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes) {
  Peeler{K, analyzeUniformity(Tree), Ranges(Tree, Shape), Notes}.run(Tree);
}

} // namespace unwarp
