// Old programs pass values through shared memory within a warp with neither a barrier nor
// `volatile`. CUDA promises nothing, but GPUs run such statements in lock-step, and ending the lane
// loop between the two accesses does the same at little cost.
#include "Transforms/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/Dependence.h"

namespace unwarp {
namespace {

class ExchangeFinder {
public:
  ExchangeFinder(const Block &Tree, Kernel &K, const BlockShape &Shape)
      : K(K), Analysis(Tree, Shape, K), Memory(Tree, K) {}

  /// The addresses in shared memory that the current lane loop accesses.
  struct Accesses {
    llvm::SmallVector<const Expr *> Loads, Stores;
  };

  void run(Block &Stmts, Accesses &Seen) {
    for (Stmt &S : std::exchange(Stmts, {})) {
      const auto EndLoop = [&] {
        Stmts.push_back({.Kind = StmtKind::Fence, .Origin = S.Origin});
        Seen = {};
      };
      const Accesses Own = accessesOf(S);
      const auto Crosses = [&](auto *A, auto *B) { return mayCross(A, B); };
      if (anyPair(Seen.Stores, Own.Loads, Crosses) || anyPair(Seen.Stores, patchesOf(S), Crosses))
        EndLoop();
      llvm::append_range(Seen.Loads, Own.Loads);
      // Lanes go upwards, so only one that loads what a lower lane stores comes too late.
      if (anyPair(Own.Stores, Seen.Loads, [&](auto *A, auto *B) { return lanesAhead(A, B) < 0; })) {
        S.Args[1] = K.spill("value", S.value(), S.Origin, Stmts);
        EndLoop();
      }
      llvm::append_range(Seen.Stores, Own.Stores);

      if (S.orders() || S.isLoop())
        Seen = {};
      if (S.isBranch() && !S.PerThread) {
        run(S.Body, Seen);
        run(S.Else, Seen);
      }
      if (S.isLoop())
        Seen = {};
      Stmts.push_back(std::move(S));
    }
  }

private:
  /// Bounds the work for each statement.
  static constexpr size_t MaxRemembered = 16;

  static bool anyPair(llvm::ArrayRef<const Expr *> Firsts, llvm::ArrayRef<const Expr *> Seconds,
                      llvm::function_ref<bool(const Expr *, const Expr *)> Matches) {
    return llvm::any_of(Firsts.take_back(MaxRemembered), [&](const Expr *First) {
      return llvm::any_of(Seconds.take_back(MaxRemembered),
                          [&](const Expr *Second) { return Matches(First, Second); });
    });
  }

  Accesses accessesOf(const Stmt &S) const {
    const auto Counts = [&](const Expr *Address) {
      return Analysis.Levels.varies(Address) && Memory.isShared(Address);
    };
    Accesses Own;
    for (const Expr *Arg : S.Args)
      walk(Arg, [&](const Expr *E) {
        if (E->Kind == Op::Load && Counts(E->arg(0)))
          Own.Loads.push_back(E->arg(0));
      });
    if (S.is(StmtKind::Store) && !S.PerThread && Counts(S.address()))
      Own.Stores.push_back(S.address());
    return Own;
  }

  /// The stores of a branch that some lanes take, which may replace what others have stored.
  llvm::SmallVector<const Expr *> patchesOf(const Stmt &S) const {
    llvm::SmallVector<const Expr *> Stores;
    if (S.is(StmtKind::If) && Analysis.Levels.varies(S.condition()))
      walk(S, [&](const Stmt &Inner) {
        if (Inner.is(StmtKind::Store) && Memory.isShared(Inner.address()))
          Stores.push_back(Inner.address());
      });
    return Stores;
  }

  /// Which lane of a warp, counted from the one that loads, stores there; 0 if no other is known
  /// to.
  int64_t lanesAhead(const Expr *Stored, const Expr *Loaded) const {
    const std::optional<int64_t> Distance = constantDistance(Stored, Loaded, K);
    const std::optional<Affine> Parts = Distance ? Analysis.Lanes.split(Stored) : std::nullopt;
    if (!Parts || Parts->Stride == 0 || *Distance % Parts->Stride != 0)
      return 0;
    return std::abs(*Distance / Parts->Stride) < WarpSize ? *Distance / Parts->Stride : 0;
  }

  bool mayCross(const Expr *Stored, const Expr *Loaded) const {
    if (constantDistance(Stored, Loaded, K))
      return lanesAhead(Stored, Loaded) != 0;
    return Memory.mayOverlap(Memory.of(Stored), Memory.of(Loaded));
  }

  Kernel &K;
  const LaneAnalysis Analysis;
  const Pointers Memory;
};

} // namespace

void orderExchanges(Block &Tree, Kernel &K, const BlockShape &Shape) {
  ExchangeFinder::Accesses Seen;
  ExchangeFinder(Tree, K, Shape).run(Tree, Seen);
}

} // namespace unwarp
