// Most blocks lie wholly inside the data, so that every bounds check in them goes the same way.
// This guesses the way, and tests the guess once per block at the extremes of threadIdx and of the
// loop counters. A wrong guess costs speed only: the block then runs the general version.
#include "Lowering/Passes.h"

#include "Analysis/CountedLoop.h"
#include "Analysis/Extremes.h"
#include "Analysis/Liveness.h"

namespace unwarp {
namespace {

constexpr unsigned MaxResolvedSize = 160;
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
        Levels(analyzeUniformity(Tree)) {}

  /// Returns how many comparisons it removed.
  unsigned run() {
    size_t Prologue = 0;
    const auto IsHarmless = [&](const Stmt &S) {
      return S.is(StmtKind::Assign) && (!S.value()->HasLoad || isFixed(S.value()));
    };
    for (; Prologue < Tree.size() && IsHarmless(Tree[Prologue]); ++Prologue)
      if (const Variable *Target = Tree[Prologue].Target;
          Defined.onlyValue(Target) && Levels.of(Target) == Level::Block)
        Available.set(Target->Id);
    visit(llvm::MutableArrayRef(Tree));
    if (Removed == 0)
      return 0;
    const Expr *All = K.truth(true);
    for (const Expr *Test : Tests)
      All = K.both(All, Test);
    Tree.insert(Tree.begin() + static_cast<ptrdiff_t>(Prologue),
                {.Kind = StmtKind::Require, .Args = {All}});
    return Removed;
  }

private:
  void visit(llvm::MutableArrayRef<Stmt> Stmts) {
    for (Stmt &S : Stmts) {
      if (S.isLoop()) {
        loop(S);
        continue;
      }
      for (const Expr *&Arg : S.Args)
        Arg = assume(Arg, std::nullopt);
      visit(S.Body);
      visit(S.Else);
    }
  }

  void loop(Stmt &S) {
    const std::optional<CountedLoop> Counted = matchCountedLoop(S);
    const std::optional<Sweep> Values = Counted ? counterValues(*Counted, S) : std::nullopt;
    if (Values)
      Counters[K.read(Counted->Counter)] = *Values;
    visit(S.Body);
    if (Values)
      Counters.erase(K.read(Counted->Counter));
  }

  std::optional<Sweep> counterValues(const CountedLoop &Loop, const Stmt &S) {
    const auto &Assignments = Defined.Of.find(Loop.Counter)->second;
    if (Assignments.size() != 2 || !Assignments[0]->is(StmtKind::Assign) ||
        Assignments[1] != &S.Body.back() || Defined.MaybeUnset.test(Loop.Counter->Id))
      return std::nullopt;
    const Expr *First = resolve(Assignments[0]->value());
    const Expr *Last = K.binary(Op::Sub, resolve(Loop.Limit), Loop.Inclusive ? 0 : 1);
    const bool Staggered = !isFixed(First);
    if (!isFixed(Last) || (Staggered && !(Bounds.isNonNegative(First) && Last->isConstant())))
      return std::nullopt;
    if (Staggered)
      First = K.constant(First->Ty, Bounds.min(First).getZExtValue());
    const Expr *Span = K.binary(Op::Sub, Last, First);
    if (Span->isConstant() && !Staggered)
      Span = K.constant(Span->Ty, Span->Bits - Span->Bits % Loop.Step);
    if (Span->isConstant() && Span->Bits > MaxCounterSpan)
      return std::nullopt;
    return Sweep{First, Span, Span->isConstant() ? Span->Bits : MaxCounterSpan};
  }

  /// In terms of what is known when the block starts, threadIdx and loop counters, if possible.
  const Expr *resolve(const Expr *Root, unsigned Depth = 0) {
    return K.replace(Root, [&](const Expr *E) -> const Expr * {
      if (E->Kind != Op::Read || Available.test(E->Var->Id))
        return nullptr;
      if (const Expr *Known = Resolved.lookup(E))
        return Known;
      const Expr *Value = Defined.onlyValue(E->Var);
      Value = Value && !Value->HasLoad && Depth < 16 ? resolve(Value, Depth + 1) : E;
      return Resolved[E] = Value->Size <= MaxResolvedSize ? Value : E;
    });
  }

  bool isFixed(const Expr *Root) const {
    return !contains(Root, [&](const Expr *E) {
      if (E->Kind == Op::Load) {
        const Variable *Object = rootObject(E->arg(0));
        return !Object || !Object->isReadOnly() || !constantOffset(E->arg(0));
      }
      return isBuiltinFrom(E, Builtin::ThreadX) || E->is(Builtin::Rank) ||
             (E->Kind == Op::Read && !Available.test(E->Var->Id));
    });
  }

  bool dependsOnBlock(const Expr *Root, unsigned Depth = 0) const {
    return contains(Root, [&](const Expr *E) {
      const Expr *Value = E->Kind == Op::Read && Depth < 4 ? Defined.onlyValue(E->Var) : nullptr;
      return isBuiltinFrom(E, Builtin::BlockX) ||
             (Value && !Value->HasLoad && dependsOnBlock(Value, Depth + 1));
    });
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
    return K.rebuild(E, Args);
  }

  const Expr *assumeComparison(const Expr *Comparison, std::optional<bool> Likely) {
    if (!Comparison->arg(0)->Ty->isInt() || Tests.size() >= MaxTests)
      return nullptr;
    const Expr *Position = resolve(Comparison->arg(0));
    const Expr *Edge = resolve(Comparison->arg(1));
    Op Kind = Comparison->Kind;
    if (dependsOnBlock(Position) == dependsOnBlock(Edge))
      return nullptr;
    if (dependsOnBlock(Edge)) {
      std::swap(Position, Edge);
      Kind = swapped(Kind);
    }
    // A test on the block alone is cheap as it is. One on a loop counter is not about the edge.
    const auto IsCounter = [&](const Expr *E) { return Counters.contains(E); };
    if (!isFixed(Edge) || (!Levels.varies(Position) && !contains(Position, IsCounter)))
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

  bool require(const Expr *Comparison) {
    const Expr *Provided = K.truth(true);
    const auto IsFixed = [&](const Expr *E) { return isFixed(E); };
    const auto Index = [&](const Expr *E) -> std::optional<Sweep> {
      if (isBuiltinFrom(E, Builtin::ThreadX))
        return sweepBelow(blockSize(Bounds.Shape, E->Bits, K), E->Ty, K);
      const auto Found = Counters.find(E);
      if (Found == Counters.end())
        return std::nullopt;
      const Expr *Span = Found->second.Span;
      Provided = K.both(Provided, K.binary(Op::Le, K.cast(Span, K.integer(Span->Ty->Size, false)),
                                           MaxCounterSpan));
      return Found->second;
    };
    const Expr *Test = Extremes{IsFixed, Index, Bounds, K}.alwaysHolds(Comparison);
    if (!Test || Test->isFalse())
      return false;
    for (const Expr *Term : operandsOf(Op::And, K.both(Provided, Test)))
      if (!llvm::is_contained(Tests, Term))
        Tests.push_back(Term);
    return true;
  }

  Block &Tree;
  Kernel &K;
  const Ranges Bounds;
  const Definitions Defined;
  const Uniformity Levels;
  /// The uniform registers that are set before the test.
  VariableSet Available;
  llvm::DenseMap<const Expr *, Sweep> Counters;
  llvm::DenseMap<const Expr *, const Expr *> Resolved;
  llvm::SmallVector<const Expr *> Tests;
  unsigned Removed = 0;
};

} // namespace

void assumeInterior(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes) {
  if (const unsigned Removed = Interior(Tree, K, Shape).run())
    Notes.push_back(K.remark(RemarkKind::Specialized, 0,
                             "blocks away from the edges skip " + llvm::Twine(Removed) +
                                 (Removed == 1 ? " bounds check" : " bounds checks")));
}

} // namespace unwarp
