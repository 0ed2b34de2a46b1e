// A worker runs neighbouring blocks one after another. The hardware does not follow the many rows
// of a tile, and it stands idle while a block works in shared memory; so each block fetches for a
// later one.
#include "Lowering/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/Displacement.h"
#include "Analysis/Liveness.h"

#include "llvm/ADT/DenseSet.h"

namespace unwarp {
namespace {

struct FetchPolicy {
  const char *Function;
  int64_t BlocksAhead;
  uint64_t MaxRowBytes;
  size_t MaxStreams;
  /// Whether the block is one line of threads, whose runs may be longer than a row.
  bool IsFlat;
};

constexpr FetchPolicy ForTiles{"lanes::prefetchFar", 2, 256, 10, false};
constexpr FetchPolicy ForPhases{"lanes::prefetch", 1, 8192, 16, true};

class BlockPrefetcher {
public:
  BlockPrefetcher(const Block &Tree, Kernel &K, const BlockShape &Shape, const FetchPolicy &Policy)
      : K(K), Shape(Shape), Policy(Policy), Unchanged(Tree), Defined(findDefinitions(Unchanged)),
        Analysis(Unchanged, Shape, K), Prefetch(K.addCallee({Policy.Function, Callee::Pure})) {}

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
      } else if (!S.isBranch()) {
        walkAccesses(S,
                     [&](const Expr *Address, bool) { fetch(Address, InLoop, S.Origin, Stmts); });
      }
      Stmts.push_back(std::move(S));
    }
  }

private:
  void fetch(const Expr *Address, bool InLoop, unsigned Origin, Block &Out) {
    constexpr unsigned MaxAddressSize = 64;
    constexpr int64_t CacheLine = 64;
    const std::optional<Affine> Parts =
        rootObject(Address) ? std::nullopt : Analysis.Lanes.split(Address);
    const int64_t Stride = Parts ? Parts->Stride : 0;
    const int64_t RowBytes = Stride * (Shape.Lanes ? Shape.Lanes : WarpSize);
    if (Stride <= 0 || Stride > CacheLine || static_cast<uint64_t>(RowBytes) > Policy.MaxRowBytes ||
        (!Policy.IsFlat && Analysis.Levels.of(Parts->Base) != Level::Row))
      return;
    const Expr *Start = Defined.resolve(Parts->Base, K);
    const Expr *Ahead = K.replace(Start, [&](const Expr *E) {
      return E->is(Builtin::BlockX) ? K.binary(Op::Add, E, Policy.BlocksAhead) : nullptr;
    });
    // A second sweep over an array finds it in the cache.
    if (Ahead == Start || Ahead->HasLoad || Ahead->Size > MaxAddressSize ||
        (InLoop && Swept.contains(rootPointer(Start))))
      return;
    // Neighbours in the row share its cache lines.
    const Displacement Place = splitDisplacement(Parts->Base, K);
    const auto Covers = [&](const Displacement &Earlier) {
      return Earlier.Base == Place.Base && std::abs(Earlier.Bytes - Place.Bytes) < RowBytes;
    };
    if (Fetched.size() == Policy.MaxStreams || llvm::any_of(Fetched, Covers))
      return;
    Fetched.push_back(Place);
    Arrays.insert(rootPointer(Start));
    Out.push_back({.Kind = StmtKind::Call,
                   .Origin = Origin,
                   .Args = {Ahead, K.binary(Op::Mul, laneCount(Shape, K), Stride)},
                   .Function = Prefetch});
  }

  Kernel &K;
  const BlockShape &Shape;
  const FetchPolicy &Policy;
  const Block Unchanged;
  const Definitions Defined;
  const LaneAnalysis Analysis;
  const Callee *Prefetch;
  llvm::SmallVector<Displacement> Fetched;
  llvm::DenseSet<const Expr *> Arrays, Swept;
};

} // namespace

void prefetchBlocks(Block &Tree, Kernel &K, const BlockShape &Shape) {
  if (Shape.Size[1] > 1 && Shape.Lanes >= WarpSize / 4)
    BlockPrefetcher(Tree, K, Shape, ForTiles).visit(Tree, false);
  else if (Shape.Size[1] == 1 && containsMeeting(Tree))
    BlockPrefetcher(Tree, K, Shape, ForPhases).visit(Tree, false);
}

} // namespace unwarp
