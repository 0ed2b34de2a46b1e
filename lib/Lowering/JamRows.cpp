// Neighbouring rows of a stencil or of a tiled product load the same vectors. One lane loop that
// does several rows loads them once, and has several sums in flight.
#include "Lowering/Passes.h"

#include "Analysis/Liveness.h"

#include "llvm/ADT/DenseSet.h"

namespace unwarp {
namespace {

/// In tree nodes, for all the copies together.
constexpr uint64_t MaxJammedTree = 6000;
constexpr size_t MinSharedLoads = 12;

class RowJammer {
public:
  RowJammer(const Uniformity &Levels, unsigned Copies, Kernel &K)
      : Levels(Levels), Own(Copies), K(K) {}

  Block jam(const Block &Stmts) {
    Block Result;
    for (const Stmt &S : Stmts) {
      if (Levels.of(S) != Level::Block) {
        for (unsigned Copy = 0; Copy < Own.size(); ++Copy)
          Result.push_back(forRow(S, Copy));
        continue;
      }
      Result.push_back(S);
      Result.back().Body = jam(S.Body);
      Result.back().Else = jam(S.Else);
    }
    return Result;
  }

private:
  const Variable *ownCopy(const Variable *Var, unsigned Copy) {
    if (!Var || Copy == 0 || (Levels.of(Var) == Level::Block && !Var->isPerThread()))
      return Var;
    const Variable *&Clone = Own[Copy][Var];
    return Clone = Clone ? Clone : K.cloneVariable(Var);
  }

  Stmt forRow(Stmt S, unsigned Copy) {
    K.replaceAll(S, [&](const Expr *E) -> const Expr * {
      if (E->is(Builtin::Row))
        return K.binary(Op::Add, K.binary(Op::Mul, E, static_cast<int64_t>(Own.size())), Copy);
      if (!E->Var)
        return nullptr;
      const Variable *Var = ownCopy(E->Var, Copy);
      return E->Kind == Op::Read ? K.read(Var) : K.addressOf(Var);
    });
    walkMutable(S, [&](Stmt &Inner) { Inner.Target = ownCopy(Inner.Target, Copy); });
    return S;
  }

  const Uniformity &Levels;
  std::vector<llvm::DenseMap<const Variable *, const Variable *>> Own;
  Kernel &K;
};

/// Rows that part ways may only do a little straight-line work of their own.
bool rowsStayTogether(const Block &Tree, const Uniformity &Levels) {
  return !contains(Tree, [&](const Stmt &S) {
    const auto IsShared = [&](const Stmt &Inner) {
      return Inner.isLoop() || Inner.orders() ||
             (Inner.Target && Levels.of(Inner.Target) == Level::Block);
    };
    if (S.isBranch())
      return Levels.of(S) != Level::Block && contains(S, IsShared);
    return S.isWarpOperation() || S.is(StmtKind::BarrierCount) || S.is(StmtKind::Fence);
  });
}

size_t distinctVectorLoads(const Block &Tree, const Uniformity &Levels) {
  llvm::DenseSet<const Expr *> Loads;
  walkExprs(Tree, [&](const Expr *E) {
    if (E->Kind == Op::Load && Levels.varies(E))
      Loads.insert(E);
  });
  return Loads.size();
}

} // namespace

void jamRows(Block &Tree, Kernel &K, BlockShape &Shape, Remarks &Notes) {
  const Uniformity Levels = analyzeUniformity(Tree);
  if (Shape.rows() < 2 || Shape.maxLanes() > WarpSize || !rowsStayTogether(Tree, Levels))
    return;
  unsigned Copies = 4;
  while (Copies > 1 && (Shape.rows() % Copies != 0 || Shape.rows() == Copies ||
                        sizeOf(Tree) * Copies > MaxJammedTree))
    Copies /= 2;
  Block Jammed = RowJammer(Levels, Copies, K).jam(Tree);
  const size_t Apart = Copies * distinctVectorLoads(Tree, Levels);
  const size_t Shared = Apart - distinctVectorLoads(Jammed, analyzeUniformity(Jammed));
  if (Shared < MinSharedLoads || Shared < Apart / 4)
    return;
  Tree = std::move(Jammed);
  Shape.JammedRows = Copies;
  Notes.push_back(
      K.remark(RemarkKind::Transformed, 0,
               "each lane loop does " + llvm::Twine(Copies) + " rows, which share their loads"));
}

} // namespace unwarp
