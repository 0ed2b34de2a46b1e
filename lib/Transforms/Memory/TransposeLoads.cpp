// A gather fetches one word for each lane. Where a lane needs several that lie together, a short
// vector for each lane and a transposition fetch them all for less than two gathers would.
#include "Transforms/Passes.h"

#include "Analysis/AdjacentLoads.h"
#include "Analysis/PrivateAccesses.h"
#include "Analysis/VectorCost.h"

namespace unwarp {
namespace {

class Transposer {
public:
  Transposer(const Block &Tree, Kernel &K, const BlockShape &Shape)
      : K(K), Analysis(Tree, Shape, K), Memory(Tree, K) {}

  void run(Block &Stmts, bool Masked) {
    if (!containsMeeting(Stmts) && mostlyStrides(Stmts, Analysis.Lanes))
      return;
    for (Stmt &S : Stmts)
      if (S.isBranch() && !S.PerThread)
        for (Block *Arm : {&S.Body, &S.Else})
          run(*Arm, Masked || Analysis.Levels.varies(S.condition()));

    std::vector<Block> Before(Stmts.size());
    std::vector<llvm::DenseMap<const Expr *, const Expr *>> Loaded(Stmts.size());
    for (const LoadWindow &Window : findLoadWindows(Stmts, Masked, Analysis.Lanes, Memory)) {
      const Stmt &Made =
          Before[Window.Position].emplace_back(transpose(Window, Stmts[Window.Position].Origin));
      for (const AdjacentLoad &Each : Window.Loads)
        Loaded[Each.Position][Each.Load] =
            K.bitCast(K.read(Made.Body[Each.Column].Target), Each.Load->Ty);
    }
    size_t Position = 0;
    for (Stmt &S : std::exchange(Stmts, {})) {
      for (const Expr *&Arg : S.Args)
        Arg = K.replace(Arg, [&](const Expr *E) { return Loaded[Position].lookup(E); });
      append(Stmts, std::move(Before[Position++]));
      Stmts.push_back(std::move(S));
    }
  }

  uint64_t SmallestElement = UINT64_MAX;

private:
  Stmt transpose(const LoadWindow &Window, unsigned Origin) {
    Stmt Made{.Kind = StmtKind::Transpose, .Origin = Origin, .Args = {Window.Start}};
    for (unsigned Column = 0; Column < Window.Width; ++Column) {
      const auto *Needed = llvm::find_if(
          Window.Loads, [&](const AdjacentLoad &Each) { return Each.Column == Column; });
      const Expr *Like = (Needed == Window.Loads.end() ? Window.Loads.front() : *Needed).Load;
      const Expr *Address =
          K.element(K.castToPointer(Window.Start, Like->Ty), K.intConstant(Column));
      const Variable *Word = K.addTemporary(accessName(Like->arg(0)) + "_value", Like->Ty);
      Analysis.Levels.Levels[Word] = Level::Lane;
      Made.Body.push_back(makeAssign(Origin, Word, K.load(Address)));
    }
    if (Window.MayWrap)
      SmallestElement = std::min(SmallestElement, Window.Loads.front().Load->Ty->Size);
    return Made;
  }

  Kernel &K;
  LaneAnalysis Analysis;
  const Pointers Memory;
};

} // namespace

uint64_t transposeLoads(Block &Tree, Kernel &K, const BlockShape &Shape) {
  Transposer Pass(Tree, K, Shape);
  Pass.run(Tree, false);
  return Pass.SmallestElement;
}

} // namespace unwarp
