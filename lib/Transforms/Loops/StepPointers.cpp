// The host compiler can vectorize a loop that one thread runs along its own row, but not through a
// 32-bit index that may wrap.
#include "Transforms/Passes.h"

#include "Analysis/PrivateAccesses.h"
#include "Analysis/StridedAccesses.h"

namespace unwarp {

/// Each takes a register.
constexpr size_t MaxSteppedPointers = 10;

static void stepPointersOf(Stmt &Loop, Kernel &K, Block &Before, uint64_t &SmallestElement) {
  llvm::DenseMap<const Expr *, const Expr *> Pointers;
  Block Steps;
  const auto Strided = findStridedAccesses(Loop, K);
  if (Strided.empty() || Strided.size() > MaxSteppedPointers)
    return;
  for (const auto &[Written, Each] : Strided) {
    const auto Size = static_cast<int64_t>(Written->Ty->Element->Size);
    if (!Each.MayWrap || Each.BytesPerIteration % Size != 0)
      continue;
    SmallestElement = std::min<uint64_t>(SmallestElement, Size);
    const Expr *Pointer = K.spill(accessName(Written) + "_next", Each.Address, Loop.Origin, Before);
    Steps.push_back(makeAssign(Loop.Origin, Pointer->Var,
                               K.element(Pointer, K.intConstant(Each.BytesPerIteration / Size))));
    Pointers[Written] = Pointer;
  }
  K.replaceAll(Loop.Body, [&](const Expr *E) { return Pointers.lookup(E); });
  Loop.Body.insert(Loop.Body.end() - 1, Steps.begin(), Steps.end());
}

static void stepPointersIn(Block &Stmts, bool PerThread, Kernel &K, uint64_t &SmallestElement) {
  for (Stmt &S : std::exchange(Stmts, {})) {
    const bool IsAlone = PerThread || S.PerThread;
    if (S.isLoop() && IsAlone && !containsLoop(S.Body)) {
      stepPointersOf(S, K, Stmts, SmallestElement);
    } else {
      stepPointersIn(S.Body, IsAlone, K, SmallestElement);
      stepPointersIn(S.Else, IsAlone, K, SmallestElement);
    }
    Stmts.push_back(std::move(S));
  }
}

uint64_t stepPointers(Block &Tree, Kernel &K) {
  uint64_t SmallestElement = UINT64_MAX;
  stepPointersIn(Tree, false, K, SmallestElement);
  return SmallestElement;
}

} // namespace unwarp
