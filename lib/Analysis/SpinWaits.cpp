// A loop that waits for another thread would never end in lock-step. Any loop may, if its end
// depends on a poll: a value that other threads may be writing. Each test here proves that it does
// not.
#include "Analysis/SpinWaits.h"

#include "Analysis/Dependence.h"
#include "Analysis/Prologue.h"
#include "Analysis/Ranges.h"
#include "Analysis/SymbolicExecution.h"

#include "llvm/ADT/SetVector.h"

namespace unwarp {
namespace {

/// All in a loop that has a say in whether it goes on.
struct Slice {
  /// Registers, and objects in memory.
  VariableSet Variables;
  /// The pointers that it loads through.
  llvm::DenseSet<const Expr *> Loaded = decltype(Loaded)();
  llvm::SetVector<const Stmt *> Stmts = decltype(Stmts)();
};

bool writes(const Stmt &S) {
  return S.is(StmtKind::Store) || (S.is(StmtKind::Atomic) && !onlyReads(S));
}

bool holds(llvm::ArrayRef<Stmt> Stmts, const Stmt &Wanted) {
  return contains(Stmts, [&](const Stmt &S) { return &S == &Wanted; });
}

/// Returns whether the statement is in the slice.
bool extend(Slice &Found, const Stmt &S, bool IsRoot, const Pointers &Memory) {
  bool Matters = IsRoot || (S.Target && Found.Variables.test(S.Target->Id)) ||
                 (writes(S) && (Found.Loaded.contains(rootPointer(S.address())) ||
                                Memory.of(S.address()).Objects.intersects(Found.Variables)));
  for (const Block *Arm : {&S.Body, &S.Else})
    for (const Stmt &Inner : llvm::reverse(*Arm))
      Matters |= extend(Found, Inner, false, Memory);
  if (!Matters || !Found.Stmts.insert(&S))
    return Matters;
  for (const Expr *Arg : S.Args)
    walk(Arg, [&](const Expr *E) {
      if (E->Kind == Op::Read)
        Found.Variables.set(E->Var->Id);
      if (E->Kind == Op::Load && Found.Loaded.insert(rootPointer(E->arg(0))).second)
        Found.Variables |= Memory.of(E->arg(0)).Objects;
    });
  return true;
}

Slice sliceOf(const Stmt &Loop, const Pointers &Memory) {
  Slice Found;
  for (size_t Before = SIZE_MAX; std::exchange(Before, Found.Stmts.size()) != Found.Stmts.size();)
    extend(Found, Loop, true, Memory);
  return Found;
}

/// Whether each thread of a block is done with one of the statements before any starts the other.
bool barrierSeparates(const Block &Stmts, const Stmt &One, const Stmt &Other, bool Repeats) {
  const auto HoldsEither = [&](const Stmt &S) { return holds(S, One) || holds(S, Other); };
  const auto First = llvm::find_if(Stmts, HoldsEither);
  const auto Last = std::prev(llvm::find_if(llvm::reverse(Stmts), HoldsEither).base());
  if (First == Last) {
    const Block &Arm = holds(First->Body, One) ? First->Body : First->Else;
    return holds(Arm, One) && holds(Arm, Other) &&
           barrierSeparates(Arm, One, Other, Repeats || First->isLoop());
  }
  const auto Meets = [](const Stmt &S) { return S.isBarrier() && !S.OfTile; };
  return std::any_of(First, Last, Meets) && (!Repeats || std::any_of(Stmts.begin(), First, Meets) ||
                                             std::any_of(Last, Stmts.end(), Meets));
}

/// The analyses of the whole tree.
struct Surroundings {
  const Block &Tree;
  Kernel &K;
  const Pointers Memory{Tree, K};
  const Definitions Defined = findDefinitions(Tree);
  const Ranges Bounds{Tree, {.Likely = true}};
};

class LoopJudge {
public:
  LoopJudge(const Stmt &Loop, const Surroundings &Around)
      : Loop(Loop), Around(Around), K(Around.K), Memory(Around.Memory), Assigned(assignedIn(Loop)),
        Changing(findChanging()), Deciding(sliceOf(Loop, Memory)) {}

  /// `GivesWay` says that the loop may be suspended in the middle of an iteration.
  std::optional<SpinWait> findWait(bool GivesWay) const {
    llvm::SmallVector<Poll> Polls = findPolls();
    llvm::erase_if(Polls, [&](const Poll &Each) { return countsByItself(*Each.At); });
    if (Polls.empty())
      return std::nullopt;
    const auto Repeats = runAlone(Loop, 1, Deciding.Variables, nullptr, K);
    // Every thread of the block takes part in each iteration.
    const bool InStep =
        llvm::any_of(Loop.Body, [](const Stmt &S) { return S.isBarrier() && !S.OfTile; }) ||
        (Repeats && llvm::all_of(*Repeats, std::mem_fn(&SymbolicPath::PassedBarrier)));
    llvm::erase_if(Polls, [&](const Poll &Each) {
      return (InStep && Memory.isShared(Each.Address)) || (Repeats && movesOn(Each, *Repeats));
    });
    if (Polls.empty() || endsAlone(RetriesAlone, nullptr) || probesFinalCells(Polls) ||
        (!GivesWay && releasesWhatItTakes()))
      return std::nullopt;
    return SpinWait{
        llvm::all_of(findPolls(), [&](const Poll &Each) { return Memory.isShared(Each.Address); })};
  }

  /// What findWait has taken for granted of the launch.
  const Expr *assumptions() const { return Assumed; }

private:
  struct Poll {
    const Stmt *At;
    const Expr *Address;
  };

  /// A swap fails once to learn the value, and a loop may take an iteration to notice success.
  static constexpr unsigned RetriesAlone = 3;

  /// The registers that may differ from one iteration to the next.
  VariableSet findChanging() const {
    VariableSet Found = liveAtEntry(Loop) & Assigned;
    for (bool Grew = true; std::exchange(Grew, false);)
      walk(Loop.Body, [&](const Stmt &S) {
        if (S.Target &&
            (!S.is(StmtKind::Assign) || S.value()->HasVolatile || readsAny(S.value(), Found)))
          Grew |= Found.test_and_set(S.Target->Id);
      });
    return Found;
  }

  /// The host or another kernel may set a flag. An array that is not volatile is this kernel's.
  bool mayChange(const Expr *Address) const {
    const Variable *Object = rootObject(Address);
    if (Object && (Object->isReadOnly() || Object->isPerThread()))
      return false;
    return !readsAny(Address, Changing) || contains(Around.Tree, [&](const Stmt &S) {
      return writes(S) && mayWriteCell(S, Address);
    });
  }

  llvm::SmallVector<Poll> findPolls() const {
    // A fence makes a GPU load again what is not volatile.
    const bool Fenced = contains(Loop.Body, [](const Stmt &S) { return S.is(StmtKind::Fence); });
    llvm::SmallVector<Poll> Polls;
    for (const Stmt *S : Deciding.Stmts) {
      if (S->is(StmtKind::Atomic) && S->Target && Deciding.Variables.test(S->Target->Id))
        Polls.push_back({S, S->address()});
      for (const Expr *Arg : S->Args)
        walk(Arg, [&](const Expr *E) {
          if (E->Kind == Op::Load && (E->Bits != 0 || (Fenced && mayChange(E->arg(0)))))
            Polls.push_back({S, E->arg(0)});
        });
    }
    return Polls;
  }

  /// 1 or -1 if the integer is always on that side of zero, and otherwise 0.
  int signOf(const Expr *Value) const {
    Value = Around.Defined.resolve(Value, K);
    if (!Value->Ty->isInt())
      return 0;
    const auto IsSize = [](const Expr *E) {
      return E->Kind == Op::Builtin && E->builtin() >= Builtin::BlockDimX &&
             E->builtin() <= Builtin::GridDimZ;
    };
    if (llvm::all_of(operandsOf(Op::Mul, Value->isIntCast() ? Value->arg(0) : Value), IsSize))
      return 1;
    const llvm::ConstantRange Values = Around.Bounds.of(Value);
    return Values.isAllPositive() ? 1 : Values.isAllNegative() ? -1 : 0;
  }

  /// The direction in which an atomic surely moves a counter, or 0.
  int directionOf(const Stmt &S) const {
    constexpr uint64_t MinPeriod = 1 << 16;
    if (!S.is(StmtKind::Atomic))
      return 0;
    if (S.Atomic != AtomicKind::Increment && S.Atomic != AtomicKind::Decrement)
      return S.Atomic == AtomicKind::Add ? signOf(S.value()) : 0;
    return Around.Bounds.min(S.value()).ult(MinPeriod) ? 0
           : S.Atomic == AtomicKind::Increment         ? 1
                                                       : -1;
  }

  /// A counter hands out work, unless the loop gives its share back or looks at other bits.
  bool countsByItself(const Stmt &Atomic) const {
    if (const int Direction = directionOf(Atomic))
      return usesOnlyCount(Atomic) && !givesBack(Atomic, Direction);
    const bool Adds = Atomic.is(StmtKind::Atomic) && Atomic.Atomic == AtomicKind::Add &&
                      Atomic.value()->Ty->isInt();
    const Expr *Step = Adds ? inTermsOfLaunch(Atomic.value(), Around.Defined, K) : nullptr;
    if (!Step || Step->isConstant() || !usesOnlyCount(Atomic) || givesBack(Atomic, 1))
      return false;
    assume(K.binary(Op::Gt, K.cast(Step, K.integer(Step->Ty->Size, true)), int64_t{0}));
    return true;
  }

  bool usesOnlyCount(const Stmt &Atomic) const {
    VariableSet Derived = assignedIn(Atomic);
    // Only an odd step passes through every number.
    const bool SkipsNumbers = Atomic.Atomic == AtomicKind::Add &&
                              !(Atomic.value()->isConstant() && Atomic.value()->Bits % 2);
    const auto TakesBits = [&](const Expr *E) {
      if (E->Kind == Op::Eq || E->Kind == Op::Ne)
        return SkipsNumbers && readsAny(E, Derived) && !E->HasLoad;
      const bool Narrows =
          E->isIntCast() && E->Ty->Size < std::min<uint64_t>(E->arg(0)->Ty->Size, 4);
      return (Narrows || E->Kind == Op::BitAnd || E->Kind == Op::Rem) &&
             readsAny(E->arg(0), Derived) && !E->HasLoad;
    };
    for (bool Grew = true; std::exchange(Grew, false);)
      for (const Stmt *S : Deciding.Stmts)
        for (const Expr *Arg : S->Args) {
          if (contains(Arg, TakesBits))
            return false;
          Grew |= S->Target && !Arg->HasLoad && readsAny(Arg, Derived) &&
                  Derived.test_and_set(S->Target->Id);
        }
    return true;
  }

  bool givesBack(const Stmt &Atomic, int Direction) const {
    return contains(Loop.Body, [&](const Stmt &Other) {
      if (&Other == &Atomic || !writes(Other) || directionOf(Other) == Direction)
        return false;
      // To undo each step, it must keep to one place, and to one amount or the counter's own array.
      const bool IsSteady = (Other.is(StmtKind::Atomic) || Other.Volatile) &&
                            Other.value()->Ty->isInt() && !readsAny(Other.address(), Changing);
      return Other.address() == Atomic.address() ||
             (IsSteady && mayOverlap(Other.address(), Atomic.address()) &&
              (!readsAny(Other.value(), Changing) || mayWriteCell(Other, Atomic.address())));
    });
  }

  bool mayOverlap(const Expr *First, const Expr *Second) const {
    if (constantOffset(First) && constantDistance(First, Second, K) && !readsAny(First, Changing))
      return !liesBeside(First, Second, K);
    return Memory.mayOverlap(Memory.of(First), Memory.of(Second));
  }

  /// The direction in which the path has surely moved the register, or 0.
  int directionOf(const Expr *Register, const SymbolicPath &Path) const {
    const Expr *Next = Path.Values.lookup(Register->Var);
    if (!Next)
      return 0;
    if (Register->Ty->isInt() && Path.Known.fold(K.binary(Op::Lt, Next, Register))->isTrue())
      return -1;
    if (Register->Ty->isInt() && Path.Known.fold(K.binary(Op::Gt, Next, Register))->isTrue())
      return 1;
    if (Next->isIntCast())
      Next = Next->arg(0);
    const bool Steps = Next->Kind == Op::Add || Next->Kind == Op::Sub || Next->Kind == Op::Element;
    if (!Steps || (Next->arg(0)->isIntCast() ? Next->arg(0)->arg(0) : Next->arg(0)) != Register)
      return 0;
    return Next->Kind == Op::Sub ? -signOf(Next->arg(1)) : signOf(Next->arg(1));
  }

  /// The one register of the loop in an address, if each of its values gives another address.
  const Expr *indexOf(const Expr *Address) const {
    const auto IsSteady = [&](const Expr *Part) {
      return !contains(Part, [&](const Expr *E) {
        return E->Kind == Op::Read &&
               (Assigned.test(E->Var->Id) || !Around.Defined.Of.contains(E->Var));
      });
    };
    if (Address->Kind == Op::Read)
      return Assigned.test(Address->Var->Id) ? Address : nullptr;
    if (Address->Kind == Op::Element || Address->Kind == Op::Add || Address->Kind == Op::Sub) {
      const bool InFirst = IsSteady(Address->arg(1));
      return InFirst || IsSteady(Address->arg(0)) ? indexOf(Address->arg(InFirst ? 0 : 1))
                                                  : nullptr;
    }
    const bool Keeps = Address->isOffset() || Address->Kind == Op::Negate ||
                       (Address->isIntCast() && Address->Ty->Size >= 4) ||
                       (Address->Kind == Op::Mul && signOf(Address->arg(1)) != 0);
    return Keeps ? indexOf(Address->arg(0)) : nullptr;
  }

  /// Whether no iteration polls where an earlier one did.
  bool movesOn(const Poll &Each, llvm::ArrayRef<SymbolicPath> Repeats) const {
    const Expr *Polled = nullptr;
    for (const SymbolicPath &Path : Repeats)
      for (const auto &[Written, Address] : Path.Accesses) {
        if (Written != Each.Address)
          continue;
        if (!Address || (Polled && Polled != Address))
          return false;
        Polled = Address;
      }
    const Expr *Index = Polled ? indexOf(Polled) : nullptr;
    const int Direction = Index ? directionOf(Index, Repeats.front()) : 0;
    return Direction != 0 && llvm::all_of(Repeats, [&](const SymbolicPath &Path) {
             return directionOf(Index, Path) == Direction;
           });
  }

  bool endsAlone(unsigned Iterations, const Expr *Content) const {
    const auto Left = runAlone(Loop, Iterations, Deciding.Variables, Content, K);
    return Left && Left->empty();
  }

  void assume(const Expr *OfLaunch) const {
    if (!llvm::is_contained(operandsOf(Op::And, Assumed), OfLaunch))
      Assumed = K.both(Assumed, OfLaunch);
  }

  /// The argument that the address is an offset from, or null.
  const Expr *argumentOf(const Expr *Address) const {
    const Expr *Root = rootPointer(Address);
    const Expr *Value = Root->Kind == Op::Read ? Around.Defined.onlyValue(Root->Var) : nullptr;
    return Value ? argumentOf(Value) : inTermsOfLaunch(Root, Around.Defined, K);
  }

  /// Whether the write is to the cell's array, and not to another field of its records.
  bool mayWriteCell(const Stmt &Write, const Expr *Cell) const {
    const Expr *Written = withoutPointerCast(Write.address());
    Cell = withoutPointerCast(Cell);
    if (Written->Kind == Op::Field && Cell->Kind == Op::Field && Written->Bits != Cell->Bits &&
        Written->arg(0)->Ty == Cell->arg(0)->Ty)
      return false;
    if (Memory.mayShareArray(Memory.of(Written), Memory.of(Cell)))
      return true;
    // A launch may pass one array twice. A plain store to it would race with the poll.
    const Expr *First = argumentOf(Written), *Second = argumentOf(Cell);
    if ((Write.Volatile || Write.is(StmtKind::Atomic)) && First && Second &&
        mayOverlap(Written, Cell))
      assume(K.binary(Op::Ne, K.cast(First, K.int64()), K.cast(Second, K.int64())));
    return false;
  }

  /// Whether a statement that `Harmless` does not accept may put `Free` in the cell meanwhile.
  bool mayBeFreed(const Expr *Cell, const Expr *Free,
                  llvm::function_ref<bool(const Stmt &)> Harmless) const {
    return contains(Around.Tree, [&](const Stmt &S) {
      if (!writes(S) || Harmless(S) || !mayOverlap(S.address(), Cell))
        return false;
      const bool Signals = (S.Volatile || S.is(StmtKind::Atomic)) && S.Args.back() == Free;
      return (Signals || mayWriteCell(S, Cell)) &&
             !(Memory.isShared(Cell) && barrierSeparates(Around.Tree, S, Loop, false));
    });
  }

  /// A probe sequence ends at the first free cell, and no other cell ever changes.
  bool probesFinalCells(llvm::ArrayRef<Poll> Polls) const {
    const auto *Claim = llvm::find_if(Polls, [](const Poll &Each) {
      return Each.At->is(StmtKind::Atomic) && Each.At->Atomic == AtomicKind::Swap;
    });
    if (Claim == Polls.end() || !readsAny(Claim->Address, Changing))
      return false;
    const Expr *Free = Claim->At->value();
    const auto DependsOnThread = [&](const Expr *E) {
      const Expr *Value = E->Kind == Op::Read ? Around.Defined.onlyValue(E->Var) : E;
      const Variable *Object =
          Value && Value->Kind == Op::Load ? rootObject(Value->arg(0)) : nullptr;
      return Object ? !Object->isReadOnly() || !constantOffset(Value->arg(0))
                    : E->Kind == Op::Read || E->Kind == Op::Load || E->Kind == Op::Builtin;
    };
    const auto Claims = [&](const Stmt &S) {
      return S.is(StmtKind::Atomic) && S.Atomic == AtomicKind::Swap && S.value() == Free;
    };
    return !contains(Free, DependsOnThread) &&
           llvm::all_of(Polls,
                        [&](const Poll &Each) {
                          return withoutPointerCast(Each.Address) ==
                                 withoutPointerCast(Claim->Address);
                        }) &&
           endsAlone(1, Free) && !mayBeFreed(Claim->Address, Free, Claims);
  }

  /// `if (atomicExch(lock, 1) == 0) { ...; atomicExch(lock, 0); done = true; }` needs no fiber: the
  /// lane that gets the lock returns it in the same iteration, and nothing else frees it.
  bool releasesWhatItTakes() const {
    if (Loop.Body.size() != 2 || !Loop.Body[0].is(StmtKind::Atomic) || findPolls().size() != 1)
      return false;
    const Stmt &Take = Loop.Body.front(), &Held = Loop.Body.back();
    const Expr *Free = K.constant(Take.value()->Ty, 0);
    const bool Takes = Take.Atomic == AtomicKind::Exchange ||
                       (Take.Atomic == AtomicKind::Swap && Take.value() == Free);
    if (!Takes || !Take.Target || !Held.is(StmtKind::If) || !Held.Else.empty() ||
        Held.condition() != K.binary(Op::Eq, K.read(Take.Target), Free) ||
        Take.address()->HasLoad || readsAny(Take.address(), Assigned))
      return false;
    const auto Releases = [&](const Stmt &S) {
      return S.is(StmtKind::Atomic) && S.Atomic == AtomicKind::Exchange &&
             S.address() == Take.address() && S.value() == Free;
    };
    return llvm::any_of(Held.Body, Releases) && endsAlone(1, Free) &&
           !mayBeFreed(Take.address(), Free, [&](const Stmt &S) { return holds(Loop, S); });
  }

  const Stmt &Loop;
  const Surroundings &Around;
  Kernel &K;
  const Pointers &Memory;
  const VariableSet Assigned, Changing;
  const Slice Deciding;
  mutable const Expr *Assumed = K.truth(true);
};

bool mayPoll(const Stmt &S) {
  return S.is(StmtKind::Fence) || (S.is(StmtKind::Atomic) && S.Target) ||
         llvm::any_of(S.Args, [](const Expr *Arg) { return Arg->HasVolatile; });
}

} // namespace

llvm::DenseMap<const Stmt *, SpinWait> findSpinWaits(const Block &Tree, Kernel &Owner,
                                                     const Expr *&Provided) {
  llvm::DenseMap<const Stmt *, SpinWait> Waits;
  llvm::SmallVector<const Stmt *> Loops;
  walk(Tree, [&](const Stmt &S) {
    if (S.isLoop() && contains(S, mayPoll))
      Loops.push_back(&S);
  });
  if (Loops.empty())
    return Waits;
  const Surroundings Around{Tree, Owner};
  const auto GivesWay = [&](const Stmt &S) {
    return Waits.contains(&S) || S.is(StmtKind::Unsupported) || S.isBarrier();
  };
  for (const Stmt *Loop : llvm::reverse(Loops)) {
    const LoopJudge Judge(*Loop, Around);
    if (const auto Found = Judge.findWait(contains(Loop->Body, GivesWay)))
      Waits[Loop] = *Found;
    else
      Provided = Owner.both(Provided, Judge.assumptions());
  }
  return Waits;
}

} // namespace unwarp
