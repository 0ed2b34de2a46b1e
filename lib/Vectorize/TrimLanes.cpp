#include "Vectorize/TrimLanes.h"

namespace unwarp {
namespace {

/// For each register, a number of lanes from the first on, or of reads.
using Counts = llvm::DenseMap<const Variable *, unsigned>;

Counts countReads(llvm::ArrayRef<Stmt> Stmts) {
  Counts Reads;
  walkExprs(Stmts, [&](const Expr *E) {
    if (E->Kind == Op::Read)
      ++Reads[E->Var];
  });
  return Reads;
}

class Trimmer {
public:
  Trimmer(const Block &Tree, Kernel &K, unsigned Width)
      : K(K), Width(Width), AllReads(countReads(Tree)) {}

  void run(Block &Stmts) {
    for (Stmt &S : Stmts) {
      run(S.Body);
      run(S.Else);
    }
    if (llvm::none_of(Stmts, hasConstantSources))
      return;
    // Others may read all that they mention, and so may the next iteration of a loop around this.
    Counts AtEnd;
    const Counts Own = countReads(Stmts);
    for (const auto &[Register, Reads] : AllReads)
      if (Own.lookup(Register) != Reads)
        AtEnd[Register] = WarpSize;
    for (bool Grew = true; std::exchange(Grew, false);)
      for (const auto &[Register, Lanes] : neededAtStart(Stmts, AtEnd, false))
        if (Lanes != 0)
          Grew |= std::exchange(AtEnd[Register], WarpSize) != WarpSize;
    neededAtStart(Stmts, AtEnd, true);
  }

private:
  static bool hasConstantSources(const Stmt &S) {
    return S.is(StmtKind::Shuffle) && S.Args.back()->isConstant();
  }

  static bool onlyAssigns(const Stmt &S) {
    return S.is(StmtKind::LaneLoop) && S.Vector && S.Args[0]->isFalse() &&
           S.Args[1]->isInt(WarpSize) &&
           llvm::all_of(S.Body, [](const Stmt &Inner) { return Inner.is(StmtKind::Assign); });
  }

  static void addReads(const Stmt &S, unsigned Lanes, Counts &Needed) {
    for (const Expr *Arg : S.Args)
      forEachRead(Arg, [&](const Variable *Register) {
        Needed[Register] = std::max(Needed.lookup(Register), Lanes);
      });
    if (S.is(StmtKind::LaneLoop) && S.Args[1]->isConstant())
      Lanes = S.Args[1]->Bits;
    for (const Block *Arm : {&S.Body, &S.Else})
      for (const Stmt &Inner : *Arm)
        addReads(Inner, Lanes, Needed);
  }

  unsigned inWholeVectors(unsigned Lanes) const {
    return llvm::alignTo(std::max(Lanes, 1U), Width);
  }

  void visitLoop(Stmt &Loop, Counts &Needed, bool Trims) {
    unsigned Lanes = 0;
    for (const Stmt &S : Loop.Body)
      Lanes = std::max(Lanes, inWholeVectors(Needed.lookup(S.Target)));
    for (const Stmt &S : llvm::reverse(Loop.Body)) {
      Needed.erase(S.Target);
      addReads(S, Lanes, Needed);
    }
    if (Trims)
      Loop.Args[1] = K.intConstant(Lanes);
  }

  void visitShuffle(Stmt &Shuffle, Counts &Needed, bool Trims) const {
    const size_t Sources =
        std::min<size_t>(Shuffle.Args.size() - 1, inWholeVectors(Needed.lookup(Shuffle.Target)));
    Needed.erase(Shuffle.Target);
    unsigned &Offered = Needed[Shuffle.Args.front()->Var];
    for (const Expr *Source : llvm::ArrayRef(Shuffle.Args).slice(1, Sources))
      Offered = std::max<unsigned>(Offered, Source->Bits % WarpSize + 1);
    if (Trims)
      Shuffle.Args.truncate(1 + Sources);
  }

  Counts neededAtStart(Block &Stmts, Counts Needed, bool Trims) {
    for (Stmt &S : llvm::reverse(Stmts))
      if (onlyAssigns(S))
        visitLoop(S, Needed, Trims);
      else if (hasConstantSources(S))
        visitShuffle(S, Needed, Trims);
      else
        addReads(S, WarpSize, Needed);
    return Needed;
  }

  Kernel &K;
  const unsigned Width;
  const Counts AllReads;
};

} // namespace

void trimLanes(Block &Tree, Kernel &K, const BlockShape &Shape) {
  if (Shape.Lanes == WarpSize && Shape.target().hasVectors())
    Trimmer(Tree, K, Shape.target().Lanes).run(Tree);
}

} // namespace unwarp
