// A vector that is loaded for one row and needed by the next many statements later has left the
// registers by then. So a row waits at a load until the others that need it have got there.
#include "Transforms/Loops/MergeByLoads.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace unwarp {
namespace {

struct Sequence {
  Block Stmts;
  size_t Next = 0;
  /// The first statement with each load.
  llvm::DenseMap<const Expr *, size_t> FirstUse = decltype(FirstUse)();

  bool isDone() const { return Next == Stmts.size(); }
  bool needsLater(const Expr *Load) const { return FirstUse.lookup(Load) > Next; }
};

} // namespace

static void forEachLoad(const Stmt &S, llvm::function_ref<void(const Expr *)> Visit) {
  walkExprs(S, [&](const Expr *E) {
    if (E->Kind == Op::Load)
      Visit(E);
  });
}

Block mergeByLoads(std::vector<Block> Sequences) {
  std::vector<Sequence> All;
  for (Block &Stmts : Sequences) {
    Sequence &Added = All.emplace_back(Sequence{std::move(Stmts)});
    for (const auto &[Position, S] : llvm::enumerate(Added.Stmts))
      forEachLoad(S, [&](const Expr *Load) { Added.FirstUse.try_emplace(Load, Position); });
  }

  llvm::SmallPtrSet<const Expr *, 8> JustLoaded;
  // The least goes next.
  const auto Rank = [&](const Sequence &Own) {
    bool Reuses = false;
    bool Waits = false;
    if (!Own.isDone())
      forEachLoad(Own.Stmts[Own.Next], [&](const Expr *Load) {
        Reuses |= JustLoaded.contains(Load);
        Waits |= llvm::any_of(All, [&](const Sequence &Other) { return Other.needsLater(Load); });
      });
    return std::tuple(Own.isDone(), Waits, Waits || !Reuses, Own.Next);
  };
  Block Merged;
  while (true) {
    Sequence &Chosen = *llvm::min_element(
        All, [&](const Sequence &A, const Sequence &B) { return Rank(A) < Rank(B); });
    if (Chosen.isDone())
      return Merged;
    Merged.push_back(std::move(Chosen.Stmts[Chosen.Next++]));
    JustLoaded.clear();
    forEachLoad(Merged.back(), [&](const Expr *Load) { JustLoaded.insert(Load); });
  }
}

} // namespace unwarp
