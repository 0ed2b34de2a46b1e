#include "Pipeline/PassTable.h"

#include "Analysis/Indirection.h"
#include "Schedule/Schedule.h"
#include "Transforms/Passes.h"
#include "Vectorize/GroupAccesses.h"
#include "Vectorize/PromoteShared.h"
#include "Vectorize/ShareLoads.h"
#include "Vectorize/SplitChains.h"
#include "Vectorize/SpreadPrefetches.h"
#include "Vectorize/TrimLanes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace unwarp {
namespace {

using enum Pass::Need;

/// Calls a transform with the operands that it takes.
template <auto Transform> auto call(Lowering &L) {
  const auto Accepts = [](auto &...Operands) {
    return std::is_invocable<decltype(Transform), decltype(Operands)...>();
  };
  if constexpr (decltype(Accepts(L.Tree))())
    return Transform(L.Tree);
  else if constexpr (decltype(Accepts(L.Tree, L.K))())
    return Transform(L.Tree, L.K);
  else if constexpr (decltype(Accepts(L.Tree, L.K, L.Shape))())
    return Transform(L.Tree, L.K, L.Shape);
  else if constexpr (decltype(Accepts(L.Tree, L.K, L.Notes))())
    return Transform(L.Tree, L.K, L.Notes);
  else
    return Transform(L.Tree, L.K, L.Shape, L.Notes);
}

template <auto Transform> void apply(Lowering &L) { call<Transform>(L); }
/// For one that may return why the kernel cannot have lane loops.
template <auto Check> void refuseBy(Lowering &L) { L.Refusal = call<Check>(L); }
/// For one whose result is like that of widenIndices.
template <auto Transform> void assumeNoWrap(Lowering &L) {
  L.SmallestIndexedElement = std::min(L.SmallestIndexedElement, call<Transform>(L));
}

Unrolling budgetFor(const Lowering &L) {
  // The general version runs edge blocks and unforeseen launches, so it should compile quickly.
  return L.isTuned() ? Unrolling{3000, 12000, L.Shape} : Unrolling{0, 400, L.Shape};
}

void findWaits(Lowering &L) { markWaits(L.Tree, L.K, L.Provided); }

void specializeInterior(Lowering &L) {
  if (L.MayRequire)
    assumeInterior(L.Tree, L.K, L.Shape, L.Notes);
}

void mapThreads(Lowering &L) {
  mapThreadsToLanes(L.Tree, L.K, L.Shape);
  L.At = Phase::Lane;
}

void proveConvergence(Lowering &L) {
  L.Refusal = ensureProgress(L.Tree, L.K, L.Shape, L.Provided, L.Notes);
}

void splitRows(Lowering &L) {
  // Each round takes one more coordinate from a flat index.
  constexpr unsigned MaxCoordinates = 4;
  for (unsigned Round = 0;
       Round < MaxCoordinates && splitRowsAtQuotients(L.Tree, L.K, L.Shape, L.MayRequire, L.Notes);
       ++Round)
    splitAffineValues(L.Tree, L.K, L.Shape, budgetFor(L));
}

void promoteScalars(Lowering &L) {
  if (promoteInLoops(L.Tree, L.K, L.Shape, L.MayRequire, L.Notes))
    simplify(L.Tree, L.K);
}

void selectFromArrays(Lowering &L) {
  if (selectElements(L.Tree, L.K))
    splitAffineValues(L.Tree, L.K, L.Shape, {});
}

void splitPatterns(Lowering &L) {
  // A quotient of one pattern can be another.
  constexpr unsigned MaxRounds = 3;
  for (unsigned Round = 0; Round < MaxRounds && L.Shape.target().hasVectors() &&
                           splitPatternRegisters(L.Tree, L.K, L.Shape);
       ++Round)
    splitAffineValues(L.Tree, L.K, L.Shape, budgetFor(L));
}

void scheduleBlock(Lowering &L) {
  // Flags are combined without branches, so even one that is never looked at must be 0 or 1.
  L.MaybeUnset = liveAtEntry(L.Tree);
  for (const unsigned Id : L.MaybeUnset)
    if (L.K.variable(Id)->Ty->isBool())
      L.Tree.insert(L.Tree.begin(), makeAssign(0, L.K.variable(Id), L.K.truth(false)));
  L.Levels = schedule(L.Tree, L.K, L.Shape);
  L.At = Phase::Block;
}

void groupVectorAccesses(Lowering &L) {
  L.SmallestIndexedElement =
      std::min(L.SmallestIndexedElement, groupAccesses(L.Tree, L.Levels, L.K, L.Shape));
}

void placeVariables(Lowering &L) { L.Homes = assignStorage(L.Tree, L.Levels, L.MaybeUnset); }

constexpr Pass Simplify{"simplify", Phase::Unscheduled, Required,
                        [](Lowering &L) { simplify(L.Tree, L.K); }};
constexpr Pass Unroll{"unroll", Phase::Lane, Required,
                      [](Lowering &L) { simplify(L.Tree, L.K, budgetFor(L)); }};
constexpr Pass SplitAffine{"split-affine", Phase::Lane, Required,
                           [](Lowering &L) { splitAffineValues(L.Tree, L.K, L.Shape, {}); }};
constexpr Pass SplitAffineAndUnroll{
    "split-affine-and-unroll", Phase::Lane, Required,
    [](Lowering &L) { splitAffineValues(L.Tree, L.K, L.Shape, budgetFor(L)); }};
constexpr Pass SplitPatterns{"split-patterns", Phase::Lane, IfLikely, splitPatterns};
constexpr Pass WidenIndices{"widen-indices", Phase::Lane, Optional, assumeNoWrap<widenIndices>};

constexpr Pass tuning(Pass Repeated) {
  Repeated.Kind = Tuning;
  return Repeated;
}

constexpr Pass ForKernel[] = {
    {"bind-shared-base", Phase::Thread, Required, apply<bindSharedBase>},
    Simplify,
    {"bind-arguments", Phase::Thread, Required, apply<bindArguments>},
    Simplify,
    {"infer-address-spaces", Phase::Thread, Required, refuseBy<answerAddressSpaces>},
    {"find-indirection", Phase::Thread, Required, refuseBy<findIndirection>},
    {"narrow-dot-products", Phase::Thread, Optional, apply<narrowDotProducts>},
    {"find-waits", Phase::Thread, Required, findWaits},
};

constexpr Pass ForVersion[] = {
    // Specialize for the shape.
    {"bind-block-size", Phase::Thread, Required, apply<bindBlockSize>},
    Simplify,
    {"assume-interior", Phase::Thread, Optional, specializeInterior},
    {"map-threads", Phase::Thread, Required, mapThreads},
    Unroll,
    SplitAffineAndUnroll,
    {"prove-convergence", Phase::Lane, Required, proveConvergence},
    {"select-elements", Phase::Lane, IfLikely, selectFromArrays},
    {"broadcast-reductions", Phase::Lane, Optional, apply<broadcastReductions>},
    SplitPatterns,
    {"split-rows", Phase::Lane, Tuning, splitRows},

    // Memory and addresses.
    {"interleave-arrays", Phase::Lane, Optional, apply<interleaveArrays>},
    {"relax-shared", Phase::Lane, Optional, apply<relaxSharedAccesses>},
    {"promote-in-loops", Phase::Lane, Tuning, promoteScalars},
    {"defer-atomics", Phase::Lane, Optional, apply<deferAtomics>},
    {"expose-narrow-indices", Phase::Lane, Optional, apply<exposeNarrowIndices>},
    WidenIndices,
    SplitAffine,
    {"separate-pointer-indices", Phase::Lane, Optional, apply<separatePointerIndices>},
    Simplify,
    SplitPatterns,
    {"widen-halves", Phase::Lane, Optional, apply<widenHalves>},
    {"pack-narrow-fields", Phase::Lane, IfLikely, apply<packNarrowFields>},

    // Loops.
    {"peel", Phase::Lane, Tuning, apply<peelFullIterations>},
    tuning(Unroll),
    {"transpose-tiles", Phase::Lane, Tuning, apply<transposeTiles>},
    {"mark-per-thread-loops", Phase::Lane, Optional, apply<markPerThreadLoops>},
    {"unroll-and-jam", Phase::Lane, Tuning, apply<unrollAndJam>},
    tuning(Simplify),
    {"chain-sums", Phase::Lane, Tuning, apply<chainSums>},
    WidenIndices, // Unrolling and jamming have made new ones.
    {"step-pointers", Phase::Lane, Tuning, assumeNoWrap<stepPointers>},
    {"hoist-uniform", Phase::Lane, Optional, apply<hoistUniformWork>},
    {"prefetch-blocks", Phase::Lane, Tuning, apply<prefetchBlocks>},
    {"prefetch-loops", Phase::Lane, IfLikely, apply<prefetchLoops>},
    {"prefetch-lists", Phase::Lane, Tuning, apply<prefetchLists>},
    {"jam-rows", Phase::Lane, Tuning, apply<jamRows>},
    {"reuse-tested-loads", Phase::Lane, IfLikely, apply<reuseTestedLoads>},

    // From a thread to a block.
    {"order-exchanges", Phase::Lane, Required, apply<orderExchanges>},
    {"share-among-warps", Phase::Lane, Required, apply<shareAmongWarps>},
    {"unmask-assignments", Phase::Lane, Optional, apply<unmaskAssignments>},
    {"schedule", Phase::Lane, Required, scheduleBlock},
    {"promote-shared", Phase::Block, Tuning,
     [](Lowering &L) { promoteShared(L.Tree, L.Levels, L.K, L.Shape); }},
    {"group-accesses", Phase::Block, Optional, groupVectorAccesses},
    {"share-loads", Phase::Block, Tuning, [](Lowering &L) { shareLoads(L.Tree, L.Levels, L.K); }},
    {"split-chains", Phase::Block, Tuning, apply<splitChains>},
    {"trim-lanes", Phase::Block, Optional, apply<trimLanes>},
    {"spread-prefetches", Phase::Block, Optional, apply<spreadPrefetches>},
    {"assign-storage", Phase::Block, Required, placeVariables},
};

} // namespace

llvm::ArrayRef<Pass> kernelPasses() { return ForKernel; }
llvm::ArrayRef<Pass> versionPasses() { return ForVersion; }

llvm::Expected<const Pass &> findPass(llvm::StringRef Name) {
  llvm::SetVector<llvm::StringRef> Names;
  for (const llvm::ArrayRef<Pass> Table : {kernelPasses(), versionPasses()})
    for (const Pass &Each : Table) {
      if (Each.Name == Name)
        return Each;
      Names.insert(Each.Name);
    }
  return llvm::createStringError("there is no pass '" + Name + "'; the passes are " +
                                 llvm::join(Names, ", "));
}

} // namespace unwarp
