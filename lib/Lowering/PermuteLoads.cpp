// An index into shared memory that is computed from threadIdx, by a clamp, a butterfly or some
// padding, tends to stay near its neighbours'. Two vectors and a permutation then replace the
// gather.
#include "Lowering/Passes.h"

#include "Analysis/Displacement.h"
#include "Analysis/Liveness.h"
#include "Analysis/PrivateAccesses.h"
#include "Analysis/VectorCost.h"

namespace unwarp {
namespace {

class Permuter {
public:
  Permuter(const Block &Tree, Kernel &K, const BlockShape &Shape) : K(K), Analysis(Tree, Shape, K) {
    for (bool Changed = true; std::exchange(Changed, false);)
      walk(Tree, [&](const Stmt &S) {
        if (S.Target && Analysis.Levels.of(S) == Level::Lane &&
            (!S.is(StmtKind::Assign) || spreads(S.value())))
          Changed |= Spread.test_and_set(S.Target->Id);
      });
  }

  void run(Block &Stmts) {
    for (Stmt &S : std::exchange(Stmts, {})) {
      if (S.isBranch() && !S.PerThread) {
        run(S.Body);
        run(S.Else);
      }
      const bool IsVector = S.is(StmtKind::If)
                                ? !S.PerThread
                                : (S.is(StmtKind::Assign) || S.is(StmtKind::Store)) &&
                                      !isScalar(S, false, Analysis.Lanes);
      llvm::DenseMap<const Expr *, const Expr *> Loaded;
      for (const Expr *&Arg : S.Args)
        Arg = !IsVector ? Arg : K.replace(Arg, [&](const Expr *E) {
          const auto [Known, IsNew] = Loaded.try_emplace(E);
          return Known->second = IsNew ? permute(E, S.Origin, Stmts) : Known->second;
        });
      Stmts.push_back(std::move(S));
    }
  }

private:
  /// Whether the value depends on each thread's data, or moves far from one lane to the next.
  bool spreads(const Expr *Root) const {
    constexpr int64_t MaxStep = 2;
    return contains(Root, [&](const Expr *E) {
      if (!Analysis.Levels.varies(E))
        return false;
      if (E->Kind == Op::Mul || E->Kind == Op::Shl)
        return !E->arg(1)->isConstant() ||
               std::abs(E->arg(1)->asSigned()) > (E->Kind == Op::Mul ? MaxStep : MaxStep / 2);
      return E->Kind == Op::Load || E->Ty->isFloat() ||
             (E->Kind == Op::Read && Spread.test(E->Var->Id));
    });
  }

  const Expr *permute(const Expr *Load, unsigned Origin, Block &Out) {
    // unwarp/row_loads.h loads this many words.
    constexpr uint64_t WindowWords = 32;
    // Launches that ask for too little dynamic memory often work on a GPU; workerMemory has room.
    constexpr int64_t SpareWords = 4096;
    const Variable *Object = Load->Kind == Op::Load ? rootObject(Load->arg(0)) : nullptr;
    if (!Object || !Object->isShared() || Load->Ty->Size != 4 ||
        classifyAccess(Load->arg(0), Analysis.Lanes) != Access::Scattered)
      return nullptr;
    const bool IsDynamic = Object->Where == Space::DynamicShared;
    const Expr *Index = wordIndex(Load->arg(0), 4, K);
    if (!Index || Index->HasLoad || spreads(Index) ||
        (!IsDynamic && Object->Ty->Size < WindowWords * 4))
      return nullptr;

    const Expr *Count =
        IsDynamic ? K.binary(Op::Add, K.binary(Op::Div, K.builtin(Builtin::DynamicSharedSize), 4),
                             SpareWords)
                  : K.constant(K.uint32(), Object->Ty->Size / 4);
    // Within bounds, it is safe for the lanes that would not have loaded.
    Index = K.cast(K.binary(Op::Min, K.cast(Index, K.uint32()), K.binary(Op::Sub, Count, 1)),
                   K.int32());
    const Expr *Words = K.castToPointer(K.addressOf(Object), Load->Ty);
    Out.push_back({.Kind = StmtKind::Permute, .Origin = Origin, .Args = {Index, Words, Count}});
    const Expr *Value =
        K.spill(Object->Name + "_value", K.load(K.element(Words, Index)), Origin, Out.back().Body);
    Analysis.Levels.Levels[Value->Var] = Level::Lane;
    Spread.set(Value->Var->Id);
    return Value;
  }

  Kernel &K;
  LaneAnalysis Analysis;
  VariableSet Spread;
};

} // namespace

void permuteLoads(Block &Tree, Kernel &K, const BlockShape &Shape) {
  if (Shape.maxLanes() >= WarpSize / 2)
    Permuter(Tree, K, Shape).run(Tree);
}

} // namespace unwarp
