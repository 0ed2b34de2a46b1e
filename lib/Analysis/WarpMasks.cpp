#include "Analysis/WarpMasks.h"

#include "Analysis/Divisibility.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"

namespace unwarp {
namespace {

const Expr *inThread(const Expr *Root, unsigned Row, unsigned Lane, ExprPool &Pool) {
  return Pool.replace(Root, [&](const Expr *E) {
    return E->is(Builtin::Lane)  ? Pool.intConstant(Lane)
           : E->is(Builtin::Row) ? Pool.intConstant(Row)
                                 : nullptr;
  });
}

bool dependsOnRow(const Expr *Root) {
  return contains(Root, [](const Expr *E) { return E->is(Builtin::Row); });
}

/// Takes the lane out of what is the same in each aligned group of lanes, such as
/// `(first + lane) / 8`. What is left varies only if the group may disagree.
class GroupView {
public:
  GroupView(unsigned Size, const Definitions &Defined, const Ranges &Bounds, ExprPool &Pool)
      : Size(Size), Bounds(Bounds), Pool(Pool),
        OfSize(Pool.constant(Pool.uint32(), Size), Defined, Bounds, Pool) {}

  const Expr *of(const Expr *Root) {
    return Pool.replace(Root, [&](const Expr *E) -> const Expr * {
      const std::optional<unsigned> Counted = coarsened(E);
      const Expr *Start = Counted ? withoutLane(E->arg(*Counted)) : nullptr;
      if (!Start)
        return nullptr;
      return Pool.rebuild(
          E, {of(*Counted == 0 ? Start : E->arg(0)), of(*Counted == 1 ? Start : E->arg(1))});
    });
  }

private:
  /// The operand whose remainder by the group's size has no say in the result.
  std::optional<unsigned> coarsened(const Expr *E) {
    if (E->Kind == Op::Lt || E->Kind == Op::Ge || E->Kind == Op::BitAnd)
      return isMultiple(E->arg(1)) ? std::optional(0U) : std::nullopt;
    if (E->Kind == Op::Gt || E->Kind == Op::Le)
      return isMultiple(E->arg(0)) ? std::optional(1U) : std::nullopt;
    return (E->Kind == Op::Div || E->Kind == Op::Shr) && dividesEvenly(E) ? std::optional(0U)
                                                                          : std::nullopt;
  }

  bool dividesEvenly(const Expr *E) const {
    const bool Truncates = E->Kind == Op::Div || E->Kind == Op::Rem;
    return constantDivisor(E) != 0 && constantDivisor(E) % Size == 0 &&
           (!Truncates || !E->Ty->Signed || Bounds.isNonNegative(E->arg(0)));
  }

  /// Null unless the value is a multiple of the group's size plus the lane's place in its group.
  const Expr *withoutLane(const Expr *E) {
    if (E->is(Builtin::Lane))
      return Pool.builtin(Builtin::Row);
    const bool Wraps = (E->Kind == Op::Rem || E->Kind == Op::BitAnd) && dividesEvenly(E);
    if (!Wraps && !E->isIntCast() && E->Kind != Op::Add)
      return nullptr;
    llvm::SmallVector<const Expr *, 2> Args(E->Args);
    const Expr *&Counted = Args[E->Kind == Op::Add && isMultiple(Args[0]) ? 1 : 0];
    if (E->Kind == Op::Add && llvm::none_of(Args, [&](auto *Arg) { return isMultiple(Arg); }))
      return nullptr;
    Counted = withoutLane(Counted);
    return Counted ? Pool.rebuild(E, Args) : nullptr;
  }

  bool isMultiple(const Expr *E) { return OfSize.always(E); }

  const unsigned Size;
  const Ranges &Bounds;
  ExprPool &Pool;
  Divisibility OfSize;
};

/// Follows the masks that name only lanes for which a term holds, in the lanes for which it does.
class VoteTracer {
public:
  using Masks = llvm::DenseSet<const Expr *>;

  VoteTracer(const Expr *Term, const Uniformity &Levels, ExprPool &Pool)
      : Term(Term), Levels(Levels), Pool(Pool) {}

  void trace(llvm::ArrayRef<Stmt> Stmts, Masks &Known) {
    for (const Stmt &S : Stmts) {
      if (!S.isBranch()) {
        simple(S, Known);
        continue;
      }
      size_t Before = 0;
      do {
        Before = Known.size();
        Masks Inside = Known;
        trace(S.Body, Inside);
        trace(S.Else, Known);
        llvm::set_intersect(Known, Inside);
      } while (S.isLoop() && Known.size() != Before);
    }
  }

  /// Set once the other lanes have been turned away.
  bool PastBranch = false;
  /// The operations past it that have such a mask.
  llvm::DenseSet<const Stmt *> Found;

private:
  bool isKnown(const Expr *Mask, const Masks &Known) const {
    const auto IsKnown = [&](const Expr *Arg) { return isKnown(Arg, Known); };
    if (Mask->Kind == Op::Select && !PastBranch && Mask->arg(0) == Term)
      return IsKnown(Mask->arg(1));
    if (Mask->Kind == Op::Select && !PastBranch && Mask->arg(0) == Pool.logicalNot(Term))
      return IsKnown(Mask->arg(2));
    return Known.contains(Mask) ||
           (Mask->isIntCast() && Mask->Ty->Size == 4 && Mask->arg(0)->Ty->Size == 4 &&
            IsKnown(Mask->arg(0))) ||
           (Mask->Kind == Op::BitAnd && llvm::any_of(Mask->Args, IsKnown));
  }

  bool decidesTerm(const Expr *Value) const {
    while (Value->isWidening() || (Value->Kind == Op::Cast && Value->arg(0)->Ty->isBool()))
      Value = Value->arg(0);
    return (Value->Ty->isBool() && Pool.logicalNot(Value) == Term) ||
           !Levels.varies(Pool.replace(Term, [&](const Expr *E) {
             return E == Value ? Pool.cast(Pool.builtin(Builtin::Row), E->Ty) : nullptr;
           }));
  }

  /// The mask that the statement makes, if it is one to follow.
  const Expr *maskFrom(const Stmt &S, const Masks &Known) const {
    const Expr *Result = Pool.read(S.Target);
    if (S.is(StmtKind::Assign))
      return isKnown(S.value(), Known) ? Result : nullptr;
    if (S.is(StmtKind::Match))
      return !PastBranch && decidesTerm(S.value()) ? Result : nullptr;
    if (!S.is(StmtKind::Ballot))
      return nullptr;
    if (PastBranch || llvm::is_contained(operandsOf(Op::And, S.value()), Term))
      return Result;
    return S.value() == Pool.logicalNot(Term) ? Pool.binary(Op::BitXor, Result, -1) : nullptr;
  }

  void simple(const Stmt &S, Masks &Known) {
    if (PastBranch && S.waitsForLanes() && isKnown(S.Args[0], Known))
      Found.insert(&S);
    else
      Found.erase(&S);
    const Expr *Made = S.Target ? maskFrom(S, Known) : nullptr;
    const VariableSet Changed = assignedIn(S);
    for (const Expr *Mask : Masks(Known))
      if (readsAny(Mask, Changed))
        Known.erase(Mask);
    const bool MayStore =
        !S.is(StmtKind::Assign) && !S.is(StmtKind::Ballot) && !S.is(StmtKind::Match);
    if (!PastBranch && (readsAny(Term, Changed) || (Term->HasLoad && MayStore)))
      Known.clear();
    else if (Made)
      Known.insert(Made);
  }

  const Expr *Term;
  const Uniformity &Levels;
  ExprPool &Pool;
};

/// The term with the values that the loop's registers start from, as a vote ahead of it may have
/// it.
const Expr *withFirstValues(const Expr *Term, llvm::ArrayRef<Stmt> Before, const Stmt &Loop,
                            ExprPool &Pool) {
  const VariableSet Changing = assignedIn(Loop);
  VariableSet Later;
  for (const Stmt &S : llvm::reverse(Before)) {
    const bool IsLast = S.Target && Changing.test(S.Target->Id) && !Later.test(S.Target->Id);
    Later |= assignedIn(S);
    if (IsLast && S.is(StmtKind::Assign) && !S.value()->HasLoad && !readsAny(S.value(), Later))
      Term = Pool.replace(Term,
                          [&](const Expr *E) { return E->Var == S.Target ? S.value() : nullptr; });
  }
  return Term;
}

/// Whether the register holds a whole ballot, on which the lanes that it names therefore agree.
bool holdsBallot(const Expr *Mask, const Definitions &Defined, ExprPool &Pool) {
  const Expr *Value = Mask->Kind == Op::Read ? Defined.onlyValue(Mask->Var) : nullptr;
  if (!Value || Value->Kind != Op::BitAnd || Value->arg(0)->Kind != Op::Read)
    return false;
  const auto Sources = Defined.Of.lookup(Value->arg(0)->Var);
  return Sources.size() == 1 && Sources[0]->is(StmtKind::Ballot) &&
         Defined.resolve(Sources[0]->Args[0], Pool) == Defined.resolve(Value->arg(1), Pool);
}

} // namespace

WarpMasks::Table WarpMasks::tableOf(const Expr *Mask) {
  const auto [Known, IsNew] = Tables.try_emplace(Mask);
  const Expr *Resolved = IsNew ? Defined.resolve(Mask, Pool) : nullptr;
  for (unsigned Lane = 0; Resolved && !dependsOnRow(Resolved) && Lane < WarpSize; ++Lane) {
    const Expr *Value = inThread(Resolved, 0, Lane, Pool);
    if (!Value->isConstant())
      return Known->second = {};
    // A lane never passes a mask that leaves it out.
    Known->second.push_back(Value->Bits >> Lane & 1 ? static_cast<uint32_t>(Value->Bits) : 0);
  }
  return Known->second;
}

bool WarpMasks::mayBeEqual(const Expr *First, const Expr *Second) {
  const Table One = tableOf(First), Other = tableOf(Second);
  return One.empty() || Other.empty() || llvm::any_of(One, [&](uint32_t Mask) {
           return Mask != 0 && llvm::is_contained(Other, Mask);
         });
}

bool WarpMasks::agreeLaneByLane(const Expr *Term, const Table &Masks) {
  Term = Defined.resolve(Term, Pool);
  for (unsigned Row = 0; Row < (dependsOnRow(Term) ? Bounds.Shape.maxRows() : 1); ++Row) {
    std::array<const Expr *, WarpSize> Values{};
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      if (Levels.varies(Values[Lane] = inThread(Term, Row, Lane, Pool)))
        return false;
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      for (unsigned Other = 0; Other < WarpSize && !Values[Lane]->isFalse(); ++Other)
        if ((Masks.empty() || Masks[Lane] >> Other & 1) && Values[Other] != Values[Lane])
          return false;
  }
  return true;
}

bool WarpMasks::agreeInGroups(const Expr *Term, const Table &Masks) {
  unsigned Size = Masks.empty() ? WarpSize : 1;
  for (const auto [Lane, Mask] : llvm::enumerate(Masks))
    while (Mask & ~(llvm::maskTrailingOnes<uint32_t>(Size) << Lane / Size * Size))
      Size *= 2;
  GroupView View(Size, Defined, Bounds, Pool);
  const auto [Known, IsNew] = InGroups.try_emplace(Size);
  if (IsNew) {
    Block Seen = Tree;
    walkMutable(Seen, [&](Stmt &S) {
      for (const Expr *&Arg : S.Args)
        Arg = View.of(Arg);
    });
    Known->second = analyzeUniformity(Seen);
  }
  return Size == 1 || !Known->second.varies(View.of(Term));
}

/// The mask of the whole warp whose bit for this lane the term compares with zero, or null.
const Expr *WarpMasks::testedMask(const Expr *Term) {
  if ((Term->Kind != Op::Eq && Term->Kind != Op::Ne) || !Term->arg(1)->isFalse() ||
      Term->arg(0)->Kind != Op::BitAnd)
    return nullptr;
  const auto InEachLane = [&](const Expr *Value, auto Expected) {
    Value = Defined.resolve(Value, Pool);
    return !dependsOnRow(Value) && llvm::all_of(llvm::seq(WarpSize), [&](unsigned Lane) {
      return inThread(Value, 0, Lane, Pool) == Pool.constant(Value->Ty, Expected(Lane));
    });
  };
  const auto OwnBit = [](unsigned Lane) { return uint64_t{1} << Lane; };
  const Expr *Left = Term->arg(0)->arg(0), *Right = Term->arg(0)->arg(1);
  const bool Shifts =
      Left->Kind == Op::Shr && Right->isInt(1) && InEachLane(Left->arg(1), std::identity());
  const Expr *Mask = Shifts                      ? Left->arg(0)
                     : InEachLane(Right, OwnBit) ? Left
                     : InEachLane(Left, OwnBit)  ? Right
                                                 : nullptr;
  return Mask && !Mask->HasLoad && !Levels.varies(Mask) ? Mask : nullptr;
}

const WarpMasks::Operations &WarpMasks::maskedByVotes(Path To, bool InElse, const Expr *Term) {
  const Stmt &Branch = To.back().front();
  const auto [Known, IsNew] = Voted.try_emplace({&Branch, Term});
  if (!IsNew)
    return Known->second;
  llvm::ArrayRef Before = Tree;
  if (To.size() > 1) {
    const Stmt &Parent = To[To.size() - 2].front();
    Before = llvm::ArrayRef(Parent.Body).end() == To.back().end() ? Parent.Body : Parent.Else;
  }
  Before = Before.drop_back(To.back().size());
  const Block &Arm = InElse ? Branch.Else : Branch.Body;

  VoteTracer Tracer(Term, Levels, Pool);
  VoteTracer::Masks AtBranch;
  Tracer.trace(Before, AtBranch);
  if (Branch.isLoop() && AtBranch.empty())
    VoteTracer(withFirstValues(Term, Before, Branch, Pool), Levels, Pool).trace(Before, AtBranch);
  if (Branch.isLoop()) {
    VoteTracer::Masks AtRepeat;
    Tracer.trace(Arm, AtRepeat);
    llvm::set_intersect(AtBranch, AtRepeat);
  }
  if (isComparison(Term->Kind) && Term->arg(1)->isConstant() &&
      holdsBallot(Term->arg(0), Defined, Pool)) {
    AtBranch.insert(Term->arg(0));
    if (Term->Kind == Op::Eq)
      AtBranch.insert(Term->arg(1));
  }
  if (const Expr *Mask = testedMask(Term))
    AtBranch.insert(Term->Kind == Op::Ne ? Mask : Pool.binary(Op::BitXor, Mask, -1));
  Tracer.PastBranch = true;
  Tracer.trace(Arm, AtBranch);
  return Known->second = std::move(Tracer.Found);
}

bool WarpMasks::excludesOthers(const Stmt &Operation, Path To, bool InElse, const Expr *Term) {
  const auto [Known, IsNew] = Agreements.try_emplace({Operation.Args[0], Term});
  if (IsNew) {
    const Table Masks = tableOf(Operation.Args[0]);
    Known->second = agreeLaneByLane(Term, Masks) || agreeInGroups(Term, Masks);
  }
  return Known->second || maskedByVotes(To, InElse, Term).contains(&Operation);
}

} // namespace unwarp
