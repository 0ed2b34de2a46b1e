#include "Vectorize/SpreadPrefetches.h"

#include "Transforms/Memory/Prefetch.h"

namespace unwarp {

static bool prefetchesRun(const Stmt &S) { return S.isPrefetch() && S.Args[1]->isConstant(); }

/// Moves the prefetches into the loop, if each of its vectors gets a fair share of them.
static void spreadInto(Stmt &Loop, Block &Before, Kernel &K, uint64_t Width) {
  constexpr uint64_t MinVectors = 4;
  if (!Loop.Vector || !Loop.Args[0]->isFalse() || !Loop.Args[1]->isConstant() ||
      Loop.Args[1]->Bits < MinVectors * Width)
    return;
  const uint64_t Lanes = Loop.Args[1]->Bits;
  // A later assignment could change what a prefetch fetches, but nothing that the kernel computes.
  const auto Straight = llvm::find_if(llvm::reverse(Before), [](const Stmt &S) {
                          return !S.is(StmtKind::Assign) && !prefetchesRun(S);
                        }).base();
  const auto Shared = std::stable_partition(Straight, Before.end(), [&](const Stmt &S) {
    return !prefetchesRun(S) || S.Args[1]->Bits % Lanes != 0 ||
           S.Args[1]->Bits / Lanes * Width < CacheLine / 2;
  });
  for (Stmt &S : llvm::make_range(Shared, Before.end())) {
    const auto ForLane = static_cast<int64_t>(S.Args[1]->Bits / Lanes);
    S.Args = {bytesPast(S.address(), K.binary(Op::Mul, K.builtin(Builtin::Lane), ForLane), K),
              K.intConstant(ForLane * static_cast<int64_t>(Width))};
  }
  Loop.Body.insert(Loop.Body.begin(), Shared, Before.end());
  Before.erase(Shared, Before.end());
}

void spreadPrefetches(Block &Tree, Kernel &K, const BlockShape &Shape) {
  if (Shape.target().hasVectors())
    expand(Tree, [&](Stmt S, Block &Out) {
      spreadInto(S, Out, K, Shape.target().Lanes);
      Out.push_back(std::move(S));
    });
}

} // namespace unwarp
