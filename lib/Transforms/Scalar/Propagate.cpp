#include "Transforms/Passes.h"

#include "Analysis/Liveness.h"
#include "Analysis/Ranges.h"

namespace unwarp {
namespace {

constexpr unsigned MaxTrips = 128;
/// Unrolling stops once the kernel is this many times the budget of one loop.
constexpr uint64_t MaxGrowth = 6;

/// Whether a value costs no more to compute again than to keep, or says more that way.
bool isCheap(const Expr *E) {
  switch (E->Kind) {
  case Op::Constant:
  case Op::String:
  case Op::Builtin:
  case Op::Read:
  case Op::AddressOf:
    return true;
  case Op::Add:
    return E->Ty->isInt() && E->arg(1)->isConstant() && isCheap(E->arg(0));
  case Op::Cast:
    return !E->Ty->isFloat() && !E->arg(0)->Ty->isFloat() && isCheap(E->arg(0));
  default:
    return E->isOffset() && E->Size <= 16 && llvm::all_of(E->Args, isCheap);
  }
}

/// An address that has to reach its loads and stores before the object can become registers.
bool namesPrivateObject(const Expr *E) {
  if (E->Kind == Op::Select)
    return namesPrivateObject(E->arg(1)) || namesPrivateObject(E->arg(2));
  const Variable *Object = E->Ty->isPointer() ? rootObject(E) : nullptr;
  return Object && (Object->isPerThread() || Object->Where == Space::Argument);
}

bool indexesPrivateArray(const Block &Stmts) {
  bool Found = false;
  walkExprs(Stmts, [&](const Expr *E) {
    if (const Variable *Object = E->Kind == Op::Element ? rootObject(E) : nullptr)
      Found |= Object->isPerThread() && !E->arg(1)->isConstant();
  });
  return Found;
}

class Propagator {
public:
  Propagator(Kernel &K, Unrolling Budget, uint64_t Size)
      : K(K), Budget(Budget), Size(Size), Bounds({}, Budget.Shape) {}

  void run(Block &Stmts) { visit(std::exchange(Stmts, {}), Stmts); }

  bool Changed = false;

private:
  struct Fact {
    const Expr *Value;
    unsigned Since;
  };

  /// Only the last trip may be one that some threads skip.
  struct TripCount {
    unsigned Least, Most;
  };

  /// What the register holds, unless it or an operand has been assigned since.
  const Expr *known(const Variable *Register) const {
    const auto Found = Facts.find(Register);
    if (Found == Facts.end())
      return nullptr;
    const Fact &Held = Found->second;
    bool Stale = Assigned.lookup(Register->Id) > Held.Since;
    forEachRead(Held.Value,
                [&](const Variable *Read) { Stale |= Assigned.lookup(Read->Id) >= Held.Since; });
    return Stale ? nullptr : Held.Value;
  }

  const Expr *substitute(const Expr *Root) {
    return K.replace(Root,
                     [&](const Expr *E) { return E->Kind == Op::Read ? known(E->Var) : nullptr; });
  }

  void forget(const VariableSet &Registers) {
    ++Now;
    for (const unsigned Id : Registers)
      Assigned[Id] = Now;
  }

  void visit(Block Stmts, Block &Out) {
    for (Stmt &S : Stmts) {
      if (S.isLoop()) {
        loop(std::move(S), Out);
        continue;
      }
      for (const Expr *&Arg : S.Args)
        Arg = substitute(Arg);
      if (S.is(StmtKind::If))
        branch(std::move(S), Out);
      else
        simple(std::move(S), Out);
    }
  }

  void simple(Stmt S, Block &Out) {
    if (S.is(StmtKind::Store) && S.address()->Kind == Op::Select) {
      const Expr *Choice = S.address();
      const auto StoreTo = [&](unsigned Arm) {
        Stmt Store = S;
        Store.Args[0] = Choice->arg(Arm);
        return blockOf(std::move(Store));
      };
      branch(makeIf(S.Origin, Choice->arg(0), StoreTo(1), StoreTo(2)), Out);
      return;
    }
    if (S.is(StmtKind::Assign) && S.value() == K.read(S.Target))
      return;
    if (S.Target)
      Assigned[S.Target->Id] = ++Now;
    if (S.is(StmtKind::Assign) && worthSpreading(*S.Target, S.value()))
      Facts[S.Target] = {S.value(), Now};
    Out.push_back(std::move(S));
  }

  static bool worthSpreading(const Variable &Target, const Expr *Value) {
    if (namesPrivateObject(Value))
      return !Value->HasLoad && Value->Size <= 64;
    // The user's name for a value is better than ours.
    if (Value->Kind == Op::Read && Value->Var->Temporary && !Target.Temporary &&
        Value->Ty->isFloat())
      return false;
    return isCheap(Value);
  }

  void branch(Stmt S, Block &Out) {
    if (S.condition()->isConstant()) {
      Changed = true;
      visit(std::move(S.condition()->isTrue() ? S.Body : S.Else), Out);
      return;
    }
    for (Block *Arm : {&S.Body, &S.Else}) {
      run(*Arm);
      forget(assignedIn(*Arm));
    }
    Out.push_back(std::move(S));
  }

  void loop(Stmt S, Block &Out) {
    if (decide(substitute(S.condition()))->isFalse()) {
      Changed = true;
      return;
    }
    const VariableSet Changing = assignedIn(S.Body);
    const std::optional<TripCount> Trips = countTrips(S);
    Block Initial;
    for (const unsigned Id : Changing)
      if (const Expr *Value = Trips ? known(K.variable(Id)) : nullptr; Value && isFixed(Value))
        Initial.push_back(makeAssign(S.Origin, K.variable(Id), Value));

    restateConstants(S.Body);
    forget(Changing);
    S.Args[0] = substitute(S.condition());
    run(S.Body);
    forget(Changing);
    if (!Trips || !worthUnrolling(S.Body, Trips->Most)) {
      Out.push_back(std::move(S));
      return;
    }
    Changed = true;
    Size += sizeOf(S.Body) * (Trips->Most - 1);
    visit(std::move(Initial), Out);
    for (unsigned Trip = 0; Trip < Trips->Least; ++Trip)
      visit(S.Body, Out);
    if (Trips->Least != Trips->Most)
      visit(blockOf(makeIf(S.Origin, S.condition(), std::move(S.Body))), Out);
  }

  /// A register that each iteration resets to the constant it entered with starts each with that.
  void restateConstants(Block &Body) {
    VariableSet Later;
    Block Resets;
    for (const Stmt &S : llvm::reverse(Body)) {
      if (S.is(StmtKind::Assign) && S.value()->isConstant() && !Later.test(S.Target->Id) &&
          known(S.Target) == S.value())
        Resets.push_back(S);
      Later |= assignedIn(S);
    }
    if (Resets.empty())
      return;
    const VariableSet Needed = liveAtEntry(Body);
    llvm::erase_if(Resets, [&](const Stmt &S) { return !Needed.test(S.Target->Id); });
    Changed |= !Resets.empty();
    Body.insert(Body.begin(), Resets.begin(), Resets.end());
  }

  const Expr *decide(const Expr *Condition) {
    return K.rewrite(Condition, [&](const Expr *E) {
      const std::optional<bool> Always =
          isComparison(E->Kind) && !E->HasVolatile ? Bounds.decide(E) : std::nullopt;
      return Always ? K.truth(*Always) : E;
    });
  }

  bool worthUnrolling(const Block &Body, unsigned Trips) const {
    // A branch may become lane loops of its own, which the host compiler pays for.
    constexpr uint64_t BranchSize = 100;
    uint64_t Unrolled = sizeOf(Body) * Trips;
    if (!containsBarrier(Body))
      walk(Body, [&](const Stmt &S) { Unrolled += S.isBranch() ? BranchSize * Trips : 0; });
    if (Trips == 1)
      return true;
    if (Size + Unrolled > MaxGrowth * Budget.Private)
      return false;
    if (containsBarrier(Body))
      return Unrolled <= Budget.Plain / 2 && !containsLoop(Body);
    if (indexesPrivateArray(Body))
      return Unrolled <= Budget.Private;
    return Unrolled <= Budget.Plain && Trips <= MaxTrips / 4 && !containsLoop(Body);
  }

  static bool isFixed(const Expr *E) {
    return E->isConstant() || (E->Ty->isPointer() && rootObject(E) && constantOffset(E));
  }

  /// Runs the assignments that the loop's condition depends on.
  std::optional<TripCount> countTrips(const Stmt &Loop) {
    if (Budget.Private == 0)
      return std::nullopt;
    VariableSet Needed;
    const auto Need = [&](const Expr *E) {
      bool Grew = false;
      forEachRead(E, [&](const Variable *Read) { Grew |= Needed.test_and_set(Read->Id); });
      return Grew;
    };
    for (bool Grew = Need(Loop.condition()); std::exchange(Grew, false);)
      for (const Stmt &S : Loop.Body) {
        if (!assignedIn(S).intersects(Needed))
          continue;
        if (!S.is(StmtKind::Assign))
          return std::nullopt;
        Grew |= Need(S.value());
      }

    llvm::DenseMap<const Variable *, const Expr *> Values;
    const auto Evaluate = [&](const Expr *Root) {
      return K.replace(Root, [&](const Expr *E) -> const Expr * {
        if (E->Kind != Op::Read)
          return nullptr;
        const Expr *Value = Values.lookup(E->Var);
        return Value ? Value : known(E->Var);
      });
    };
    unsigned Certain = 0;
    for (unsigned Trips = 0; Trips <= MaxTrips; ++Trips) {
      const Expr *Continues = decide(Evaluate(Loop.condition()));
      if (Continues->isFalse())
        return TripCount{Certain, Trips};
      if (Certain != Trips)
        return std::nullopt;
      Certain += Continues->isTrue() ? 1 : 0;
      for (const Stmt &S : Loop.Body) {
        if (!S.Target || !Needed.test(S.Target->Id))
          continue;
        const Expr *Value = Evaluate(S.value());
        if (!isFixed(Value))
          return std::nullopt;
        Values[S.Target] = Value;
      }
    }
    return std::nullopt;
  }

  Kernel &K;
  Unrolling Budget;
  uint64_t Size;
  const Ranges Bounds;
  unsigned Now = 0;
  llvm::DenseMap<const Variable *, Fact> Facts;
  /// When each register last changed.
  llvm::DenseMap<unsigned, unsigned> Assigned;
};

} // namespace

bool propagate(Block &Tree, Kernel &K, Unrolling Budget) {
  Propagator Pass(K, Budget, sizeOf(Tree));
  Pass.run(Tree);
  return Pass.Changed;
}

} // namespace unwarp
