// A worker runs neighbouring blocks one after another. The hardware does not follow the many rows
// of a tile, nor runs of one page that are read in turns, and it stands idle while a block works in
// shared memory; so each block fetches for a later one.
#include "Transforms/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/Casts.h"
#include "Analysis/Dependence.h"
#include "Analysis/Displacement.h"
#include "Analysis/Liveness.h"
#include "Analysis/StrideEstimates.h"
#include "Transforms/Memory/Prefetch.h"

#include "llvm/ADT/DenseSet.h"

namespace unwarp {
namespace {

struct FetchPolicy {
  int64_t BlocksAhead;
  uint64_t MaxRowBytes;
  size_t MaxStreams;
  /// Whether the block is one line of threads, whose runs may be longer than a row.
  bool IsFlat;
  /// Whether the hardware keeps up with an array of which each block has one run.
  bool SkipsSingleRuns;
};

constexpr FetchPolicy ForTiles{2, 256, 10, false, false};
constexpr FetchPolicy ForPhases{4, 8192, 40, true, false};
constexpr FetchPolicy ForSweeps{4, 8192, 16, true, true};

/// The registers with a number that one thread has drawn from a counter, for its block to go by.
VariableSet findTickets(const Block &Tree) {
  llvm::DenseSet<const Expr *> Posted;
  VariableSet Tickets;
  walk(Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::Atomic) && S.Target && S.Atomic == AtomicKind::Add && S.value()->isInt(1))
      Tickets.set(S.Target->Id);
    if (!S.is(StmtKind::Assign) && !S.is(StmtKind::Store))
      return;
    const Expr *Value = withoutIntCasts(S.value());
    if (Value->Kind == Op::Read ? !Tickets.test(Value->Var->Id)
                                : Value->Kind != Op::Load || !Posted.contains(Value->arg(0)))
      return;
    if (S.Target)
      Tickets.set(S.Target->Id);
    else
      Posted.insert(S.address());
  });
  return Tickets;
}

class BlockPrefetcher {
public:
  BlockPrefetcher(const Block &Tree, Kernel &K, const BlockShape &Shape, const FetchPolicy &Policy)
      : K(K), Shape(Shape), Policy(Policy), Unchanged(Tree), Defined(findDefinitions(Unchanged)),
        Analysis(Unchanged, Shape, K), Estimator(Unchanged, Analysis.Lanes),
        Tickets(findTickets(Unchanged)) {}

  void visit(Block &Stmts, bool InLoop) {
    for (Stmt &S : std::exchange(Stmts, {})) {
      const bool IsUniform = Analysis.Levels.of(S) != Level::Lane;
      if (S.is(StmtKind::If) && IsUniform) {
        visit(S.Body, InLoop);
        visit(S.Else, InLoop);
      } else if (S.isLoop() && IsUniform && Policy.IsFlat && !containsLoop(S.Body) &&
                 !containsBarrier(S.Body)) {
        visit(S.Body, true);
        Swept.insert_range(Arrays);
      } else if (!S.isBranch() || (Policy.IsFlat && !containsLoop(S))) {
        Unknown = assignedIn(S.Body) | assignedIn(S.Else);
        walkAccesses(S,
                     [&](const Expr *Address, bool) { fetch(Address, InLoop, S.Origin, Stmts); });
      }
      Stmts.push_back(std::move(S));
    }
    if (Policy.IsFlat)
      joinRuns(Stmts);
  }

private:
  /// Runs that lie end to end, one for each element of a thread, are fetched as one, in order.
  void joinRuns(Block &Stmts) {
    for (size_t Position = 0; Position < Stmts.size();) {
      Stmt &First = Stmts[Position++];
      if (!First.isPrefetch())
        continue;
      const int64_t RowBytes = First.Args[1]->isConstant() ? First.Args[1]->value() : 0;
      int64_t Runs = 1;
      while (RowBytes * Shape.rows() != 0 &&
             takeRun(Stmts, Position, First, Runs * RowBytes * Shape.rows()))
        ++Runs;
      const Expr *Row = Shape.rows() == 1 ? K.intConstant(0) : K.builtin(Builtin::Row);
      if (Runs > 1)
        First.Args = {bytesPast(First.address(), K.binary(Op::Mul, Row, (Runs - 1) * RowBytes), K),
                      K.intConstant(Runs * RowBytes)};
      else if (Policy.SkipsSingleRuns)
        Stmts.erase(Stmts.begin() + static_cast<ptrdiff_t>(--Position));
    }
  }

  /// Removes the prefetch, from `Position` on, that is like `First` but `Distance` further.
  bool takeRun(Block &Stmts, size_t Position, const Stmt &First, int64_t Distance) {
    const auto Found = llvm::find_if(llvm::drop_begin(Stmts, Position), [&](const Stmt &S) {
      return S.isPrefetch() && S.Args[1] == First.Args[1] &&
             constantDistance(First.address(), S.address(), K) == Distance;
    });
    if (Found == Stmts.end())
      return false;
    Stmts.erase(Found);
    return true;
  }

  void fetch(const Expr *Address, bool InLoop, unsigned Origin, Block &Out) {
    if (rootObject(Address))
      return;
    if (const std::optional<Affine> Parts = Analysis.Lanes.split(Address)) {
      if (Parts->Stride > 0 && Parts->Stride <= CacheLine &&
          (Policy.IsFlat || Analysis.Levels.of(Parts->Base) == Level::Row))
        fetchRun(*Parts, InLoop, Origin, Out);
      return;
    }
    // A flat index into a tile: the lanes after the first are near it, or near the next row's.
    const std::optional<StrideEstimate> Estimate =
        Address->Kind == Op::Element ? Estimator.of(Address->arg(1)) : std::nullopt;
    if (Policy.IsFlat || !Estimate || Estimate->Step != 1)
      return;
    const Expr *First = K.replace(Defined.resolve(Address, K), [&](const Expr *E) {
      return E->is(Builtin::Lane) ? K.intConstant(0) : nullptr;
    });
    if (Analysis.Levels.of(First) == Level::Row)
      fetchRun({First, static_cast<int64_t>(Address->Ty->Element->Size)}, InLoop, Origin, Out);
  }

  void fetchRun(const Affine &Run, bool InLoop, unsigned Origin, Block &Out) {
    constexpr unsigned MaxAddressSize = 64;
    const int64_t RowBytes = Run.Stride * (Shape.Lanes ? Shape.Lanes : WarpSize);
    if (static_cast<uint64_t>(RowBytes) > Policy.MaxRowBytes)
      return;
    const Expr *Start = Defined.resolve(Run.Base, K, Tickets);
    const Expr *Ahead = K.replace(Start, [&](const Expr *E) {
      const bool NumbersBlock =
          E->is(Builtin::BlockX) || (E->Kind == Op::Read && Tickets.test(E->Var->Id));
      return NumbersBlock ? K.binary(Op::Add, E, Policy.BlocksAhead) : nullptr;
    });
    // A second sweep over an array finds it in the cache.
    if (Ahead == Start || Ahead->HasLoad || Ahead->Size > MaxAddressSize ||
        readsAny(Ahead, Unknown) || (InLoop && Swept.contains(rootPointer(Start))))
      return;
    // Neighbours in the row share its cache lines.
    const Displacement Place = splitDisplacement(Run.Base, K);
    const auto Covers = [&](const Displacement &Earlier) {
      return Earlier.Base == Place.Base && std::abs(Earlier.Bytes - Place.Bytes) < RowBytes;
    };
    if (Fetched.size() == Policy.MaxStreams || llvm::any_of(Fetched, Covers))
      return;
    Fetched.push_back(Place);
    Arrays.insert(rootPointer(Start));
    // Where the next block's run lies elsewhere, nothing else fetches the line in which this ends.
    const bool StandsAlone = Policy.IsFlat && RowBytes <= 2 * CacheLine && Shape.rows() == 1 &&
                             contains(Ahead, [](const Expr *E) {
                               return E->Kind == Op::Mul && !E->arg(1)->isConstant();
                             });
    const Expr *Bytes = K.binary(Op::Mul, laneCount(Shape, K), Run.Stride);
    Out.push_back(
        makePrefetch(Origin, Ahead, K.binary(Op::Add, Bytes, StandsAlone ? CacheLine : 0), K));
  }

  Kernel &K;
  const BlockShape &Shape;
  const FetchPolicy &Policy;
  const Block Unchanged;
  const Definitions Defined;
  const LaneAnalysis Analysis;
  const StrideEstimator Estimator;
  const VariableSet Tickets;
  /// What the statement that is being looked at assigns, and so is not known ahead of it.
  VariableSet Unknown;
  llvm::SmallVector<Displacement> Fetched;
  llvm::DenseSet<const Expr *> Arrays, Swept;
};

} // namespace

void prefetchBlocks(Block &Tree, Kernel &K, const BlockShape &Shape) {
  // With vectors of half a line, the CPU looks too few lines ahead to keep up with any run.
  const bool FallsBehind =
      (Shape.target().hasVectors() && Shape.target().bytes() == CacheLine / 2) ||
      containsMeeting(Tree);
  if (Shape.Size[1] > 1 && Shape.Lanes >= WarpSize / 4)
    BlockPrefetcher(Tree, K, Shape, ForTiles).visit(Tree, false);
  else if (Shape.Size[1] == 1)
    BlockPrefetcher(Tree, K, Shape, FallsBehind ? ForPhases : ForSweeps).visit(Tree, false);
}

} // namespace unwarp
