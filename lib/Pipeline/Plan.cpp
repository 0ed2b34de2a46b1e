#include "Pipeline/Plan.h"

#include "Pipeline/OptimizationRemarks.h"
#include "Pipeline/PassRunner.h"
#include "Pipeline/Shapes.h"
#include "Transforms/Passes.h"

namespace unwarp {

/// Kernels that take threadIdx.x for the row of a matrix do better with their lanes along y.
static BlockShape orient(const Block &Tree, const BlockShape &Shape, Kernel &K) {
  const auto Score = [&](const BlockShape &Tried) {
    Block Copy = Tree;
    bindBlockSize(Copy, K, Tried);
    mapThreadsToLanes(Copy, K, Tried);
    simplify(Copy, K);
    splitAffineValues(Copy, K, Tried, {});
    widenIndices(Copy, K, Tried);
    splitAffineValues(Copy, K, Tried, {});
    return contiguity(Copy, K, Tried);
  };
  const std::optional<BlockShape> Other = transposed(Tree, Shape);
  return Other && Score(Shape) < 0 && Score(*Other) > 0 ? *Other : Shape;
}

/// In tree nodes. The host compiler takes about a second for each 5,000.
constexpr uint64_t MaxVersionSize = 150'000;

/// Each version is a copy for the host compiler to work through. This spares a large file those
/// that it plainly cannot afford.
static unsigned versionsFor(const Block &Tree, size_t KernelsInFile, unsigned Most) {
  constexpr uint64_t Budget = 32'000;
  return static_cast<unsigned>(
      std::clamp<uint64_t>(Budget / (sizeOf(Tree) * KernelsInFile + 1), 1, Most));
}

static Plan makeVersions(Lowering Common, llvm::ArrayRef<BlockSize> LikelySizes,
                         unsigned MaxVersions, PassRunner &Passes) {
  Kernel &K = Common.K;
  Plan Result;
  walk(Common.Tree, [&](const Stmt &S) { Result.Barriers += S.isBarrier() ? 1 : 0; });
  Result.Indexed = findIndexedPointers(Common.Tree, K);
  const Expr *NeverWaits = std::exchange(Common.Provided, K.truth(true));

  // The general version comes first here, since the others leave their edge blocks to it. That of a
  // kernel with warps knows too little to serve them well.
  const std::vector<BlockShape> Shapes =
      chooseShapes(Common.Tree, LikelySizes, Common.Shape.Machine, MaxVersions);
  bool ServesEdges = false;
  Result.Versions.reserve(Shapes.size());
  for (const BlockShape &Shape : llvm::reverse(Shapes)) {
    Lowering Made = Common;
    Made.MayRequire = ServesEdges && Shape.WholeRows;
    {
      const llvm::TimeRegion Timed(Passes.timer("orient"));
      Made.Shape = orient(Common.Tree, Shape, K);
    }
    Passes.run(versionPasses(), Made);
    if (!Made.Refusal && sizeOf(Made.Tree) > MaxVersionSize)
      Made.Refusal = K.remark(RemarkKind::TooLarge, 0, "its loops would take too long to compile");
    const bool IsLikeliest = &Shape == &Shapes.front();
    if (Made.Refusal) {
      if (IsLikeliest)
        return {.Reason = std::move(Made.Refusal)};
      Made.Refusal->Message.insert(0, "blocks of other shapes run on fibers: in them, ");
      Result.Details = {std::move(*Made.Refusal)};
      continue;
    }
    ServesEdges |= !Shape.Likely && !usesWarps(Common.Tree) && Made.Provided->isTrue() &&
                   Made.Shape.Fibers == BlockShape::None;
    Made.Provided = K.both(NeverWaits, Made.Provided);
    if (IsLikeliest && !NeverWaits->isTrue())
      Made.Notes.push_back(K.remark(RemarkKind::Specialized, 0,
                                    "a launch runs on fibers unless the steps of its counters are "
                                    "positive, and the arrays that it polls are passed only once"));
    if (IsLikeliest) {
      llvm::append_range(Result.Details, Made.Notes);
      addOptimizationRemarks(Made, K, Result.Details);
    }
    Result.Versions.push_back(std::move(static_cast<Version &>(Made)));
  }
  std::reverse(Result.Versions.begin(), Result.Versions.end());
  return Result;
}

Plan makePlan(Lowering Common, llvm::ArrayRef<BlockSize> LikelySizes, size_t KernelsInFile,
              Effort Spent, PassRunner &Passes) {
  Passes.inspect("import", Common);
  Passes.run(kernelPasses(), Common);
  if (Common.Refusal)
    return {.Reason = std::move(Common.Refusal)};
  Common.MayTune = Spent.Tunes;
  const unsigned Versions = versionsFor(Common.Tree, KernelsInFile, Spent.MaxVersions);
  Plan Result = makeVersions(Common, LikelySizes, Versions, Passes);
  if (Result.Reason && Result.Reason->Kind == RemarkKind::TooLarge &&
      std::exchange(Common.MayTune, false))
    Result = makeVersions(Common, LikelySizes, Versions, Passes);
  // A proof may need the block's size.
  const unsigned WithSize = std::max(Versions, 3U);
  if (Result.Reason && Result.Reason->Kind != RemarkKind::TooLarge && Versions < WithSize &&
      !LikelySizes.empty())
    Result = makeVersions(Common, LikelySizes, WithSize, Passes);
  if (!Result.Reason || Result.Reason->Kind == RemarkKind::TooLarge || usesWarps(Common.Tree))
    return Result;
  // With rows that are warps, each can have a fiber and meet the others wherever it likes.
  Common.Tree.insert(Common.Tree.begin(), {.Kind = StmtKind::Lockstep});
  return makeVersions(std::move(Common), LikelySizes, WithSize, Passes);
}

} // namespace unwarp
