// Most blocks lie wholly inside the data, so that every bounds check in them goes the same way.
// This guesses the way, and tests the guess once per block at the extremes of threadIdx and of the
// loop counters. A wrong guess costs speed only: the block then runs the general version.
#include "Transforms/Passes.h"

#include "Analysis/CheckWidening.h"
#include "Analysis/CountedLoop.h"
#include "Analysis/Prologue.h"

namespace unwarp {
namespace {

constexpr int64_t MaxCounterSpan = 1 << 12;
/// A position is expected to be above a constant this small, such as a margin, and below others.
constexpr int64_t MaxMargin = 64;
constexpr size_t MaxTests = 48;

bool isBuiltinFrom(const Expr *E, Builtin X) {
  return E->Kind == Op::Builtin && E->builtin() >= X && E->builtin() <= alongAxis(X, 2);
}

class Interior {
public:
  Interior(Block &Tree, Kernel &K, const BlockShape &Shape)
      : Tree(Tree), K(K), Bounds(Tree, Shape), Defined(findDefinitions(Tree)),
        Levels(analyzeUniformity(Tree)), Start(Tree, Defined, Levels, K) {}

  /// Returns how many comparisons it removed.
  unsigned run() {
    visit(Tree, true);
    insertRequire(Tree, Start.Length, Tests, K);
    return Removed;
  }

private:
  /// The larger of two arms tends to be the usual one, and so does all that is left of the kernel.
  static std::optional<bool> likelyOutcome(const Stmt &S, bool IsAllTheRest) {
    if (!S.is(StmtKind::If) || (S.Else.empty() && !IsAllTheRest))
      return std::nullopt;
    const uint64_t Then = sizeOf(S.Body), Else = sizeOf(S.Else);
    return 2 * Then > 3 * Else   ? std::optional(true)
           : 2 * Else > 3 * Then ? std::optional(false)
                                 : std::nullopt;
  }

  /// `AllWork` if nothing around the statements has an effect.
  void visit(Block &Stmts, bool AllWork) {
    for (Stmt &S : Stmts) {
      const bool IsAllTheRest = AllWork && &S == &Stmts.back();
      AllWork &= S.is(StmtKind::Assign) || S.is(StmtKind::Require);
      if (S.isLoop()) {
        loop(S);
        continue;
      }
      for (const Expr *&Arg : S.Args)
        Arg = assume(Arg, likelyOutcome(S, IsAllTheRest));
      visit(S.Body, IsAllTheRest && S.Else.empty());
      visit(S.Else, false);
    }
  }

  void loop(Stmt &S) {
    const std::optional<CountedLoop> Counted = matchCountedLoop(S);
    const std::optional<WrappedInterval> Values =
        Counted ? counterValues(*Counted, S) : std::nullopt;
    if (Values)
      Counters[K.read(Counted->Counter)] = *Values;
    visit(S.Body, false);
    if (Values)
      Counters.erase(K.read(Counted->Counter));
  }

  std::optional<WrappedInterval> counterValues(const CountedLoop &Loop, const Stmt &S) {
    const auto &Assignments = Defined.Of.find(Loop.Counter)->second;
    if (Assignments.size() != 2 || !Assignments[0]->is(StmtKind::Assign) ||
        Assignments[1] != &S.Body.back() || Defined.MaybeUnset.test(Loop.Counter->Id))
      return std::nullopt;
    const Expr *First = Start.resolve(Assignments[0]->value());
    const Expr *Last = K.binary(Op::Sub, Start.resolve(Loop.Limit), Loop.Inclusive ? 0 : 1);
    const bool Staggered = !Start.isFixed(First);
    if (!Start.isFixed(Last) || (Staggered && !(Bounds.isNonNegative(First) && Last->isConstant())))
      return std::nullopt;
    if (Staggered)
      First = K.constant(First->Ty, Bounds.min(First).getZExtValue());
    const Expr *Span = K.binary(Op::Sub, Last, First);
    if (Span->isConstant() && !Staggered)
      Span = K.constant(Span->Ty, Span->Bits - Span->Bits % Loop.Step);
    if (Span->isConstant() && Span->Bits > MaxCounterSpan)
      return std::nullopt;
    return WrappedInterval{First, Span, Span->isConstant() ? Span->Bits : MaxCounterSpan};
  }

  bool dependsOnBlock(const Expr *Root) const {
    return contains(Defined.resolve(Root, K),
                    [](const Expr *E) { return isBuiltinFrom(E, Builtin::BlockX); });
  }

  /// Checks joined by `&&` tend to hold, and those joined by `||` to fail.
  const Expr *assume(const Expr *E, std::optional<bool> Likely) {
    if (isComparison(E->Kind))
      if (const Expr *Outcome = assumeComparison(E, Likely))
        return Outcome;
    const bool IsLogic = E->Kind == Op::And || E->Kind == Op::Or;
    llvm::SmallVector<const Expr *, 3> Args;
    for (const Expr *Arg : E->Args)
      Args.push_back(assume(Arg, IsLogic ? std::optional(E->Kind == Op::And) : std::nullopt));
    E = K.rebuild(E, Args);
    if (E->Kind == Op::Min || E->Kind == Op::Max)
      return assumeUnclamped(E);
    return E->Kind == Op::Rem ? assumeUnwrapped(E) : E;
  }

  /// `max(x - 1, 0)` and `min(x + 1, width - 1)` leave the position as it is.
  const Expr *assumeUnclamped(const Expr *Clamp) {
    const bool PositionFirst = dependsOnBlock(Clamp->arg(0));
    const Expr *Position = Clamp->arg(PositionFirst ? 0 : 1);
    const Expr *Inside = K.binary(Clamp->Kind == Op::Min ? Op::Le : Op::Ge, Position,
                                  Clamp->arg(PositionFirst ? 1 : 0));
    const Expr *Outcome = isComparison(Inside->Kind) ? assumeComparison(Inside, true) : nullptr;
    if (!Outcome)
      return Clamp;
    return Outcome->isTrue() ? Position : Clamp->arg(PositionFirst ? 1 : 0);
  }

  /// `(x + 1) % width` and `(x - 1 + width) % width` do not wrap around. A bare `i % width` is
  /// more likely to take a flat index apart.
  const Expr *assumeUnwrapped(const Expr *Wrap) {
    const Expr *Period = Start.resolve(Wrap->arg(1));
    const Expr *Sum = Start.resolve(Wrap->arg(0));
    if (!Wrap->Ty->isInt() || !Start.isFixed(Period) || !Levels.varies(Sum) ||
        !dependsOnBlock(Sum) || (Period->isConstant() && Period->value() <= MaxMargin) ||
        Tests.size() >= MaxTests)
      return Wrap;
    const Expr *Offset = Sum->addsConstant() ? Sum->arg(1) : nullptr;
    const auto Terms = operandsOf(Op::Add, Sum);
    const bool AddsPeriod = Offset && Period->isConstant()
                                ? Offset->asSigned() > Period->value() / 2
                                : llvm::is_contained(Terms, Period);
    const auto IsCounter = [&](const Expr *E) { return Counters.contains(E); };
    if (!AddsPeriod && !Offset && !contains(Sum, IsCounter))
      return Wrap;
    const auto Less = [&](const Expr *Value, const Expr *Step) {
      return AddsPeriod ? K.binary(Op::Sub, Value, Step) : Value;
    };
    const Expr *Position = Less(Sum, Period);
    // Beyond this, adding the period could overflow.
    const Expr *Modest = K.binary(Op::Le, Period, INT32_MAX / 2);
    if (!require(
            {K.binary(Op::Ge, Position, int64_t{0}), K.binary(Op::Lt, Position, Period), Modest}))
      return Wrap;
    ++Removed;
    return Less(Wrap->arg(0), Wrap->arg(1));
  }

  const Expr *assumeComparison(const Expr *Comparison, std::optional<bool> Likely) {
    if (!Comparison->arg(0)->Ty->isInt() || Tests.size() >= MaxTests)
      return nullptr;
    const Expr *Position = Start.resolve(Comparison->arg(0));
    const Expr *Edge = Start.resolve(Comparison->arg(1));
    Op Kind = Comparison->Kind;
    if (dependsOnBlock(Position) == dependsOnBlock(Edge))
      return nullptr;
    if (dependsOnBlock(Edge)) {
      std::swap(Position, Edge);
      Kind = swapped(Kind);
    }
    // A test on the block alone is cheap as it is. One on a loop counter is not about the edge.
    const auto IsCounter = [&](const Expr *E) { return Counters.contains(E); };
    if (!Start.isFixed(Edge) || (!Levels.varies(Position) && !contains(Position, IsCounter)))
      return nullptr;

    const bool TestsBelow = Kind == Op::Lt || Kind == Op::Le;
    const bool IsOrdering = Kind != Op::Eq && Kind != Op::Ne;
    bool Below = !Edge->isConstant() || Edge->value() > MaxMargin;
    if (Likely && IsOrdering && !Edge->isConstant())
      Below = *Likely == TestsBelow;
    const bool Outcome = IsOrdering ? Below == TestsBelow : Kind == Op::Ne;
    const Op Needed = !IsOrdering ? (Below ? Op::Lt : Op::Gt) : Outcome ? Kind : inverted(Kind);
    if (!require(K.binary(Needed, Position, Edge)))
      return nullptr;
    ++Removed;
    return K.truth(Outcome);
  }

  /// All of them, or none.
  bool require(llvm::ArrayRef<const Expr *> Comparisons) {
    const Expr *Provided = K.truth(true);
    const auto IsFixed = [&](const Expr *E) { return Start.isFixed(E); };
    const auto Index = [&](const Expr *E) -> std::optional<WrappedInterval> {
      if (isBuiltinFrom(E, Builtin::ThreadX))
        return intervalBelow(blockSize(Bounds.Shape, E->Bits, K), E->Ty, K);
      const auto Found = Counters.find(E);
      if (Found == Counters.end())
        return std::nullopt;
      const Expr *Span = Found->second.Span;
      Provided = K.both(Provided, K.binary(Op::Le, K.cast(Span, K.integer(Span->Ty->Size, false)),
                                           MaxCounterSpan));
      return Found->second;
    };
    const Expr *All = K.truth(true);
    for (const Expr *Comparison : Comparisons) {
      const Expr *Test = Start.isFixed(Comparison)
                             ? Comparison
                             : CheckWidener{IsFixed, Index, Bounds, K}.alwaysHolds(Comparison);
      if (!Test || Test->isFalse())
        return false;
      All = K.both(All, Test);
    }
    for (const Expr *Term : operandsOf(Op::And, K.both(Provided, All)))
      if (!llvm::is_contained(Tests, Term))
        Tests.push_back(Term);
    return true;
  }

  Block &Tree;
  Kernel &K;
  const Ranges Bounds;
  const Definitions Defined;
  const Uniformity Levels;
  const Prologue Start;
  llvm::DenseMap<const Expr *, WrappedInterval> Counters;

  llvm::SmallVector<const Expr *> Tests;
  unsigned Removed = 0;
};

} // namespace

void assumeInterior(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes) {
  // After `if (x < 0) x = 0` is gone, `x` has one value, and the next check can be judged.
  constexpr unsigned MaxRounds = 3;
  unsigned Removed = 0;
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    const unsigned More = Interior(Tree, K, Shape).run();
    if (More == 0)
      break;
    Removed += More;
    simplify(Tree, K);
  }
  if (Removed != 0)
    Notes.push_back(K.remark(RemarkKind::Specialized, 0,
                             "blocks away from the edges skip " + llvm::Twine(Removed) +
                                 (Removed == 1 ? " bounds check" : " bounds checks")));
}

} // namespace unwarp
