#include "Analysis/SymbolicExecution.h"

namespace unwarp {

bool onlyReads(const Stmt &Atomic) {
  if (Atomic.Atomic == AtomicKind::Swap)
    return Atomic.Args[1] == Atomic.Args[2];
  return Atomic.value()->isFalse() &&
         llvm::is_contained({AtomicKind::Add, AtomicKind::Or, AtomicKind::Xor}, Atomic.Atomic);
}

namespace {

constexpr size_t MaxPaths = 256;
constexpr unsigned MaxValueSize = 200;

using Paths = std::vector<SymbolicPath>;

class SymbolicExecutor {
public:
  SymbolicExecutor(const VariableSet &Followed, const Expr *Content, Kernel &K)
      : Followed(Followed), Content(Content), K(K) {}

  /// The paths on which the condition may come out as `Holds`.
  Paths where(const Expr *Condition, bool Holds, Paths All) {
    llvm::erase_if(All, [&](SymbolicPath &Path) {
      const Expr *Test = evaluate(Condition, Path);
      Path.Known.assume(Test, Holds);
      return Test->isConstant() && Test->isTrue() != Holds;
    });
    return All;
  }

  Paths run(const Block &Stmts, Paths All) {
    for (const Stmt &S : Stmts) {
      GaveUp |= All.size() > MaxPaths;
      if (GaveUp)
        return {};
      if (S.is(StmtKind::If) && (assignedIn(S).intersects(Followed) || containsBarrier(S))) {
        Paths Taken = run(S.Body, where(S.condition(), true, All));
        All = run(S.Else, where(S.condition(), false, std::move(All)));
        llvm::append_range(All, Taken);
        continue;
      }
      Paths Next;
      for (SymbolicPath &Path : All)
        step(S, std::move(Path), Next);
      All = std::move(Next);
    }
    return All;
  }

  bool GaveUp = false;

private:
  const Expr *unknown(const Type *Ty) { return K.read(K.addTemporary("unknown", Ty)); }

  const Expr *contentOf(const Expr *Address, bool Polled, SymbolicPath &Path) {
    const Type *Ty = Address->Ty->Element;
    const Expr *&Cell = Path.Cells[withoutPointerCast(Address)];
    if (!Cell && Polled)
      Cell = Content;
    if (!Cell || Cell->Ty->Size != Ty->Size)
      Cell = unknown(Ty);
    return K.bitCast(Cell, Ty);
  }

  const Expr *evaluate(const Expr *E, SymbolicPath &Path) {
    if (E->Kind == Op::Read)
      return Path.Known.fold(Path.Values.contains(E->Var) ? Path.Values.lookup(E->Var) : E);
    llvm::SmallVector<const Expr *, 3> Args;
    for (const Expr *Arg : E->Args)
      Args.push_back(evaluate(Arg, Path));
    if (E->Kind == Op::Load) {
      Path.Accesses.emplace_back(E->arg(0), Args[0]);
      return contentOf(Args[0], E->Bits != 0, Path);
    }
    // A retry that compares a NaN with itself never ends on a GPU either.
    if ((E->Kind == Op::Eq || E->Kind == Op::Ne) && Args[0] == Args[1])
      return K.truth(E->Kind == Op::Eq);
    const Expr *Value = K.rebuild(E, Args);
    return Value->Size > MaxValueSize ? unknown(E->Ty) : Path.Known.fold(Value);
  }

  void atomic(const Stmt &S, SymbolicPath Path, Paths &Out) {
    const Expr *Address = evaluate(S.address(), Path);
    const Expr *Found = contentOf(Address, true, Path);
    Path.Accesses.emplace_back(S.address(), Address);
    if (S.Atomic == AtomicKind::Swap && !onlyReads(S)) {
      const Expr *Expected = evaluate(S.value(), Path);
      const Expr *Succeeds = Path.Known.fold(K.binary(Op::Eq, Found, Expected));
      if (!Succeeds->isTrue()) {
        SymbolicPath &Failed = Out.emplace_back(Path);
        Failed.Known.assume(Succeeds, false);
        Failed.Values[S.Target] = Found;
      }
      if (Succeeds->isFalse())
        return;
      Found = Expected;
    }
    if (!onlyReads(S))
      Path.Cells.clear();
    Path.Values[S.Target] = Found;
    Out.push_back(std::move(Path));
  }

  /// Whatever the statement does, if it runs at all.
  void skip(const Stmt &Whole, SymbolicPath &Path) {
    walk(Whole, [&](const Stmt &S) {
      if (S.is(StmtKind::Store) || S.is(StmtKind::Atomic) || S.is(StmtKind::Call) ||
          S.isBarrier() || S.waitsForLanes())
        Path.Cells.clear();
      if (S.Target && Followed.test(S.Target->Id))
        Path.Values[S.Target] = unknown(S.Target->Ty);
      if (S.is(StmtKind::Atomic))
        Path.Accesses.emplace_back(S.address(), nullptr);
    });
    walkAccesses(Whole, [&](const Expr *Address, bool Stores) {
      if (!Stores && Whole.isBranch())
        Path.Accesses.emplace_back(Address, nullptr);
    });
  }

  void step(const Stmt &S, SymbolicPath Path, Paths &Out) {
    const bool IsFollowed = S.Target && Followed.test(S.Target->Id);
    if (IsFollowed && S.is(StmtKind::Atomic)) {
      atomic(S, std::move(Path), Out);
      return;
    }
    if (IsFollowed && S.is(StmtKind::Assign)) {
      const Expr *Value = evaluate(S.value(), Path);
      Path.Values[S.Target] = Value;
    } else {
      skip(S, Path);
    }
    Path.PassedBarrier |= S.isBarrier() && !S.OfTile;
    Out.push_back(std::move(Path));
  }

  const VariableSet &Followed;
  const Expr *Content;
  Kernel &K;
};

} // namespace

std::optional<Paths> runAlone(const Stmt &Loop, unsigned Iterations, const VariableSet &Followed,
                              const Expr *Content, Kernel &K) {
  SymbolicExecutor Thread(Followed, Content, K);
  Paths Going = Thread.where(Loop.condition(), true, {{PathConditions(K)}});
  for (SymbolicPath &Path : Going)
    Path.Accesses.clear(); // The condition is evaluated again after the iteration.
  for (unsigned Done = 0; Done < Iterations; ++Done)
    Going = Thread.where(Loop.condition(), true, Thread.run(Loop.Body, std::move(Going)));
  return Thread.GaveUp ? std::nullopt : std::optional(std::move(Going));
}

} // namespace unwarp
