#include "Lowering/Passes.h"

#include "Analysis/CountedLoop.h"
#include "Analysis/Liveness.h"

namespace unwarp {

constexpr uint64_t MaxJammedSize = 400;
constexpr int64_t MaxCopies = 8;

void jamIterations(Block &Tree, Kernel &K, Remarks &Notes) {
  const Uniformity Levels = analyzeUniformity(Tree);
  expand(Tree, [&](Stmt S, Block &Out) {
    const bool OnlyComputes =
        S.isLoop() && Levels.of(S) != Level::Lane && llvm::all_of(S.Body, [](const Stmt &Inner) {
          const bool Stores = Inner.is(StmtKind::Store) && Inner.PerThread && !Inner.Volatile;
          return (Inner.is(StmtKind::Assign) || Stores) && !Inner.value()->HasVolatile;
        });
    const std::optional<CountedLoop> Loop = OnlyComputes ? matchCountedLoop(S) : std::nullopt;
    int64_t Copies = Loop ? MaxCopies : 0;
    while (Copies * sizeOf(S.Body) > MaxJammedSize)
      Copies /= 2;
    const auto Varies = [&](const Stmt &Inner) { return Levels.of(Inner) == Level::Lane; };
    if (Loop && Copies > 1 && llvm::any_of(S.Body, Varies)) {
      // The distance is exact in unsigned arithmetic, given the loop's own condition.
      const Expr *Left = K.cast(K.binary(Op::Sub, Loop->Limit, K.read(Loop->Counter)),
                                K.integer(Loop->Limit->Ty->Size, false));
      const Expr *Enough =
          K.binary(Loop->Inclusive ? Op::Ge : Op::Gt, Left, (Copies - 1) * Loop->Step);
      Out.push_back(makeWhile(S.Origin, K.both(S.condition(), Enough), {}));
      for (int64_t Copy = 0; Copy < Copies; ++Copy)
        append(Out.back().Body, S.Body);
      Notes.push_back(
          K.remark(RemarkKind::Transformed, S.Origin,
                   "each lane loop does " + llvm::Twine(Copies) + " iterations of this loop"));
    }
    Out.push_back(std::move(S));
  });
}

} // namespace unwarp
