// `p[(size_t)row * n + k]` becomes `(p + (size_t)row * n)[k]`. In the first form the lanes seem to
// lie anywhere, since `k` may wrap before it is widened; widenIndices knows what to do about that.
#include "Transforms/Passes.h"

#include "Analysis/LanePatterns.h"
#include "Analysis/LinearForm.h"
#include "Analysis/Liveness.h"

namespace unwarp {
namespace {

/// `Base + Factor * widened(Narrow)`, with a uniform Base.
struct MixedIndex {
  const Expr *Base;
  const Expr *Narrow = nullptr;
  int64_t Factor = 0;
};

class IndexNarrower {
public:
  IndexNarrower(const Block &Tree, Kernel &K, const BlockShape &Shape)
      : K(K), Analysis(Tree, Shape, K), Patterns(Analysis.Lanes) {
    const Definitions Defined = findDefinitions(Tree);
    for (const Variable *Register : llvm::make_first_range(Defined.Of))
      if (Defined.onlyValue(Register) && Analysis.Levels.FromControl.lookup(Register) < Level::Lane)
        SetOnce.set(Register->Id);
  }

  void run(Block &Stmts) {
    for (Stmt &S : std::exchange(Stmts, {})) {
      for (const Expr *&Arg : S.Args)
        Arg = K.rewrite(Arg, [&](const Expr *E) { return rewritten(E); });
      run(S.Body);
      run(S.Else);
      const bool IsOnlyValue = S.Target && SetOnce.test(S.Target->Id);
      if (const std::optional<MixedIndex> Parts = IsOnlyValue ? mixed(S.value()) : std::nullopt)
        splitRegister(S, *Parts, Stmts);
      else
        Stmts.push_back(std::move(S));
    }
  }

private:
  /// Nothing unless only the widening hides that the lanes differ by constants.
  std::optional<MixedIndex> mixed(const Expr *E) {
    return E->Ty->isInt() && E->Ty->Size == 8 && !Patterns.split(E) ? split(E) : std::nullopt;
  }

  std::optional<MixedIndex> split(const Expr *E) {
    constexpr int64_t MaxFactor = 1 << 10;
    if (!Analysis.Levels.varies(E))
      return MixedIndex{E};
    if (E->isWidening() && E->arg(0)->Ty->Size == 4 && Patterns.split(E->arg(0)))
      return MixedIndex{K.constant(E->Ty, 0), E->arg(0), 1};
    const llvm::SmallVector<int64_t, 2> Factors = linearFactors(E);
    if (Factors.empty() || E->isWidening())
      return std::nullopt;
    MixedIndex Sum{};
    llvm::SmallVector<const Expr *, 2> Bases;
    for (const auto [Arg, Factor] : llvm::zip(E->Args, Factors)) {
      const std::optional<MixedIndex> Part = split(Arg);
      if (!Part ||
          (Part->Narrow && (Sum.Narrow || Factor < 1 || Factor > MaxFactor / Part->Factor)))
        return std::nullopt;
      Bases.push_back(Part->Base);
      if (Part->Narrow)
        Sum = {nullptr, Part->Narrow, Part->Factor * Factor};
    }
    Sum.Base = K.rebuild(E, Bases);
    return Sum.Narrow ? std::optional(Sum) : std::nullopt;
  }

  const Expr *rewritten(const Expr *E) {
    if (E->Kind == Op::Read)
      return Split.lookup_or(E->Var, E);
    const bool Indexes = E->Kind == Op::Element && E->Ty->Element->Size != 0;
    const std::optional<MixedIndex> Parts = Indexes ? mixed(E->arg(1)) : std::nullopt;
    if (!Parts)
      return E;
    const Type *Unit = E->Ty->Element;
    const Expr *Start = K.castToPointer(K.element(E->arg(0), Parts->Base),
                                        Parts->Factor == 1 ? Unit : K.arrayOf(Unit, Parts->Factor));
    return K.cast(K.element(Start, Parts->Narrow), E->Ty);
  }

  /// Only the uniform parts get registers, and each use puts the value together.
  void splitRegister(const Stmt &S, const MixedIndex &Parts, Block &Out) {
    const auto Keep = [&](const llvm::Twine &Name, const Expr *Value) {
      if (Value->isConstant())
        return Value;
      const Expr *Kept = K.spill(Name, Value, S.Origin, Out);
      Analysis.Levels.Levels[Kept->Var] = Analysis.Levels.of(Value);
      return Kept;
    };
    const LanePattern Narrow = Patterns.split(Parts.Narrow).value();
    const Expr *Base = Keep(S.Target->Name + "_base", Parts.Base);
    const Expr *Own = Patterns.join({Keep(S.Target->Name, Narrow.Base), Narrow.Offset});
    Split[S.Target] = K.add(Base, K.binary(Op::Mul, K.cast(Own, S.Target->Ty), Parts.Factor));
  }

  Kernel &K;
  LaneAnalysis Analysis;
  LanePatterns Patterns;
  VariableSet SetOnce;
  llvm::DenseMap<const Variable *, const Expr *> Split;
};

} // namespace

void exposeNarrowIndices(Block &Tree, Kernel &K, const BlockShape &Shape) {
  IndexNarrower(Tree, K, Shape).run(Tree);
}

} // namespace unwarp
