#include "Lowering/Plan.h"

#include "Analysis/Hazards.h"
#include "Lowering/Passes.h"
#include "Lowering/Review.h"
#include "Lowering/Shapes.h"

#include <variant>

namespace unwarp {

constexpr UnrollBudget LikelyBudget{.Plain = 3000, .Private = 12000};
/// The general version runs edge blocks and unforeseen launches, so it should compile quickly.
constexpr UnrollBudget GeneralBudget{.Plain = 0, .Private = 400};

static void splitAffineValues(Block &Tree, Kernel &K, const BlockShape &Shape,
                              UnrollBudget Budget) {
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

static std::variant<Version, Remark> makeVersion(Block Tree, const BlockShape &Shape, Kernel &K,
                                                 Remarks &Notes) {
  const bool IsLikely = Shape.SmallGrid;
  const UnrollBudget Budget = IsLikely ? LikelyBudget : GeneralBudget;
  bindBlockSize(Tree, K, Shape);
  simplify(Tree, K);
  // The general version of a kernel with warps knows too little to serve its edge blocks well.
  if (IsLikely && Shape.WholeRows && !usesWarps(Tree))
    assumeInterior(Tree, K, Shape, Notes);
  mapThreadsToLanes(Tree, K, Shape);
  simplify(Tree, K, Budget);
  splitAffineValues(Tree, K, Shape, Budget);
  if (std::optional<Remark> Crossed = findCrossedMeeting(Tree, K))
    return *Crossed;

  interleaveArrays(Tree, K, Notes);
  unlockSharedAtomics(Tree, K);
  Version Result{.Shape = Shape};
  const auto Widen = [&] {
    Result.SmallestIndexedElement =
        std::min(Result.SmallestIndexedElement, widenIndices(Tree, K, Shape));
  };
  Widen();
  splitAffineValues(Tree, K, Shape, {});
  if (IsLikely) {
    peelFullIterations(Tree, K, Shape, Notes);
    simplify(Tree, K, Budget);
  }
  markPerThreadLoops(Tree, K, Shape);
  if (IsLikely) {
    jamIterations(Tree, K, Notes);
    simplify(Tree, K);
  }
  Widen();
  hoistUniformWork(Tree, K, Shape);

  const VariableSet MaybeUnset = liveAtEntry(Tree);
  Result.Levels = schedule(Tree, K, Shape);
  Result.Tree = std::move(Tree);
  Result.Homes = assignStorage(Result.Tree, Result.Levels, MaybeUnset);
  return Result;
}

Plan makePlan(Block Tree, llvm::ArrayRef<BlockSize> LikelySizes, Kernel &K) {
  Plan Result;
  simplify(Tree, K);
  bindArguments(Tree, K);
  simplify(Tree, K);
  if ((Result.Reason = findSpinWait(Tree, K)))
    return Result;
  walk(Tree, [&](const Stmt &S) { Result.Barriers += S.isBarrier() ? 1 : 0; });

  const std::vector<BlockShape> Shapes = chooseShapes(Tree, LikelySizes);
  Result.Versions.reserve(Shapes.size());
  for (const BlockShape &Shape : Shapes) {
    const bool IsFirst = Result.Versions.empty();
    Remarks Notes;
    std::variant<Version, Remark> Made = makeVersion(Tree, Shape, K, Notes);
    if (Remark *Reason = std::get_if<Remark>(&Made)) {
      if (IsFirst) {
        Result.Reason = std::move(*Reason);
        return Result;
      }
      Reason->Message = "blocks of other shapes run on fibers: in them, " + Reason->Message;
      Result.Details.push_back(std::move(*Reason));
      continue;
    }
    Result.Versions.push_back(std::get<Version>(std::move(Made)));
    if (IsFirst) {
      Result.Details = std::move(Notes);
      review(Result.Versions.front(), K, Result.Details);
    }
  }
  // Edge blocks need the general version.
  if (Result.Versions.back().Shape.SmallGrid &&
      llvm::any_of(Result.Versions, [](const Version &Made) {
        return contains(Made.Tree, [](const Stmt &S) { return S.is(StmtKind::Require); });
      })) {
    Result.Reason = Result.Details.back();
    Result.Versions.clear();
  }
  return Result;
}

} // namespace unwarp
