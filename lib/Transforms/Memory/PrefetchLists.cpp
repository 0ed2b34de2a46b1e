// Threads that each walk a short list, as in a graph, gather its elements. A gather waits for one
// miss after another, so both ends of each list are fetched first.
#include "Transforms/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/CountedLoop.h"
#include "Analysis/StridedAccesses.h"
#include "Transforms/Memory/Prefetch.h"

namespace unwarp {

static llvm::SmallVector<const Expr *> endsOfLists(const Stmt &Loop, const AffineAxis &Lanes,
                                                   Kernel &K) {
  const std::optional<CountedLoop> Counted = matchCountedLoop(Loop);
  llvm::SmallVector<const Expr *> Ends;
  if (!Counted || !Lanes.Levels.varies(Counted->Limit) || Lanes.split(Counted->Limit))
    return Ends;
  const Expr *Last = K.binary(Op::Sub, Counted->Limit, Counted->Inclusive ? 0 : 1);
  for (const auto &[Written, Moves] : findStridedAccesses(Loop, K))
    if (!rootObject(Written) && classifyAccess(Written, Lanes) == Access::Scattered &&
        Moves.BytesPerIteration == static_cast<int64_t>(Written->Ty->Element->Size))
      llvm::append_values(Ends, Moves.Address, K.replace(Moves.Address, [&](const Expr *E) {
        return E->Var == Counted->Counter ? Last : nullptr;
      }));
  return Ends;
}

static void prefetchListsIn(Block &Stmts, const AffineAxis &Lanes, Kernel &K) {
  for (Stmt &S : std::exchange(Stmts, {})) {
    if (!S.PerThread) {
      prefetchListsIn(S.Body, Lanes, K);
      prefetchListsIn(S.Else, Lanes, K);
    }
    if (S.isLoop() && !S.PerThread)
      for (const Expr *End : endsOfLists(S, Lanes, K))
        Stmts.push_back(makePrefetch(S.Origin, End, K.intConstant(1), K));
    Stmts.push_back(std::move(S));
  }
}

void prefetchLists(Block &Tree, Kernel &K, const BlockShape &Shape) {
  if (containsLoop(Tree))
    prefetchListsIn(Tree, LaneAnalysis(Tree, Shape, K).Lanes, K);
}

} // namespace unwarp
