#include "Pipeline/Plan.h"

#include "Analysis/Hazards.h"
#include "Pipeline/Review.h"
#include "Pipeline/Shapes.h"
#include "Transforms/Passes.h"

#include <variant>

namespace unwarp {

static Unrolling budgetFor(const BlockShape &Shape) {
  // The general version runs edge blocks and unforeseen launches, so it should compile quickly.
  return Shape.Likely ? Unrolling{3000, 12000, Shape} : Unrolling{0, 400, Shape};
}

static void splitAffineValues(Block &Tree, Kernel &K, const BlockShape &Shape, Unrolling Budget) {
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

static std::variant<Version, Remark> makeVersion(Block Tree, const BlockShape &Shape,
                                                 bool InteriorOnly, Kernel &K, Remarks &Notes) {
  const Unrolling Budget = budgetFor(Shape);
  bindBlockSize(Tree, K, Shape);
  simplify(Tree, K);
  if (InteriorOnly)
    assumeInterior(Tree, K, Shape, Notes);
  mapThreadsToLanes(Tree, K, Shape);
  simplify(Tree, K, Budget);
  splitAffineValues(Tree, K, Shape, Budget);
  if (std::optional<Remark> Wide = findWideBarrier(Tree, K))
    return *Wide;
  Version Result{.Shape = Shape, .Provided = K.truth(true)};
  if (std::optional<Remark> Doubt = ensureConvergence(Tree, K, Shape, Result.Provided, Notes))
    return *Doubt;

  // Each round takes one more coordinate from a flat index.
  constexpr unsigned MaxCoordinates = 4;
  for (unsigned Round = 0; Shape.Likely && Round < MaxCoordinates &&
                           splitRowsAtQuotients(Tree, K, Shape, InteriorOnly, Notes);
       ++Round)
    splitAffineValues(Tree, K, Shape, Budget);

  interleaveArrays(Tree, K, Notes);
  relaxSharedAccesses(Tree, K);
  if (Shape.Likely && holdInRegisters(Tree, K, Shape, InteriorOnly, Notes))
    simplify(Tree, K);
  if (Shape.Likely)
    deferAtomics(Tree, K, Shape, Notes);
  const auto Assume = [&](uint64_t SmallestElement) {
    Result.SmallestIndexedElement = std::min(Result.SmallestIndexedElement, SmallestElement);
  };
  Assume(widenIndices(Tree, K, Shape));
  splitAffineValues(Tree, K, Shape, {});
  separatePointerIndices(Tree, K, Shape);
  simplify(Tree, K);
  if (Shape.Likely) {
    if (packNarrowFields(Tree, K, Shape) || Shape.Lanes <= WarpSize)
      widenNarrowRegisters(Tree, K);
    peelFullIterations(Tree, K, Shape, Notes);
    simplify(Tree, K, Budget);
    transposeTiles(Tree, K, Shape, Notes);
  }
  markPerThreadLoops(Tree, K, Shape);
  if (Shape.Likely) {
    jamIterations(Tree, K, Shape, Notes);
    simplify(Tree, K);
    chainSums(Tree);
  }
  // Unrolling and jamming have made new indices.
  Assume(widenIndices(Tree, K, Shape));
  if (Shape.Likely)
    Assume(stepPointers(Tree, K));
  hoistUniformWork(Tree, K, Shape);
  if (Shape.Likely) {
    prefetchBlocks(Tree, K, Shape);
    prefetchSweeps(Tree, K, Shape, Notes);
    jamRows(Tree, K, Result.Shape, Notes);
    Assume(transposeLoads(Tree, K, Result.Shape));
    Assume(permuteAccesses(Tree, K, Result.Shape));
    extendNarrowLoads(Tree, K, Result.Shape);
  }
  orderExchanges(Tree, K, Result.Shape);

  // Flags are combined without branches, so even one that is never looked at must be 0 or 1.
  const VariableSet MaybeUnset = liveAtEntry(Tree);
  for (const unsigned Id : MaybeUnset)
    if (K.variable(Id)->Ty->isBool())
      Tree.insert(Tree.begin(), makeAssign(0, K.variable(Id), K.truth(false)));
  Result.Levels = schedule(Tree, K, Result.Shape);
  Result.Tree = std::move(Tree);
  Result.Homes = assignStorage(Result.Tree, Result.Levels, MaybeUnset);
  return Result;
}

Plan makePlan(Block Tree, llvm::ArrayRef<BlockSize> LikelySizes, Kernel &K) {
  Plan Result;
  bindSharedBase(Tree, K);
  simplify(Tree, K);
  bindArguments(Tree, K);
  simplify(Tree, K);
  const Expr *NeverWaits = K.truth(true);
  if ((Result.Reason = answerAddressSpaces(Tree, K)) ||
      (Result.Reason = findIndirection(Tree, K)) ||
      (Result.Reason = findSpinWait(Tree, K, NeverWaits)))
    return Result;
  walk(Tree, [&](const Stmt &S) { Result.Barriers += S.isBarrier() ? 1 : 0; });

  // The general version comes first here, since the others leave their edge blocks to it. That of a
  // kernel with warps knows too little to serve them well.
  const std::vector<BlockShape> Shapes = chooseShapes(Tree, LikelySizes);
  bool ServesEdges = false;
  Result.Versions.reserve(Shapes.size());
  for (const BlockShape &Shape : llvm::reverse(Shapes)) {
    Remarks Notes;
    std::variant<Version, Remark> Made =
        makeVersion(Tree, orient(Tree, Shape, K), ServesEdges && Shape.WholeRows, K, Notes);
    const bool IsLikeliest = &Shape == &Shapes.front();
    if (Remark *Reason = std::get_if<Remark>(&Made)) {
      if (IsLikeliest)
        return {.Reason = std::move(*Reason)};
      Reason->Message = "blocks of other shapes run on fibers: in them, " + Reason->Message;
      Result.Details = {std::move(*Reason)};
      continue;
    }
    Result.Versions.push_back(std::get<Version>(std::move(Made)));
    const Expr *&Provided = Result.Versions.back().Provided;
    ServesEdges |= !Shape.Likely && !usesWarps(Tree) && Provided->isTrue();
    Provided = K.both(NeverWaits, Provided);
    if (IsLikeliest && !NeverWaits->isTrue())
      Notes.push_back(
          K.remark(RemarkKind::Specialized, 0,
                   "a launch runs on fibers unless the steps of its counters are positive"));
    if (IsLikeliest) {
      llvm::append_range(Result.Details, Notes);
      review(Result.Versions.back(), K, Result.Details);
    }
  }
  std::reverse(Result.Versions.begin(), Result.Versions.end());
  return Result;
}

} // namespace unwarp
