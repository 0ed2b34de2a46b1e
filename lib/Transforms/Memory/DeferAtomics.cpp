// An atomic addition whose result is unused need not reach memory until someone may look. Each
// worker then collects its blocks' additions without locks, and applies them when it is done.
#include "Transforms/Passes.h"

#include "Analysis/Dependence.h"
#include "Analysis/Footprints.h"

#include "llvm/ADT/SetVector.h"

namespace unwarp {

/// As in unwarp/sums.h. Each addition is tested against all of them.
constexpr size_t MaxWatchedRanges = 16;

using Observers = llvm::SetVector<const Expr *>;

static bool isBlindSum(const Stmt &S) {
  return S.is(StmtKind::Atomic) && S.Atomic == AtomicKind::Add && !S.Target &&
         S.Scope != AtomicScope::InBlock && S.value()->Ty->Size >= 4;
}

/// Whether the statement may tell others that what came before it is done, or look where the tree
/// does not show.
static bool publishes(const Stmt &S) {
  if (S.is(StmtKind::Atomic))
    return S.Scope != AtomicScope::InBlock && (S.Target || S.Atomic >= AtomicKind::Exchange);
  if (S.is(StmtKind::Call))
    return S.Function->Kind == Callee::Opaque && S.Function->SharedByRow == 0;
  return S.is(StmtKind::Fence) || S.Volatile;
}

namespace {

class Deferrer {
public:
  Deferrer(const Block &Tree, const BlockShape &Shape, Kernel &K)
      : Tree(Tree), K(K), Memory(Tree, K), Reach(Tree, Shape, K) {}

  /// Memory of the block's own is gone by the time that the additions are applied.
  bool isCandidate(const Stmt &S) const { return isBlindSum(S) && Memory.isGlobal(S.address()); }

  /// Returns whether the sum can wait, and then adds to Watched.
  bool defer(const Stmt &Sum) {
    Observers Needed = Accesses;
    if (!findObservers(Sum, Needed))
      return false;
    std::optional<llvm::SmallVector<Footprint>> Found = Reach.of(Needed.getArrayRef());
    if (!Found || Found->size() > MaxWatchedRanges)
      return false;
    Accesses = std::move(Needed);
    Watched = std::move(*Found);
    return true;
  }

  /// Where the block could tell that an addition comes late.
  llvm::SmallVector<Footprint> Watched;

private:
  /// Returns false if the sum may be seen in other ways than by those accesses.
  bool findObservers(const Stmt &Sum, Observers &Found) const {
    const auto IsSum = [&](const Stmt &S) { return &S == &Sum; };
    const Expr *Source = Reach.sourceOf(Sum.address());
    bool IsLater = false;
    const auto Access = [&](const Expr *Address) {
      // What a block reads first cannot count on other blocks, but it may be watching their
      // progress.
      if ((IsLater || (Source && Reach.sourceOf(Address) == Source)) &&
          !provedApart(Sum.address(), Address, Memory, K))
        Found.insert(Address);
    };
    return !contains(Tree, [&](const Stmt &S) {
      IsLater = IsLater || IsSum(S) || (S.isLoop() && contains(S, IsSum));
      // A later sum that may be in shared memory is made at once, and the order of floats shows.
      const bool Follows =
          isBlindSum(S) && S.value()->Ty == Sum.value()->Ty && (S.AnyOrder || isCandidate(S));
      if (S.is(StmtKind::Store) || (S.is(StmtKind::Atomic) && !Follows))
        Access(S.address());
      for (const Expr *Arg : S.Args)
        walk(Arg, [&](const Expr *E) {
          if (E->Kind == Op::Load)
            Access(E->arg(0));
        });
      return IsLater && publishes(S);
    });
  }

  const Block &Tree;
  Kernel &K;
  const Pointers Memory;
  Footprints Reach;
  Observers Accesses;
};

} // namespace

void deferAtomics(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes) {
  // What is pending belongs to the worker, and a block that gives way may be waiting for it.
  if (Shape.Fibers != BlockShape::None || !contains(Tree, isBlindSum))
    return;
  Deferrer Pass(Tree, Shape, K);
  llvm::SmallVector<Stmt *> Deferred;
  bool Overtakes = false;
  walkMutable(Tree, [&](Stmt &S) {
    if (!Pass.isCandidate(S))
      return;
    if (Pass.defer(S))
      Deferred.push_back(&S);
    else
      Overtakes |= !S.AnyOrder;
  });
  llvm::erase_if(Deferred, [&](const Stmt *S) { return Overtakes && !S->AnyOrder; });
  if (Deferred.empty())
    return;
  for (Stmt *S : Deferred) {
    S->Scope = S->AnyOrder ? AtomicScope::Summed : AtomicScope::Queued;
    Notes.push_back(K.remark(
        RemarkKind::Transformed, S->Origin,
        S->AnyOrder ? "each core sums these additions without locks, and adds its totals"
                    : "each core queues these additions, and locks once for each address"));
  }
  Stmt Watch{.Kind = StmtKind::Call, .Function = K.addCallee({"lanes::watch", Callee::Collective})};
  for (const auto [From, To] : Pass.Watched)
    Watch.Args.append({From, To});
  insertSharingCalls(Tree, prologueLength(Tree, K), std::move(Watch), K);
}

} // namespace unwarp
