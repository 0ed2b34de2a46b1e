// `i / width` and `i % width` turn a flat index into coordinates. Along a row of lanes the quotient
// stays the same for long runs, in which the remainder steps by one. Taking the row a run at a time
// divides once for each run, and makes the accesses contiguous.
#include "Transforms/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/LanePatterns.h"
#include "Analysis/Prologue.h"
#include "Transforms/Specialize/StripMining.h"

namespace unwarp {
namespace {

/// Shorter runs do not fill enough of a vector.
constexpr int64_t MinDivisor = 8;
constexpr size_t MaxSplits = 8;

struct Division {
  const Expr *Dividend;
  const Expr *Divisor;

  bool operator==(const Division &) const = default;
};

class RowSplitter : LaneAnalysis {
public:
  RowSplitter(Block &Tree, Kernel &K, const BlockShape &Shape, bool MayRequire, Remarks &Notes)
      : LaneAnalysis(Tree, Shape, K), Tree(Tree), K(K), MayRequire(MayRequire), Notes(Notes),
        Live(analyzeLiveness(Tree)), Defined(findDefinitions(Tree)),
        Start(beforeDivisions(Tree), Defined, Levels, K) {}

  bool run() {
    find(Tree, {}, {K.intConstant(0), laneCount(Bounds.Shape, K)});
    // Later and inner regions first, so that the others stay where they were found.
    for (const Region &Each : llvm::reverse(Regions))
      split(Each);

    insertRequire(Tree, Start.Length, Tests, K);
    return !Regions.empty();
  }

private:
  struct Region {
    Block *In;
    size_t Begin, End;
    Division Of;
    const Expr *Base;
    LaneSpan Span;
  };

  /// No region may start inside the prologue.
  llvm::ArrayRef<Stmt> beforeDivisions(llvm::ArrayRef<Stmt> Stmts) const {
    return Stmts.take_until([&](const Stmt &S) {
      return S.is(StmtKind::Assign) &&
             contains(S.value(), [&](const Expr *E) { return asDivision(E) && Levels.varies(E); });
    });
  }

  /// Shifts and masks count as divisions, since they act alike on what is not negative.
  std::optional<Division> asDivision(const Expr *E) const {
    if (!E->Ty->isInt() || E->Args.size() != 2 || E->HasLoad)
      return std::nullopt;
    if (E->Kind == Op::Div || E->Kind == Op::Rem)
      return Division{E->arg(0), E->arg(1)};
    if (const uint64_t Divisor = constantDivisor(E))
      return Division{E->arg(0), K.constant(E->Ty, Divisor)};
    return std::nullopt;
  }

  bool isWorthRuns(const Expr *E) const {
    const std::optional<Division> Parts = asDivision(E);
    if (!Parts || !Levels.varies(E) || Levels.varies(Parts->Divisor))
      return false;
    const std::optional<Affine> Dividend = Lanes.split(Parts->Dividend);
    if (!Dividend || Dividend->Stride != 1)
      return false;
    if (Parts->Divisor->isConstant())
      return Parts->Divisor->value() >= 2 * MinDivisor;
    return MayRequire && Start.isFixed(Start.resolve(Parts->Divisor));
  }

  /// Dividing by a constant is cheap in itself.
  bool indexesWithRemainder(llvm::ArrayRef<Stmt> Stmts, const Division &Of) const {
    bool Found = false;
    walkExprs(Stmts, [&](const Expr *E) {
      Found |= E->Kind == Op::Element && contains(Start.resolve(E->arg(1)), [&](const Expr *Part) {
                 const std::optional<Division> Parts = asDivision(Part);
                 return Parts && Parts->Divisor == Of.Divisor;
               });
    });
    return Found;
  }

  /// Whether the addresses show a constant for each lane as they are, which runs would hide.
  bool isPattern(llvm::ArrayRef<Stmt> Stmts, const Division &Of) const {
    const auto Divides = [&](const Expr *E) { return asDivision(E) == Of; };
    bool IsScaled = false;
    walkExprs(Stmts, [&](const Expr *E) {
      IsScaled |= E->Kind == Op::Mul && E->Ty->isInt() && !E->arg(1)->isConstant() &&
                  !(Levels.varies(E->arg(0)) && Levels.varies(E->arg(1))) &&
                  contains(Start.resolve(E), Divides);
    });
    return !IsScaled && Bounds.Shape.target().hasVectors() && Of.Divisor->isConstant() &&
           llvm::isPowerOf2_64(Of.Divisor->Bits) && dependsOnlyOnLane(Of.Dividend);
  }

  /// The end of the last statement that the division has a part in.
  size_t endOfUses(llvm::ArrayRef<Stmt> Stmts, const Division &Of) const {
    VariableSet Derived;
    size_t End = 0;
    for (const auto &[Position, S] : llvm::enumerate(Stmts)) {
      bool Uses = false;
      walkExprs(S, [&](const Expr *E) {
        Uses |= asDivision(E) == Of || (E->Kind == Op::Read && Derived.test(E->Var->Id));
      });
      if (Uses) {
        Derived |= assignedIn(S);
        End = Position + 1;
      }
    }
    return End;
  }

  /// From `Begin` up to the next meeting, less the uniform steps that end a loop's body.
  size_t endOfRegion(const Block &Stmts, size_t Begin, const Division &Of) const {
    size_t End = Begin;
    for (; End < Stmts.size(); ++End) {
      const VariableSet Assigned = assignedIn(Stmts[End]);
      if (contains(Stmts[End], [](const Stmt &S) { return S.orders(); }) ||
          readsAny(Of.Dividend, Assigned) || readsAny(Of.Divisor, Assigned))
        break;
    }
    End = Begin + endOfUses(llvm::ArrayRef(Stmts).slice(Begin, End - Begin), Of);
    while (End > Begin && Stmts[End - 1].is(StmtKind::Assign) &&
           Levels.of(Stmts[End - 1]) != Level::Lane)
      --End;
    return End;
  }

  /// An index that outlives the region would have to be kept for each lane after all.
  bool keepsIndicesInside(llvm::ArrayRef<Stmt> Inside, llvm::ArrayRef<Stmt> Rest,
                          const VariableSet &LiveAfter) const {
    const VariableSet Carried = liveAtEntry(Inside);
    for (const unsigned Id : assignedIn(Inside) & (liveAtEntry(Rest) | LiveAfter)) {
      const Variable *Register = K.variable(Id);
      if (Levels.of(Register) != Level::Lane || (!Register->Ty->isFloat() && !Carried.test(Id)))
        return false;
    }
    return true;
  }

  std::optional<Region> regionFrom(Block &Stmts, size_t Begin, const VariableSet &LiveAfter,
                                   LaneSpan Span) {
    const Expr *Found = nullptr;
    for (const Expr *Arg : Stmts[Begin].Args)
      walk(Arg, [&](const Expr *E) { Found = !Found && isWorthRuns(E) ? E : Found; });
    if (!Found || Regions.size() == MaxSplits)
      return std::nullopt;
    const Division Of = *asDivision(Found);
    const size_t End = endOfRegion(Stmts, Begin, Of);
    const auto Inside = llvm::ArrayRef(Stmts).slice(Begin, End - Begin);
    if (Inside.empty() || (Of.Divisor->isConstant() && !indexesWithRemainder(Inside, Of)) ||
        isPattern(Inside, Of) ||
        !keepsIndicesInside(Inside, llvm::ArrayRef(Stmts).drop_front(End), LiveAfter))
      return std::nullopt;
    Tests.push_back(K.binary(Op::Ge, Start.resolve(Of.Divisor), MinDivisor));
    return Region{&Stmts, Begin, End, Of, Lanes.split(Of.Dividend)->Base, Span};
  }

  void find(Block &Stmts, const VariableSet &LiveAfter, LaneSpan Span) {
    // A block's regions precede those of all its branches, which a split of the block would move.
    auto Place = std::ssize(Regions);
    for (size_t Index = 0; Index < Stmts.size(); ++Index) {
      Stmt &S = Stmts[Index];
      if (const std::optional<Region> Found = regionFrom(Stmts, Index, LiveAfter, Span)) {
        Regions.insert(Regions.begin() + Place++, *Found);
        Index = Found->End - 1;
      } else if (S.isBranch()) {
        const BranchLiveness &Sets = Live.find(&S)->second;
        find(S.Body, S.isLoop() ? Sets.Before : Sets.After, stripOf(S).value_or(Span));
        find(S.Else, Sets.After, Span);
      }
    }
  }

  void split(const Region &Where) {
    Block &Stmts = *Where.In;
    const auto Begin = Stmts.begin() + static_cast<ptrdiff_t>(Where.Begin);
    const auto End = Stmts.begin() + static_cast<ptrdiff_t>(Where.End);
    const unsigned Origin = Begin->Origin;
    Block Inside(std::make_move_iterator(Begin), std::make_move_iterator(End));
    const Type *Ty = Where.Base->Ty;
    const auto DivideOnce = [&](const Expr *First, Block &Out) {
      const Expr *Dividend = K.spill("dividend", K.add(Where.Base, K.cast(First, Ty)), Origin, Out);
      llvm::DenseMap<const Expr *, const Expr *> Results;
      K.replaceAll(Inside, [&](const Expr *E) -> const Expr * {
        if (asDivision(E) != Where.Of)
          return nullptr;
        const Expr *&Result = Results[E];
        if (Result)
          return Result;
        const Expr *AtFirst = K.binary(E->Kind, Dividend, E->arg(1));
        if (E->Kind == Op::Div || E->Kind == Op::Shr)
          return Result = K.spill("quotient", AtFirst, Origin, Out);
        const Expr *AtZero =
            K.spill("remainder", K.binary(Op::Sub, AtFirst, K.cast(First, Ty)), Origin, Out);
        return Result = K.add(AtZero, K.cast(K.builtin(Builtin::Lane), Ty));
      });
      return K.call(K.addCallee({"lanes::sameQuotient", Callee::Vector}), K.int32(),
                    {Dividend, Where.Of.Divisor, K.binary(Op::Sub, Where.Span.Last, First)});
    };
    Block Runs = stripMine(Where.Span, std::move(Inside), DivideOnce, K);
    Stmts.insert(Stmts.erase(Begin, End), std::make_move_iterator(Runs.begin()),
                 std::make_move_iterator(Runs.end()));
    Notes.push_back(K.remark(RemarkKind::Transformed, Origin,
                             "this division is done once for each run of lanes with one quotient"));
  }

  Block &Tree;
  Kernel &K;
  const bool MayRequire;
  Remarks &Notes;

  const Liveness Live;
  const Definitions Defined;
  const Prologue Start;
  std::vector<Region> Regions;
  llvm::SmallVector<const Expr *> Tests;
};

} // namespace

bool splitRowsAtQuotients(Block &Tree, Kernel &K, const BlockShape &Shape, bool MayRequire,
                          Remarks &Notes) {
  return Shape.maxLanes() >= WarpSize && RowSplitter(Tree, K, Shape, MayRequire, Notes).run();
}

} // namespace unwarp
