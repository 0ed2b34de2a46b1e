#include "Transforms/Loops/UnrollAndJam.h"

#include "Analysis/CountedLoop.h"
#include "Analysis/Liveness.h"
#include "Transforms/Passes.h"

namespace unwarp {

bool addsToItself(const Stmt &S) {
  return S.is(StmtKind::Assign) && S.value()->Kind == Op::Add && S.value()->arg(0)->Var == S.Target;
}

static unsigned countSums(llvm::ArrayRef<Stmt> Stmts) {
  VariableSet Sums;
  for (const Stmt &S : Stmts)
    if (addsToItself(S))
      Sums.set(S.Target->Id);
  return Sums.count();
}

bool isTileOfSums(llvm::ArrayRef<Stmt> Stmts) {
  constexpr unsigned MaxInRegisters = 20;
  return countSums(Stmts) > MaxInRegisters;
}

/// In tree nodes. The loops that gain the most from their copies may grow the most.
static uint64_t maxJammedSize(const Block &Body, const AffineAxis &Lanes) {
  bool Gathers = false;
  walkAccesses(Body, [&](const Expr *Address, bool) {
    Gathers |= classifyAccess(Address, Lanes) >= Access::Strided;
  });
  constexpr unsigned ManySums = 8;
  return isTileOfSums(Body) ? 6000 : countSums(Body) > ManySums ? 1600 : Gathers ? 800 : 400;
}

int64_t jamFactor(const Stmt &Loop, const AffineAxis &Lanes) {
  constexpr int64_t MaxCopies = 8;
  const auto OnlyComputes = [](const Stmt &S) {
    const bool Stores = S.is(StmtKind::Store) && S.PerThread && !S.Volatile;
    return (S.is(StmtKind::Assign) || Stores) && !S.value()->HasVolatile;
  };
  const auto Varies = [&](const Stmt &S) { return Lanes.Levels.of(S) == Level::Lane; };
  if (!Loop.isLoop() || Varies(Loop) || !llvm::all_of(Loop.Body, OnlyComputes) ||
      llvm::none_of(Loop.Body, Varies) || !matchCountedLoop(Loop))
    return 1;
  const uint64_t Fit = maxJammedSize(Loop.Body, Lanes) / sizeOf(Loop.Body);
  return static_cast<int64_t>(llvm::bit_floor(std::clamp<uint64_t>(Fit, 1, MaxCopies)));
}

/// The loop for as long as `Copies` more iterations are left.
static Stmt jamUniform(const Stmt &Loop, int64_t Copies, Kernel &K) {
  const CountedLoop Counted = *matchCountedLoop(Loop);
  // The distance is exact in unsigned arithmetic, given the loop's own condition.
  const Expr *Left = K.cast(K.binary(Op::Sub, Counted.Limit, K.read(Counted.Counter)),
                            K.integer(Counted.Limit->Ty->Size, false));
  const Expr *Enough =
      K.binary(Counted.Inclusive ? Op::Ge : Op::Gt, Left, (Copies - 1) * Counted.Step);
  Stmt Jammed = makeWhile(Loop.Origin, K.both(Loop.condition(), Enough), {});
  for (int64_t Copy = 0; Copy < Copies; ++Copy)
    append(Jammed.Body, Loop.Body);
  return Jammed;
}

void unrollAndJam(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes) {
  const auto &[Levels, Bounds, Lanes] = LaneAnalysis(Tree, Shape, K);
  expand(Tree, [&](Stmt S, Block &Out) {
    if (const int64_t Copies = jamFactor(S, Lanes); Copies > 1) {
      Out.push_back(jamUniform(S, Copies, K));
      Notes.push_back(
          K.remark(RemarkKind::Transformed, S.Origin,
                   "each lane loop does " + llvm::Twine(Copies) + " iterations of this loop"));
    }
    Out.push_back(std::move(S));
  });
}

} // namespace unwarp
