// `c[i] += a[k] * b[k]` in a loop stores and reloads its sum in every iteration, since `a` might be
// `c`. Once that is ruled out, the sum stays in a register, and the loop only computes.
#include "Lowering/Passes.h"

#include "Analysis/Displacement.h"
#include "Analysis/PrivateAccesses.h"
#include "Analysis/Prologue.h"
#include "Analysis/Separation.h"

#include "llvm/ADT/SetVector.h"

namespace unwarp {
namespace {

/// Each takes a few nanoseconds in every block.
constexpr size_t MaxSeparations = 16;

class Holder {
public:
  Holder(const Block &Tree, Kernel &K, bool MayRequire, Remarks &Notes)
      : K(K), Memory(Tree, K), Apart(Tree, Memory, K), MayRequire(MayRequire), Notes(Notes) {}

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

  std::optional<Stmt> hold(const Stmt &Original) {
    Block Before, After;
    Stmt Loop = withInvariantsSpelledOut(Original);
    const VariableSet Changing = assignedIn(Loop);
    for (size_t Position = 0; Position < Loop.Body.size(); ++Position) {
      const Stmt &S = Loop.Body[Position];
      const Expr *Address = S.is(StmtKind::Store) ? S.address() : nullptr;
      if (!Address || Address->HasLoad || readsAny(Address, Changing) ||
          Address->Ty->Element->isBool() || !isAlone(Address, Loop))
        continue;
      const Expr *Load = K.load(Address);
      const Variable *Held = K.addVariable(accessName(Address), Load->Ty);
      Before.push_back(makeAssign(S.Origin, Held, Load));
      After.push_back(makeStore(S.Origin, Address, K.read(Held)));
      Notes.push_back(K.remark(RemarkKind::Transformed, S.Origin,
                               "this value stays in a register until the loop ends"));
      walkMutable(Loop, [&](Stmt &Inner) {
        if (Inner.is(StmtKind::Store) && Inner.address() == Address)
          Inner = makeAssign(Inner.Origin, Held, Inner.value());
      });
      K.replaceAll(Loop, [&](const Expr *E) { return E == Load ? K.read(Held) : nullptr; });
    }
    if (Before.empty())
      return std::nullopt;
    Before.push_back(std::move(Loop));
    append(Before, std::move(After));
    return makeIf(Original.Origin, Original.condition(), std::move(Before));
  }

  /// Whether no other access in the loop touches the address, given Tests.
  bool isAlone(const Expr *Address, const Stmt &Loop) {
    const Displacement Own = splitDisplacement(Address, K);
    llvm::SetVector<const Expr *> Needed = Tests;
    walkAccesses(Loop, [&](const Expr *Other, bool) {
      const Displacement Near = splitDisplacement(Other, K);
      const bool Beside =
          Near.Base == Own.Base &&
          (Near.Bytes >= Own.Bytes + static_cast<int64_t>(Address->Ty->Element->Size) ||
           Own.Bytes >= Near.Bytes + static_cast<int64_t>(Other->Ty->Element->Size));
      if (Other != Address && !Beside)
        Needed.insert(Apart.test(Address, Other));
    });
    Needed.remove(K.truth(true));
    if (Needed.contains(K.truth(false)) || Needed.size() > (MayRequire ? MaxSeparations : 0))
      return false;
    Tests = std::move(Needed);
    return true;
  }

  Kernel &K;
  const Pointers Memory;
  const Separation Apart;
  const bool MayRequire;
  Remarks &Notes;
};

} // namespace

bool holdInRegisters(Block &Tree, Kernel &K, bool MayRequire, Remarks &Notes) {
  Holder Pass(Tree, K, MayRequire, Notes);
  expand(Tree, [&](Stmt S, Block &Out) { Pass.visit(std::move(S), Out); });
  insertRequire(Tree, prologueLength(Tree, K), Pass.Tests.getArrayRef(), K);
  return Pass.Changed;
}

} // namespace unwarp
