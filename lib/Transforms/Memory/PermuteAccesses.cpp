// An index that is computed from threadIdx, by a clamp, a butterfly, a remainder or some padding,
// tends to stay near its neighbours'. Whole vectors and a permutation then replace the gather or
// the scatter. unwarp/near.h looks at the indices, so a wrong guess costs only time.
#include "Transforms/Passes.h"

#include "Analysis/Drift.h"
#include "Analysis/Liveness.h"
#include "Analysis/PrivateAccesses.h"
#include "Analysis/VectorCost.h"

namespace unwarp {
namespace {

class Permuter {
public:
  Permuter(const Block &Tree, Kernel &K, const BlockShape &Shape)
      : K(K), Analysis(Tree, Shape, K), Trends(Tree, Analysis.Lanes) {}

  /// A load that the threads with all the `Guards` have done since memory last changed.
  struct Done {
    const Expr *Load;
    const Expr *Value;
    llvm::SmallVector<const Expr *> Guards;
  };
  using Available = llvm::SmallVector<Done>;

  void run(Block &Stmts, Available Loaded, bool Masked) {
    for (Stmt &S : std::exchange(Stmts, {})) {
      if (S.is(StmtKind::Store))
        markStore(S);
      const bool IsVector = S.is(StmtKind::If)
                                ? !S.PerThread
                                : (S.is(StmtKind::Assign) || S.is(StmtKind::Store)) &&
                                      !isScalar(S, Masked, Analysis.Lanes);
      if (IsVector)
        for (const Expr *&Arg : S.Args)
          Arg = permuteLoads(Arg, K.truth(true), {S.Origin, Loaded, Stmts});
      if (S.isBranch() && !S.PerThread) {
        const bool Parts = Masked || Analysis.Levels.varies(S.condition());
        run(S.Body, S.isLoop() ? Available() : given(S.condition(), Loaded), Parts);
        run(S.Else, given(K.truth(true), Loaded), Parts);
      }
      forget(S, Loaded);
      Stmts.push_back(std::move(S));
    }
  }

  uint64_t SmallestElement = UINT64_MAX;

private:
  struct Site {
    unsigned Origin;
    Available &Loaded;
    Block &Out;
  };

  /// Those that need no guard where the condition holds.
  static Available given(const Expr *Condition, const Available &Loaded) {
    const llvm::SmallVector<const Expr *> Terms = operandsOf(Op::And, Condition);
    Available Result;
    for (const Done &Each : Loaded)
      if (llvm::all_of(Each.Guards, [&](const Expr *Guard) {
            return Guard->isTrue() || llvm::is_contained(Terms, Guard);
          }))
        Result.push_back({Each.Load, Each.Value, {}});
    return Result;
  }

  void forget(const Stmt &Passed, Available &Loaded) {
    if (Loaded.empty())
      return;
    const bool ChangesMemory = contains(Passed, [](const Stmt &S) {
      return !S.is(StmtKind::Assign) && !S.isBranch() && !S.isRowLoad();
    });
    const VariableSet Changed = assignedIn(Passed);
    Loaded = given(K.truth(true), Loaded);
    llvm::erase_if(Loaded,
                   [&](const Done &Each) { return ChangesMemory || readsAny(Each.Load, Changed); });
  }

  /// The address as a uniform pointer and an `int` index; null unless that is worth it.
  const Expr *asNearElement(const Expr *Address, bool Stores) {
    const Type *Ty = Address->Ty->Element;
    const Variable *Object = rootObject(Address);
    if ((Ty->Size != 4 && Ty->Size != 8) || Ty->isPointer() || (Object && Object->isPerThread()) ||
        classifyAccess(Address, Analysis.Lanes) != Access::Scattered)
      return nullptr;
    const Expr *Index = K.intConstant(0);
    for (; Address->isOffset() && Analysis.Levels.varies(Address); Address = Address->arg(0)) {
      if (Address->Kind == Op::Cast)
        continue;
      const bool IsField = Address->Kind == Op::Field;
      const uint64_t Bytes = IsField ? Address->Bits : Address->Ty->Element->Size;
      if (Bytes % Ty->Size != 0)
        return nullptr;
      const Expr *Count = IsField ? K.intConstant(1) : K.cast(Address->arg(1), K.int32());
      Index = K.add(K.binary(Op::Mul, Count, static_cast<int64_t>(Bytes / Ty->Size)), Index);
    }
    const std::optional<Drift> Trend = Trends.of(Index);
    // Stores with gaps between them do better one at a time.
    if (Analysis.Levels.varies(Address) || !Trend || !Analysis.Levels.varies(Index) ||
        (Stores ? Trend->Step != 1 || Trend->Period == 1 : std::abs(Trend->Step) > 2))
      return nullptr;
    if (!Object || Object->Where == Space::Global)
      SmallestElement = std::min(SmallestElement, Ty->Size);
    return K.element(K.castToPointer(Address, Ty), Index);
  }

  void markStore(Stmt &S) {
    if (const Expr *Near = S.Volatile ? nullptr : asNearElement(S.address(), true)) {
      S.Args[0] = Near;
      S.Near = true;
    }
  }

  /// `Guard` holds for the lanes that evaluate the expression.
  const Expr *permuteLoads(const Expr *E, const Expr *Guard, const Site &At) {
    constexpr unsigned MaxGuardSize = 60;
    if (E->Kind == Op::Load)
      for (const Done &Each : given(Guard, At.Loaded))
        if (Each.Load == E)
          return Each.Value;
    if (!E->HasLoad || E->HasVolatile || Guard->Size > MaxGuardSize)
      return E;
    if (const Expr *Near = E->Kind == Op::Load ? asNearElement(E->arg(0), false) : nullptr) {
      At.Loaded.push_back({E, permute(Near, Guard, At), operandsOf(Op::And, Guard)});
      return At.Loaded.back().Value;
    }
    // What both sides of a choice load does not depend on it.
    if (E->Kind == Op::Select)
      walkCertainLoads(E->arg(1), [&](const Expr *One) {
        walkCertainLoads(E->arg(2), [&](const Expr *Other) {
          if (One == Other)
            permuteLoads(One, Guard, At);
        });
      });

    llvm::SmallVector<const Expr *, 3> Args;
    for (const Expr *Arg : E->Args) {
      const bool NeedsTrue = E->Kind != Op::Or && Args.size() == 1;
      const Expr *Inner = !E->chooses() || Args.empty()
                              ? Guard
                              : K.both(Guard, NeedsTrue ? Args[0] : K.logicalNot(Args[0]));
      Args.push_back(permuteLoads(Arg, Inner, At));
    }
    return K.rebuild(E, Args);
  }

  const Expr *permute(const Expr *Address, const Expr *Guard, const Site &At) {
    Stmt &Made = At.Out.emplace_back(
        Stmt{.Kind = StmtKind::Permute,
             .Origin = At.Origin,
             .Args = {K.select(Guard, Address->arg(1), K.intConstant(NoIndex)), Address->arg(0)}});
    const Expr *Load = K.load(Address);
    const Expr *Value =
        K.spill(accessName(Address) + "_value", K.select(Guard, Load, K.constant(Load->Ty, 0)),
                At.Origin, Made.Body);
    Analysis.Levels.Levels[Value->Var] = Level::Lane;
    Trends.giveUp(Value->Var);
    return Value;
  }

  Kernel &K;
  LaneAnalysis Analysis;
  Drifts Trends;
};

} // namespace

uint64_t permuteAccesses(Block &Tree, Kernel &K, const BlockShape &Shape) {
  if (Shape.maxLanes() < WarpSize / 2)
    return UINT64_MAX;
  Permuter Pass(Tree, K, Shape);
  Pass.run(Tree, Permuter::Available(), false);
  return Pass.SmallestElement;
}

} // namespace unwarp
