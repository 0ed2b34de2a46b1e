// A loop that waits for another thread would never end in lock-step.
#include "Analysis/Hazards.h"

#include "Analysis/Pointers.h"

namespace unwarp {

static bool dependsOn(const Expr *Root, const VariableSet &Set, const Pointers &Memory) {
  return readsAny(Root, Set) || contains(Root, [&](const Expr *E) {
           return E->Kind == Op::Load && Memory.of(E->arg(0)).Objects.intersects(Set);
         });
}

/// What depends on the values that a loop polls: registers, and objects in memory.
static VariableSet dependents(const Block &Stmts, const Pointers &Memory,
                              llvm::function_ref<bool(const Stmt &)> IsSource) {
  VariableSet Set;
  for (bool Changed = true; std::exchange(Changed, false);)
    walk(Stmts, [&](const Stmt &S) {
      if (!IsSource(S) &&
          llvm::none_of(S.Args, [&](const Expr *Arg) { return dependsOn(Arg, Set, Memory); }))
        return;
      Changed |= Set |= assignedIn(S);
      walk(S, [&](const Stmt &Inner) {
        if (Inner.is(StmtKind::Store))
          Changed |= Set |= Memory.of(Inner.address()).Objects;
      });
    });
  return Set;
}

/// Whether the kernel goes on, after the loop, to give back what the atomic took.
static bool isReleasedLater(const Stmt &Atomic, const Stmt &Loop, const Block &Tree) {
  bool Reached = false, Fenced = false, Released = false;
  walk(Tree, [&](const Stmt &S) {
    Reached |= &S == &Loop;
    Fenced |= Reached && S.is(StmtKind::Fence);
    const bool Signals = S.is(StmtKind::Atomic) ? S.Atomic != AtomicKind::Swap
                                                : S.is(StmtKind::Store) && (S.Volatile || Fenced);
    Released |= Reached && Signals && S.address() == Atomic.address() &&
                !contains(Loop.Body, [&](const Stmt &Inner) { return &Inner == &S; });
  });
  return Released;
}

/// Whether repeating the atomic gets nowhere until another thread acts.
static bool atomicPolls(const Stmt &Atomic, const Stmt &Loop, const Block &Tree,
                        const VariableSet &Changing) {
  const bool Additive = Atomic.Atomic == AtomicKind::Add ||
                        Atomic.Atomic == AtomicKind::Increment ||
                        Atomic.Atomic == AtomicKind::Decrement;
  const bool OnlyReads = Atomic.Atomic == AtomicKind::Swap
                             ? Atomic.Args[1] == Atomic.Args[2]
                             : Atomic.Atomic != AtomicKind::Exchange && Atomic.value()->isFalse();
  if (OnlyReads)
    return true;
  // A probe sequence moves on, and a swap that expects the value it last saw is lock-free,
  // unless what they take is a lock after all.
  if (readsAny(Atomic.address(), Changing) ||
      (Atomic.Atomic == AtomicKind::Swap && readsAny(Atomic.Args[1], Changing)))
    return !Additive && isReleasedLater(Atomic, Loop, Tree);
  // A counter hands out work, unless the loop gives its share back.
  return !Additive || contains(Loop.Body, [&](const Stmt &Other) {
    return &Other != &Atomic && Other.is(StmtKind::Atomic) && Other.address() == Atomic.address() &&
           Other.value() != Atomic.value();
  });
}

/// `if (atomicExch(lock, 1) == 0) { ...; atomicExch(lock, 0); done = true; }` needs no fiber: the
/// lane that gets the lock returns it in the same iteration.
static bool releasesWhatItTakes(const Stmt &Loop, const Block &Tree) {
  llvm::SmallVector<const Stmt *> Atomics;
  walk(Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::Atomic))
      Atomics.push_back(&S);
  });
  // With any other atomic, or a test on anything else, it could be waiting for more than the lock.
  if (Atomics.size() != 2 || Loop.Body.size() != 2 || Atomics[0] != &Loop.Body.front() ||
      !Atomics[0]->Target || Loop.condition()->HasLoad)
    return false;
  const Stmt &Take = *Atomics[0];
  const Stmt &Held = Loop.Body.back();
  const Expr *Test = Held.is(StmtKind::If) && Held.Else.empty() ? Held.condition() : nullptr;
  const bool Takes = Take.Atomic == AtomicKind::Exchange ||
                     (Take.Atomic == AtomicKind::Swap && Take.value()->isFalse());
  if (!Takes || !Test || Test->Kind != Op::Eq || Test->arg(0)->Var != Take.Target ||
      !Test->arg(1)->isFalse() || Take.address()->HasLoad ||
      readsAny(Take.address(), assignedIn(Loop)))
    return false;
  const auto Releases = [&](const Stmt &S) {
    return &S == Atomics[1] && S.Atomic == AtomicKind::Exchange && S.address() == Take.address() &&
           S.value()->isFalse();
  };
  const auto Finishes = [&](const Stmt &S) {
    return S.is(StmtKind::Assign) && S.value()->isConstant() &&
           readsAny(Loop.condition(), assignedIn(S));
  };
  return llvm::any_of(Held.Body, Releases) && llvm::any_of(Held.Body, Finishes);
}

/// `i = parent[i]`: each iteration reads where the last one's value points, so it is no poll.
static bool chasesLinks(const Expr *Load, const Stmt &Loop) {
  const auto Bare = [](const Expr *E) { return E->isIntCast() ? E->arg(0) : E; };
  const Expr *Address = Load->arg(0);
  const Variable *Index = Address->Kind == Op::Element ? Bare(Address->arg(1))->Var : nullptr;
  const auto Sets = [&](const Stmt &S) { return S.Target && S.Target == Index; };
  VariableSet Links;
  unsigned Steps = 0;
  walk(Loop.Body, [&](const Stmt &S) {
    const Expr *Value = S.is(StmtKind::Assign) ? Bare(S.value()) : nullptr;
    if (Value && (Value == Load || (Value->Kind == Op::Read && Links.test(Value->Var->Id))))
      Links.set(S.Target->Id);
    else if (S.Target)
      Links.reset(S.Target->Id);
    Steps += Sets(S) ? 1 : 0;
  });
  // The step may be skipped only by leaving the loop.
  const std::function<bool(const Block &)> AlwaysSteps = [&](const Block &Stmts) {
    return llvm::any_of(Stmts, [&](const Stmt &S) {
      const bool Leaves = S.is(StmtKind::Assign) && S.value()->isTrue() && S.Target->Ty->isBool() &&
                          readsAny(Loop.condition(), assignedIn(S));
      return Sets(S) || Leaves ||
             (S.is(StmtKind::If) && AlwaysSteps(S.Body) && AlwaysSteps(S.Else));
    });
  };
  return Steps == 1 && Links.test(Index->Id) && AlwaysSteps(Loop.Body);
}

static bool waits(const Stmt &Loop, const Block &Tree, const Pointers &Memory) {
  const bool Fenced = contains(Loop.Body, [](const Stmt &S) { return S.is(StmtKind::Fence); });
  const bool Barriers = containsBarrier(Loop.Body);
  VariableSet Changing = liveAtEntry(Loop) & assignedIn(Loop);
  // Whether an iteration runs at all does not change what it computes.
  for (bool Changed = true; std::exchange(Changed, false);)
    walk(Loop.Body, [&](const Stmt &S) {
      if (S.Target &&
          (!S.is(StmtKind::Assign) || S.value()->HasVolatile || readsAny(S.value(), Changing)))
        Changed |= Changing.test_and_set(S.Target->Id);
    });

  const auto Polls = [&](const Expr *E) {
    if (E->Kind != Op::Load || (Barriers && Memory.isShared(E->arg(0))) || chasesLinks(E, Loop))
      return false;
    const Variable *Object = rootObject(E->arg(0));
    return E->Bits != 0 || (Fenced && !readsAny(E->arg(0), Changing) &&
                            !(Object && (Object->isReadOnly() || Object->isPerThread())));
  };
  const VariableSet Polled = dependents(Loop.Body, Memory, [&](const Stmt &S) {
    return (S.is(StmtKind::Atomic) && atomicPolls(S, Loop, Tree, Changing)) ||
           llvm::any_of(S.Args, [&](const Expr *Arg) { return contains(Arg, Polls); });
  });
  return dependsOn(Loop.condition(), Polled, Memory) || contains(Loop.condition(), Polls);
}

std::optional<Remark> findSpinWait(const Block &Tree, const Kernel &Owner) {
  const Pointers Memory(Tree, Owner);
  const Stmt *Innermost = nullptr;
  walk(Tree, [&](const Stmt &S) {
    if (S.isLoop() && waits(S, Tree, Memory) && !releasesWhatItTakes(S, Tree))
      Innermost = &S;
  });
  if (!Innermost)
    return std::nullopt;
  return Owner.remark(RemarkKind::SpinWait, Innermost->Origin,
                      "this loop waits for a value that another thread writes");
}

} // namespace unwarp
