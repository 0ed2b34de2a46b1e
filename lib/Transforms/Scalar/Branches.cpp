#include "Transforms/Passes.h"

#include "Analysis/Liveness.h"

namespace unwarp {

static bool isPlainAssign(const Stmt &S) {
  return S.is(StmtKind::Assign) && !S.value()->HasVolatile;
}
static bool isSafeAssign(const Stmt &S) { return S.is(StmtKind::Assign) && !S.value()->HasLoad; }

/// Whether the statement sets a flag that the loop's condition needs clear.
static bool endsLoop(const Stmt &S, const Stmt &Loop, Kernel &K) {
  return S.is(StmtKind::Assign) && S.Target->Ty->isBool() && S.value()->isTrue() &&
         llvm::is_contained(operandsOf(Op::And, Loop.condition()), K.logicalNot(K.read(S.Target)));
}

/// `while (!done) { a = ...; if (c) done = true; else body }` tests `!c` in its condition.
static bool liftLeadingBreak(Stmt &Loop, const VariableSet &LiveAfter, Kernel &K) {
  if (Loop.Body.empty() || !Loop.Body.back().is(StmtKind::If))
    return false;
  Stmt &Test = Loop.Body.back();
  const auto Leading = llvm::ArrayRef(Loop.Body).drop_back();
  const auto OnlyBreaks = [&](const Block &Arm) {
    return Arm.size() == 1 && endsLoop(Arm.front(), Loop, K) && !LiveAfter.test(Arm[0].Target->Id);
  };
  const bool BreaksIfTrue = OnlyBreaks(Test.Body);
  if ((!BreaksIfTrue && !OnlyBreaks(Test.Else)) || !llvm::all_of(Leading, isSafeAssign) ||
      assignedIn(Leading).intersects(LiveAfter))
    return false;
  const Expr *Stays = BreaksIfTrue ? K.logicalNot(Test.condition()) : Test.condition();
  for (const Stmt &S : llvm::reverse(Leading)) {
    Stays =
        K.replace(Stays, [&](const Expr *E) { return E->Var == S.Target ? S.value() : nullptr; });
    if (Stays->Size > 64)
      return false;
  }
  Block Rest = std::move(BreaksIfTrue ? Test.Else : Test.Body);
  Loop.Body.pop_back();
  append(Loop.Body, std::move(Rest));
  Loop.Args[0] = K.both(Loop.condition(), Stays);
  return true;
}

/// A counter that threads step even after their break stays uniform. Takes the last assignment
/// from the statements if only threads that are leaving the loop skip it.
static std::optional<Stmt> takeStep(Block &Stmts, const Stmt &Loop, const VariableSet &Pinned,
                                    Kernel &K) {
  if (Stmts.empty())
    return std::nullopt;
  Stmt &Last = Stmts.back();
  if (&Stmts != &Loop.Body && isSafeAssign(Last) && !Last.Target->Ty->isBool() &&
      !Last.Target->Ty->isFloat() && !Pinned.test(Last.Target->Id) &&
      !readsAny(Last.value(), assignedIn(Loop) - liveAtEntry(Loop))) {
    Stmt Step = std::move(Last);
    Stmts.pop_back();
    return Step;
  }
  if (!Last.is(StmtKind::If))
    return std::nullopt;
  const auto Leaves = [&](const Block &Arm) {
    return !Arm.empty() && endsLoop(Arm.back(), Loop, K);
  };
  const auto IsFlagOfLoop = [&](const Expr *Term) {
    return Term->Kind == Op::Not && Term->arg(0)->Kind == Op::Read &&
           llvm::is_contained(operandsOf(Op::And, Loop.condition()), Term);
  };
  if (Leaves(Last.Body))
    return takeStep(Last.Else, Loop, Pinned, K);
  if (Leaves(Last.Else) ||
      (Last.Else.empty() && llvm::all_of(operandsOf(Op::And, Last.condition()), IsFlagOfLoop)))
    return takeStep(Last.Body, Loop, Pinned, K);
  return std::nullopt;
}

static bool sinkSteps(Stmt &Loop, const VariableSet &LiveAfter, Kernel &K) {
  Block Steps;
  while (std::optional<Stmt> Step = takeStep(Loop.Body, Loop, LiveAfter, K))
    Steps.insert(Steps.begin(), std::move(*Step));
  if (Steps.empty())
    return false;
  append(Loop.Body, std::move(Steps));
  // A thread that has stepped past its break must stop at the flag, ahead of any load.
  llvm::SmallVector<const Expr *> Terms = operandsOf(Op::And, Loop.condition());
  std::stable_partition(Terms.begin(), Terms.end(),
                        [](const Expr *Term) { return !Term->HasLoad; });
  Loop.Args[0] = K.truth(true);
  for (const Expr *Term : Terms)
    Loop.Args[0] = K.both(Loop.condition(), Term);
  return true;
}

/// Whether two runs of assignments and stores differ only in the names of their own registers.
static bool doSameWork(const Block &First, const Block &Second, const VariableSet &LiveAfter,
                       Kernel &K) {
  if (First.size() != Second.size())
    return false;
  VariableSet Taken = LiveAfter | liveAtEntry(First) | liveAtEntry(Second);
  llvm::DenseMap<const Expr *, const Expr *> Renamed;
  const auto IsSame = [&](const Expr *One, const Expr *Other) {
    return One == K.replace(Other, [&](const Expr *E) { return Renamed.lookup(E); });
  };
  for (const auto &[One, Other] : llvm::zip(First, Second)) {
    if ((!One.is(StmtKind::Assign) && !One.is(StmtKind::Store)) || One.Kind != Other.Kind ||
        One.Volatile || Other.Volatile || !llvm::equal(One.Args, Other.Args, IsSame))
      return false;
    if (!One.Target)
      continue;
    if (One.Target->Ty != Other.Target->Ty || !Taken.test_and_set(One.Target->Id) ||
        !Taken.test_and_set(Other.Target->Id))
      return false;
    Renamed[K.read(Other.Target)] = K.read(One.Target);
  }
  return true;
}

/// `if (c) { if (p) swap } else { if (q) swap }`, as sorting networks have it, swaps in one place.
static bool mergeArms(Stmt &Branch, const VariableSet &LiveAfter, Kernel &K) {
  const auto IsOneTest = [](const Block &Arm) {
    return Arm.size() == 1 && Arm[0].is(StmtKind::If) && Arm[0].Else.empty();
  };
  if (!IsOneTest(Branch.Body) || !IsOneTest(Branch.Else) ||
      !doSameWork(Branch.Body[0].Body, Branch.Else[0].Body, LiveAfter, K))
    return false;
  const Expr *Either =
      K.select(Branch.condition(), Branch.Body[0].condition(), Branch.Else[0].condition());
  Branch = makeIf(Branch.Origin, Either, std::move(Branch.Body[0].Body));
  return true;
}

/// Inner branches first, since changing one moves the statements in it.
static bool simplifyNested(Block &Stmts, const Liveness &Live, Kernel &K) {
  bool Changed = false;
  for (Stmt &S : Stmts) {
    Changed |= simplifyNested(S.Body, Live, K);
    Changed |= simplifyNested(S.Else, Live, K);
    if (S.isLoop()) {
      const VariableSet &After = Live.find(&S)->second.After;
      Changed |= liftLeadingBreak(S, After, K) || sinkSteps(S, After, K);
    } else if (!S.Else.empty()) {
      Changed |= mergeArms(S, Live.find(&S)->second.After, K);
    }
  }
  return Changed;
}

static bool choosesValue(const Stmt &S) {
  return S.Body.size() == 1 && S.Else.size() == 1 && isPlainAssign(S.Body[0]) &&
         isPlainAssign(S.Else[0]) && S.Body[0].Target == S.Else[0].Target &&
         (S.Body[0].Target->Temporary || S.Body[0].Target->Ty->isPointer());
}

bool simplifyBranches(Block &Tree, Kernel &K) {
  bool Changed = simplifyNested(Tree, analyzeLiveness(Tree), K);
  expand(Tree, [&](Stmt S, Block &Out) {
    if (S.is(StmtKind::If) && S.Body.empty()) {
      std::swap(S.Body, S.Else);
      S.Args[0] = K.logicalNot(S.condition());
    }
    if (!S.is(StmtKind::If) || !choosesValue(S)) {
      Out.push_back(std::move(S));
      return;
    }
    const Variable *Target = S.Body[0].Target;
    // An address can be spread to its uses only if choosing it loads nothing.
    const Expr *Condition =
        Target->Ty->isPointer() ? K.spill("first", S.condition(), S.Origin, Out) : S.condition();
    Out.push_back(
        makeAssign(S.Origin, Target, K.select(Condition, S.Body[0].value(), S.Else[0].value())));
    Changed = true;
  });
  return Changed;
}

} // namespace unwarp
