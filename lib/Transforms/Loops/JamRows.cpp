// Neighbouring rows of a stencil or of a tiled product load the same vectors. One lane loop that
// does several rows loads them once, and has several sums in flight.
#include "Transforms/Passes.h"

#include "Analysis/Pointers.h"
#include "Transforms/Loops/MergeByLoads.h"

#include "llvm/ADT/DenseSet.h"

namespace unwarp {
namespace {

struct JamLimits {
  unsigned Copies;
  /// In tree nodes, for all the copies together.
  uint64_t MaxSize;
  /// Of the loads that the rows would do apart.
  unsigned MinPercentSaved;
};

constexpr JamLimits JamChoices[] = {{8, 24000, 60}, {4, 16000, 50}, {4, 6000, 25}, {2, 6000, 25}};
constexpr size_t MinSharedLoads = 12;

class RowJammer {
public:
  RowJammer(const Block &Tree, const Uniformity &Levels, const BlockShape &Jammed, Kernel &K)
      : Levels(Levels), Memory(Tree, K), Shape(Jammed), Own(Jammed.JammedRows), K(K) {}

  Block jam(const Block &Stmts) {
    Block Result;
    std::vector<Block> ForRows(Own.size());
    Effects Pending;
    const auto Flush = [&] {
      llvm::DenseSet<const Expr *> Fetched;
      for (Stmt &S : mergeByLoads(std::exchange(ForRows, std::vector<Block>(Own.size()))))
        if (!S.isPrefetch() || Fetched.insert(S.address()).second)
          Result.push_back(std::move(S));
      Pending = {};
    };
    for (const Stmt &S : Stmts) {
      if (Levels.of(S) != Level::Block) {
        for (unsigned Copy = 0; Copy < Own.size(); ++Copy)
          ForRows[Copy].push_back(forRow(S, Copy));
        Pending.add(Memory.effectsOf(S));
        continue;
      }
      if (!S.is(StmtKind::Assign) || Memory.conflict(Pending, Memory.effectsOf(S)))
        Flush();
      Result.push_back(S);
      Result.back().Body = jam(S.Body);
      Result.back().Else = jam(S.Else);
    }
    Flush();
    return Result;
  }

private:
  const Variable *ownCopy(const Variable *Var, unsigned Copy) {
    if (!Var || Copy == 0 || (Levels.of(Var) == Level::Block && !Var->isPerThread()))
      return Var;
    const Variable *&Clone = Own[Copy][Var];
    return Clone = Clone ? Clone : K.cloneVariable(Var);
  }

  /// So that one row's `row + 1` is the same expression as the next one's `row`.
  const Expr *withPlainIndex(const Expr *E) {
    const Variable *Object = E->Kind == Op::Element ? rootObject(E) : nullptr;
    if (!Object || !Object->isShared() || Levels.of(E->arg(1)) != Level::Row)
      return E;
    return K.element(E->arg(0), K.cast(E->arg(1), K.int32()));
  }

  Stmt forRow(Stmt S, unsigned Copy) {
    const auto Copies = static_cast<int64_t>(Own.size());
    K.replaceAll(S, [&](const Expr *E) -> const Expr * {
      if (E->is(Builtin::Row))
        return K.binary(Op::Add, K.binary(Op::Mul, E, Shape.rows() == 1 ? 0 : Copies), Copy);
      if (!E->Var)
        return nullptr;
      const Variable *Var = ownCopy(E->Var, Copy);
      return E->Kind == Op::Read ? K.read(Var) : K.addressOf(Var);
    });
    K.rewriteAll(S, [&](const Expr *E) { return withPlainIndex(E); });
    walkMutable(S, [&](Stmt &Inner) { Inner.Target = ownCopy(Inner.Target, Copy); });
    return S;
  }

  const Uniformity &Levels;
  const Pointers Memory;
  const BlockShape &Shape;
  std::vector<llvm::DenseMap<const Variable *, const Variable *>> Own;
  Kernel &K;
};

/// Rows that part ways may neither meet nor step a register that they share.
bool rowsStayTogether(const Block &Tree, const Uniformity &Levels) {
  return !contains(Tree, [&](const Stmt &S) {
    if (S.isBranch() && Levels.of(S) != Level::Block) {
      const VariableSet Carried = liveAtEntry(S);
      return contains(S, [&](const Stmt &Inner) {
        return Inner.orders() || (Inner.Target && Levels.of(Inner.Target) == Level::Block &&
                                  Carried.test(Inner.Target->Id));
      });
    }
    return S.isWarpOperation() || S.is(StmtKind::BarrierCount) || S.is(StmtKind::Fence);
  });
}

/// Only where rows stay together can one lane loop serve several.
void collectLoads(const Block &Stmts, const Uniformity &Levels,
                  llvm::DenseSet<const Expr *> &Loads) {
  for (const Stmt &S : Stmts) {
    if (S.isBranch() && Levels.of(S) == Level::Block) {
      collectLoads(S.Body, Levels, Loads);
      collectLoads(S.Else, Levels, Loads);
    } else if (!S.isBranch() || (!containsLoop(S) && !contains(S.condition(), [&](const Expr *E) {
                 return Levels.of(E) == Level::Row;
               }))) {
      walkExprs(S, [&](const Expr *E) {
        if (E->Kind == Op::Load && Levels.of(E) != Level::Block)
          Loads.insert(E);
      });
    }
  }
}

size_t distinctLoads(const Block &Tree) {
  llvm::DenseSet<const Expr *> Loads;
  collectLoads(Tree, analyzeUniformity(Tree), Loads);
  return Loads.size();
}

} // namespace

void jamRows(Block &Tree, Kernel &K, BlockShape &Shape, Remarks &Notes) {
  const Uniformity Levels = analyzeUniformity(Tree);
  if (Shape.rows() < 2 || Shape.maxLanes() > WarpSize || !rowsStayTogether(Tree, Levels))
    return;
  const size_t ForOne = distinctLoads(Tree);
  for (const auto [Copies, MaxSize, MinPercentSaved] : JamChoices) {
    if (Shape.rows() % Copies != 0 || sizeOf(Tree) * Copies > MaxSize ||
        ForOne * (Copies - 1) < MinSharedLoads)
      continue;
    BlockShape Fewer = Shape;
    Fewer.JammedRows = Copies;
    Block Jammed = RowJammer(Tree, Levels, Fewer, K).jam(Tree);
    const size_t Apart = Copies * ForOne;
    const size_t Saved = Apart - std::min(Apart, distinctLoads(Jammed));
    if (Saved < MinSharedLoads || Saved * 100 < Apart * MinPercentSaved)
      continue;
    Tree = std::move(Jammed);
    Shape = Fewer;
    Notes.push_back(
        K.remark(RemarkKind::Transformed, 0,
                 "each lane loop does " + llvm::Twine(Copies) + " rows, which share their loads"));
    return;
  }
}

} // namespace unwarp
