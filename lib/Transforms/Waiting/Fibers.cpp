// The unit that waits is the largest group that waits together. A block on a fiber keeps its tree.
// For a fiber for each warp, the tree becomes that of one row, whose barriers call the runtime.
#include "Transforms/Waiting/Waiting.h"

#include "Analysis/SpinWaits.h"

namespace unwarp {
namespace {

/// A version in the making, on one kind of fiber.
struct Attempt {
  Block Tree;
  BlockShape Shape;
  const Expr *Provided;
  Remarks Notes{};
  std::optional<Remark> Refusal{};
  /// Of the code that runs in rounds.
  uint64_t Interleaved = 0;
  bool SplitsWarps = false;
};

bool isGridBarrier(const Stmt &S) {
  return S.is(StmtKind::Unsupported) && S.Function->Name == "gridBarrier";
}

/// The Barrier gathers the fiber's own threads, and a call then meets the other fibers.
void lowerBarrier(Stmt S, bool ForWarps, Kernel &K, Block &Out) {
  const auto Gather = [&](const Expr *Vote) {
    const Variable *Votes = Vote && S.Target ? K.addTemporary("votes", K.uint32()) : nullptr;
    Out.push_back({.Kind = Votes ? StmtKind::BarrierCount : StmtKind::Barrier,
                   .Origin = S.Origin,
                   .Target = Votes});
    if (Votes)
      Out.back().Args = {Vote};
    return Votes ? K.read(Votes) : K.constant(K.uint32(), 0);
  };
  const auto Call = [&](llvm::StringRef Function, llvm::ArrayRef<const Expr *> Args) {
    Out.push_back(makeCollective(S.Origin, Function, Args, K, S.Target));
  };
  if (S.is(StmtKind::Unsupported) && S.Function->Name == "namedBarrier") {
    Call("lanes::namedBarrier", {S.Args[0], S.Args[1], Gather(S.Args[2])});
  } else if (S.is(StmtKind::Unsupported)) {
    Gather(nullptr);
    Call("::unwarp::primitive::" + S.Function->Name, S.Args);
  } else if (!S.isBarrier() || !ForWarps) {
    Out.push_back(std::move(S));
  } else {
    Call("lanes::barrier", Gather(S.Target ? S.condition() : nullptr));
  }
}

void keepOneRow(Attempt &Made, Kernel &K) {
  Block Start;
  const Variable *Rank = K.addTemporary("first_rank", K.uint32());
  Start.push_back(makeCollective(0, "::unwarp::primitive::threadRank", {}, K, Rank));
  // The bound is for the analysis of ranges.
  const Expr *Number =
      K.binary(Op::Min, K.binary(Op::Div, K.read(Rank), WarpSize), Made.Shape.maxRows() - 1);
  const Expr *Row = K.spill("warp", K.cast(Number, K.int32()), 0, Start);
  K.replaceAll(Made.Tree, [&](const Expr *E) { return E->is(Builtin::Row) ? Row : nullptr; });
  append(Start, std::move(Made.Tree));
  Made.Tree = std::move(Start);
  Made.Shape.Fibers = BlockShape::ForEachWarp;
}

/// A Barrier that the whole warp reaches needs no masks around it.
void relaxBarriers(Block &Stmts, const Uniformity &Levels) {
  for (Stmt &S : Stmts) {
    if (S.is(StmtKind::Barrier))
      S.Kind = StmtKind::Lockstep;
    if (S.isBranch() && !Levels.varies(S.condition())) {
      relaxBarriers(S.Body, Levels);
      relaxBarriers(S.Else, Levels);
    }
  }
}

/// Either proof may change the tree, and so undo the other.
void proveProgress(Attempt &Made, Kernel &K) {
  constexpr unsigned MaxRounds = 4;
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    Interleaving Done = interleaveWaits(Made.Tree, K, Made.Shape, Made.Notes);
    Made.Interleaved += Done.Size;
    Made.SplitsWarps |= Done.SplitsWarps;
    if ((Made.Refusal = std::move(Done.Refusal)) || (Round != 0 && Done.Size == 0) ||
        (Made.Refusal = ensureConvergence(Made.Tree, K, Made.Shape, Made.Provided, Made.Notes)))
      return;
  }
  Made.Refusal = K.remark(RemarkKind::SpinWait, 0, "its waits are nested too deeply");
}

Attempt forBlocks(Attempt Made, Kernel &K) {
  walk(Made.Tree, [&](const Stmt &S) {
    if (isWaitPoint(S) || isGridBarrier(S))
      Made.Shape.Fibers = BlockShape::ForEachBlock;
    else if (S.is(StmtKind::Unsupported) && !Made.Refusal)
      Made.Refusal =
          K.remark(RemarkKind::WideSync, S.Origin, "any threads may meet at this numbered barrier");
  });
  if (Made.Refusal)
    return Made;
  if (Made.Shape.Fibers != BlockShape::None)
    expand(Made.Tree, [&](Stmt S, Block &Out) { lowerBarrier(std::move(S), false, K, Out); });
  proveProgress(Made, K);
  return Made;
}

Attempt forWarps(Attempt Made, Kernel &K) {
  keepOneRow(Made, K);
  expand(Made.Tree, [&](Stmt S, Block &Out) { lowerBarrier(std::move(S), true, K, Out); });
  proveProgress(Made, K);
  const Uniformity Levels = analyzeUniformity(Made.Tree);
  walk(Made.Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::Call) && S.Function->Kind == Callee::Collective && !Made.Refusal &&
        llvm::any_of(S.Args, [&](const Expr *Arg) { return Levels.varies(Arg); }))
      Made.Refusal = K.remark(RemarkKind::WideSync, S.Origin,
                              "the lanes of a warp may differ on this barrier's number or count");
  });
  relaxBarriers(Made.Tree, Levels);
  return Made;
}

bool allowsWarpFibers(const Block &Tree, const BlockShape &Shape) {
  return Shape.Lanes == WarpSize && !Shape.Transposed &&
         !contains(Tree, [](const Stmt &S) { return S.OfTile || S.is(StmtKind::Require); });
}

} // namespace

std::optional<Remark> ensureProgress(Block &Tree, Kernel &K, BlockShape &Shape,
                                     const Expr *&Provided, Remarks &Notes) {
  // The switches between warps at each barrier are worth about this much code that runs in rounds.
  constexpr uint64_t CostOfWarps = 150;
  Attempt Best = forBlocks({Tree, Shape, Provided}, K);
  const bool MayGain = Best.Refusal ? Best.Refusal->Kind != RemarkKind::DivergentWarpSync
                                    : Best.SplitsWarps || Best.Interleaved > CostOfWarps;
  if (MayGain && allowsWarpFibers(Tree, Shape))
    if (Attempt Other = forWarps({std::move(Tree), Shape, Provided}, K);
        Best.Refusal ||
        (!Other.Refusal && std::pair(Other.SplitsWarps, Other.Interleaved + CostOfWarps) <
                               std::pair(Best.SplitsWarps, Best.Interleaved)))
      Best = std::move(Other);
  Tree = std::move(Best.Tree);
  Shape = Best.Shape;
  Provided = Best.Provided;
  llvm::append_range(Notes, Best.Notes);
  return Best.Refusal;
}

void shareAmongWarps(Block &Tree, Kernel &K, const BlockShape &Shape) {
  if (Shape.Fibers != BlockShape::ForEachWarp)
    return;
  // To the function of one warp, the block's memory is an object that the runtime provides.
  Variable *Whole = mergeSharedVariables(Tree, K);
  Whole->Where = Space::Global;
  Whole->Symbol = "unwarp::primitive::dynamicShared()";
}

} // namespace unwarp
