// `c[i] += a[k] * b[k]` in a loop stores and reloads its sum in every iteration, since `a` might be
// `c`. Once that is ruled out, the sum stays in a register, and the loop only computes.
#include "Transforms/Passes.h"

#include "Analysis/Dependence.h"
#include "Analysis/Footprints.h"
#include "Analysis/PrivateAccesses.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace unwarp {
namespace {

/// Each takes a few nanoseconds in every block.
constexpr size_t MaxSeparations = 16;

class LoopPromoter {
public:
  LoopPromoter(const Block &Tree, Kernel &K, const BlockShape &Shape, bool MayRequire,
               Remarks &Notes)
      : K(K), Memory(Tree, K), Reach(Tree, Shape, K),
        Apart(K.addCallee({"lanes::apart", Callee::Pure})), MayRequire(MayRequire), Notes(Notes) {}

  void visit(Stmt S, Block &Out) {
    const auto Observes = [](const Stmt &Inner) {
      return Inner.Volatile ||
             llvm::any_of(Inner.Args, [](auto *Arg) { return Arg->HasVolatile; }) ||
             !(Inner.is(StmtKind::Assign) || Inner.is(StmtKind::Store) || Inner.isBranch());
    };
    const bool IsPlainLoop = S.isLoop() && !S.OverLanes && !contains(S, Observes);
    std::optional<Stmt> Better = IsPlainLoop ? hold(S) : std::nullopt;
    Changed |= Better.has_value();
    Out.push_back(std::move(Better ? *Better : S));
  }

  bool Changed = false;
  llvm::SetVector<const Expr *> Tests;

private:
  /// The loop, with the values of its invariant indices in place of their registers.
  Stmt withInvariantsSpelledOut(Stmt Loop) {
    const VariableSet Changing = assignedIn(Loop);
    const Definitions Defined = findDefinitions(Loop.Body);
    llvm::DenseMap<const Expr *, const Expr *> Values;
    for (Stmt &S : Loop.Body) {
      K.replaceAll(S, [&](const Expr *E) { return Values.lookup(E); });
      if (S.Target && !S.Target->Ty->isFloat() && Defined.onlyValue(S.Target) &&
          !S.value()->HasLoad && !readsAny(S.value(), Changing))
        Values[K.read(S.Target)] = S.value();
    }
    return Loop;
  }

  /// The outermost record of which the address is a fixed part, or the address itself.
  const Expr *enclosingRecord(const Expr *Address) const {
    const Expr *Record = Address;
    for (const Expr *Part = Address; Part->isOffset(); Part = Part->arg(0)) {
      if (Part->Kind != Op::Field)
        continue;
      const std::optional<int64_t> Offset = constantDistance(Part->arg(0), Address, K);
      if (Offset && static_cast<uint64_t>(*Offset) < Part->arg(0)->Ty->Element->Size)
        Record = Part->arg(0);
    }
    return Record;
  }

  /// The records that every iteration accesses, and whose other fields may therefore be loaded.
  llvm::DenseSet<const Expr *> certainRecords(const Stmt &Loop) const {
    llvm::DenseSet<const Expr *> Records;
    walkCertainAccesses(Loop.Body,
                        [&](const Expr *Address) { Records.insert(enclosingRecord(Address)); });
    return Records;
  }

  std::optional<Stmt> hold(const Stmt &Original) {
    Stmt Loop = withInvariantsSpelledOut(Original);
    const VariableSet Changing = assignedIn(Loop);
    const llvm::DenseSet<const Expr *> Certain = certainRecords(Loop);
    llvm::MapVector<const Expr *, unsigned> Stored;
    walk(Loop.Body, [&](const Stmt &S) {
      if (S.is(StmtKind::Store))
        Stored.try_emplace(S.address(), S.Origin);
    });

    Block Before, After;
    for (const auto &[Address, Origin] : Stored)
      if (!Address->HasLoad && !readsAny(Address, Changing) && !Address->Ty->Element->isBool() &&
          Certain.contains(enclosingRecord(Address)) && isAlone(Address, Loop))
        holdOne(Address, Origin, Loop, Before, After);
    if (Before.empty())
      return std::nullopt;
    Before.push_back(std::move(Loop));
    append(Before, std::move(After));
    return makeIf(Original.Origin, Original.condition(), std::move(Before));
  }

  void holdOne(const Expr *Address, unsigned Origin, Stmt &Loop, Block &Before, Block &After) {
    const auto Stores = [&](const Stmt &S) {
      return S.is(StmtKind::Store) && S.address() == Address;
    };
    const Expr *Load = K.load(Address);
    const Variable *Held = K.addVariable(accessName(Address), Load->Ty);
    Before.push_back(makeAssign(Origin, Held, Load));
    // A thread that never stores there may share the address with one that does.
    const Expr *Dirty = llvm::any_of(Loop.Body, Stores)
                            ? nullptr
                            : K.spill(Held->Name + "_stored", K.truth(false), Origin, Before);
    Stmt WriteBack = makeStore(Origin, Address, K.read(Held));
    After.push_back(Dirty ? makeIf(Origin, Dirty, blockOf(WriteBack)) : WriteBack);
    expand(Loop.Body, [&](Stmt S, Block &Out) {
      if (Stores(S) && Dirty)
        Out.push_back(makeAssign(S.Origin, Dirty->Var, K.truth(true)));
      Out.push_back(Stores(S) ? makeAssign(S.Origin, Held, S.value()) : std::move(S));
    });
    K.replaceAll(Loop, [&](const Expr *E) { return E == Load ? K.read(Held) : nullptr; });
    Notes.push_back(K.remark(RemarkKind::Transformed, Origin,
                             "this value stays in a register until the loop ends"));
  }

  /// Whether no other access in the loop touches the address, given Tests.
  bool isAlone(const Expr *Address, const Stmt &Loop) {
    llvm::SmallVector<const Expr *> Others;
    walkAccesses(Loop, [&](const Expr *Other, bool) {
      if (Other != Address && !liesBeside(Address, Other, K) &&
          !provedApart(Address, Other, Memory, K))
        Others.push_back(Other);
    });
    if (Others.empty())
      return true;
    // Within one array, the test would fail in many blocks.
    if (!MayRequire || llvm::any_of(Others, [&](const Expr *Other) {
          return Reach.sourceOf(Other) == Reach.sourceOf(Address);
        }))
      return false;
    const auto Held = Reach.of(Address), Accessed = Reach.of(Others);
    if (!Held || !Accessed)
      return false;
    llvm::SetVector<const Expr *> Needed = Tests;
    for (const auto [From, To] : *Accessed)
      Needed.insert(K.call(Apart, K.boolean(), {Held->front().From, Held->front().To, From, To}));
    if (Needed.size() > MaxSeparations)
      return false;
    Tests = std::move(Needed);
    return true;
  }

  Kernel &K;
  const Pointers Memory;
  Footprints Reach;
  const Callee *Apart;
  const bool MayRequire;
  Remarks &Notes;
};

} // namespace

bool promoteInLoops(Block &Tree, Kernel &K, const BlockShape &Shape, bool MayRequire,
                    Remarks &Notes) {
  if (!containsLoop(Tree))
    return false;
  LoopPromoter Pass(Tree, K, Shape, MayRequire, Notes);
  expand(Tree, [&](Stmt S, Block &Out) { Pass.visit(std::move(S), Out); });
  insertRequire(Tree, prologueLength(Tree, K), Pass.Tests.getArrayRef(), K);
  return Pass.Changed;
}

} // namespace unwarp
