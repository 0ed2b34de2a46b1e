// A reduction by `__shfl_xor_sync` leaves one value in every lane. Taking it from the first lane
// makes it uniform, and lets trimLanes drop most of the butterfly.
#include "Transforms/Passes.h"

#include "Analysis/Liveness.h"

namespace unwarp {
namespace {

constexpr unsigned AllDistances = WarpSize - 1;

const Expr *withoutSameSizeCasts(const Expr *E) {
  while ((E->Kind == Op::BitCast || E->isIntCast()) && E->Ty->Size == E->arg(0)->Ty->Size)
    E = E->arg(0);
  return E;
}

bool commutes(const Expr *E) {
  if (E->Kind == Op::Call)
    return E->Function->Name == "::unwarp::math::fmaxf" ||
           E->Function->Name == "::unwarp::math::fminf";
  return E->Kind == Op::Add || E->Kind == Op::Mul ||
         (E->Ty->isInt() && E->Kind >= Op::BitAnd && E->Kind <= Op::Max);
}

/// Follows one straight run of statements.
class Symmetries {
public:
  /// Whether this is the step after which all lanes have one value.
  bool completes(const Expr *E) const { return commutes(E) && of(E) == AllDistances; }

  void visit(const Stmt &S) {
    const unsigned Found = S.is(StmtKind::Assign) || S.is(StmtKind::Shuffle) ? of(S.value()) : 0;
    const VariableSet Assigned = assignedIn(S);
    for (const unsigned Id : Assigned)
      Known.erase(Id);
    llvm::erase_if(Partners, [&](const Partner &Each) {
      return Assigned.test(Each.Received->Id) || readsAny(Each.Offered, Assigned);
    });
    if (S.is(StmtKind::Assign) && Found != 0)
      Known[S.Target->Id] = Found;
    if (const unsigned Distance = distanceOf(S); Distance != 0 && !readsAny(S.value(), Assigned)) {
      Known[S.Target->Id] = Found;
      Partners.push_back({S.Target, withoutSameSizeCasts(S.value()), Distance});
    }
  }

private:
  struct Partner {
    const Variable *Received;
    const Expr *Offered;
    unsigned Distance;
  };

  /// The one bit in which a shuffle's source differs from its lane, or 0.
  static unsigned distanceOf(const Stmt &S) {
    if (!S.is(StmtKind::Shuffle) || !S.Target || !S.Args[0]->isInt(-1) || S.value()->HasLoad)
      return 0;
    const Expr *Source = withoutSameSizeCasts(S.Args[2]);
    const bool Crosses = Source->Kind == Op::BitXor && Source->arg(1)->isConstant() &&
                         withoutSameSizeCasts(Source->arg(0))->is(Builtin::Lane);
    const uint64_t Distance = Crosses ? Source->arg(1)->Bits : 0;
    return Distance < WarpSize && llvm::isPowerOf2_64(Distance) ? Distance : 0;
  }

  /// The bits of the lane's number on which the value does not depend.
  unsigned of(const Expr *E) const {
    if (E->Kind == Op::Read)
      return Known.lookup(E->Var->Id);
    if (E->Args.empty() || E->HasLoad)
      return 0;
    unsigned Common = AllDistances;
    for (const Expr *Arg : E->Args)
      Common &= Arg->isConstant() ? AllDistances : of(Arg);
    if (E->Args.size() == 2 && commutes(E))
      for (const Partner &Each : Partners)
        for (const unsigned Own : {0, 1})
          if (const Expr *Other = withoutSameSizeCasts(E->arg(1 - Own));
              Other->Kind == Op::Read && Other->Var == Each.Received &&
              withoutSameSizeCasts(E->arg(Own)) == Each.Offered)
            Common |= Each.Distance;
    return Common;
  }

  llvm::DenseMap<unsigned, unsigned> Known;
  llvm::SmallVector<Partner> Partners;
};

const Expr *fromFirstLane(const Expr *Value, unsigned Origin, Kernel &K, Block &Out) {
  const Variable *First = K.addTemporary("reduced", K.uint32());
  Out.push_back({.Kind = StmtKind::Shuffle,
                 .Origin = Origin,
                 .Target = First,
                 .Args = {K.constant(K.uint32(), UINT32_MAX), K.bitCast(Value, K.uint32()),
                          K.constant(K.uint32(), 0)}});
  return K.bitCast(K.read(First), Value->Ty);
}

/// All lanes must be active.
bool broadcastIn(Block &Stmts, const Uniformity &Levels, Kernel &K) {
  bool Changed = false;
  Symmetries Run;
  for (Stmt &S : std::exchange(Stmts, {})) {
    if (S.isBranch() && Levels.of(S) != Level::Lane) {
      Changed |= broadcastIn(S.Body, Levels, K);
      Changed |= broadcastIn(S.Else, Levels, K);
    }
    for (const Expr *&Arg : S.Args)
      Arg = K.replace(Arg, [&](const Expr *E) -> const Expr * {
        if (S.isLoop() || E->Ty->Size != 4 || !Run.completes(E) || !Levels.varies(E))
          return nullptr;
        Changed = true;
        return fromFirstLane(E, S.Origin, K, Stmts);
      });
    Run.visit(Stmts.emplace_back(std::move(S)));
  }
  return Changed;
}

} // namespace

void broadcastReductions(Block &Tree, Kernel &K, const BlockShape &Shape) {
  const bool FillsWarps =
      Shape.WholeRows || (Shape.threads() != 0 && Shape.threads() % WarpSize == 0);
  if (FillsWarps && contains(Tree, [](const Stmt &S) { return S.is(StmtKind::Shuffle); }) &&
      broadcastIn(Tree, analyzeUniformity(Tree), K))
    simplify(Tree, K);
}

} // namespace unwarp
