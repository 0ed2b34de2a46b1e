#include "Vectorize/SpreadPrefetches.h"

namespace unwarp {

static bool prefetchesRun(const Stmt &S) {
  return S.is(StmtKind::Call) && S.Function->Name == "lanes::prefetch" && S.Args[1]->isConstant();
}

static void spreadIn(Block &Body, Kernel &K, uint64_t Width) {
  constexpr uint64_t CacheLine = 64, MinVectors = 4;
  const auto Loop = llvm::find_if_not(Body, prefetchesRun);
  if (Loop == Body.end() || !Loop->Vector || !Loop->Args[0]->isFalse() ||
      !Loop->Args[1]->isConstant() || Loop->Args[1]->Bits < MinVectors * Width)
    return;
  const uint64_t Lanes = Loop->Args[1]->Bits;
  const auto Shared = std::stable_partition(Body.begin(), Loop, [&](const Stmt &S) {
    return S.Args[1]->Bits % Lanes != 0 || S.Args[1]->Bits / Lanes * Width < CacheLine / 2;
  });
  for (Stmt &S : llvm::make_range(Shared, Loop)) {
    const auto ForLane = static_cast<int64_t>(S.Args[1]->Bits / Lanes);
    S.Args = {K.element(K.castToPointer(S.Args[0], K.byte()),
                        K.binary(Op::Mul, K.builtin(Builtin::Lane), ForLane)),
              K.intConstant(ForLane * static_cast<int64_t>(Width))};
  }
  Loop->Body.insert(Loop->Body.begin(), Shared, Loop);
  Body.erase(Shared, Loop);
}

void spreadPrefetches(Block &Tree, Kernel &K, const BlockShape &Shape) {
  if (Shape.target().hasVectors())
    walkMutable(Tree, [&](Stmt &S) {
      if (S.isLoop())
        spreadIn(S.Body, K, Shape.target().Lanes);
    });
}

} // namespace unwarp
