// An atomic addition whose result is unused need not reach memory until someone may look. Each
// worker then sums its blocks' additions by address, without locks, and adds the totals when it is
// done.
#include "Lowering/Passes.h"

#include "Analysis/Prologue.h"
#include "Analysis/Separation.h"

#include "llvm/ADT/SetVector.h"

namespace unwarp {

/// The tests run in every block.
constexpr size_t MaxDeferralTests = 16;

static bool isBlindSum(const Stmt &S) {
  return S.is(StmtKind::Atomic) && S.Atomic == AtomicKind::Add && !S.Target &&
         S.Scope != AtomicScope::InBlock && S.value()->Ty->Size >= 4;
}

/// Whether the statement may tell others that what came before it is done, or look where the tree
/// does not show.
static bool publishes(const Stmt &S) {
  if (S.is(StmtKind::Atomic))
    return S.Scope != AtomicScope::InBlock && (S.Target || S.Atomic >= AtomicKind::Exchange);
  if (S.is(StmtKind::Call))
    return S.Function->Kind == Callee::Opaque && S.Function->SharedByRow == 0;
  return S.is(StmtKind::Fence) || S.Volatile;
}

/// Visits the statements that may run after `From`, and those that cannot.
static void walkAround(const Block &Tree, const Stmt &From,
                       llvm::function_ref<void(const Stmt &, bool IsLater)> Visit) {
  const auto IsFrom = [&](const Stmt &S) { return &S == &From; };
  bool IsLater = false;
  walk(Tree, [&](const Stmt &S) {
    IsLater = IsLater || IsFrom(S) || (S.isLoop() && contains(S, IsFrom));
    Visit(S, IsLater);
  });
}

/// Adds the conditions under which nothing in the kernel can tell that the sum comes late.
static void addTestsFor(const Stmt &Sum, const Block &Tree, const Separation &Apart, Kernel &K,
                        llvm::SetVector<const Expr *> &Tests) {
  const Expr *Source = Apart.sourceOf(Sum.address());
  walkAround(Tree, Sum, [&](const Stmt &S, bool IsLater) {
    const auto Access = [&](const Expr *Address) {
      // What a block reads first cannot count on other blocks, but it may be watching their
      // progress.
      if (IsLater || (Source && Apart.sourceOf(Address) == Source))
        Tests.insert(Apart.test(Sum.address(), Address));
    };
    if (IsLater && publishes(S))
      Tests.insert(K.truth(false));
    const bool Commutes = isBlindSum(S) && S.value()->Ty == Sum.value()->Ty;
    if (S.is(StmtKind::Store) || (S.is(StmtKind::Atomic) && !Commutes))
      Access(S.address());
    for (const Expr *Arg : S.Args)
      walk(Arg, [&](const Expr *E) {
        if (E->Kind == Op::Load)
          Access(E->arg(0));
      });
  });
}

void deferAtomics(Block &Tree, Kernel &K, Remarks &Notes) {
  if (!contains(Tree, isBlindSum))
    return;
  const Pointers Memory(Tree, K);
  const Separation Apart(Tree, Memory, K);
  llvm::SetVector<const Expr *> Tests;
  bool Defers = false;
  walkMutable(Tree, [&](Stmt &S) {
    // Memory of the block's own is gone by the time that the totals are added.
    if (!isBlindSum(S) || !Memory.isGlobal(S.address()))
      return;
    llvm::SetVector<const Expr *> Needed = Tests;
    addTestsFor(S, Tree, Apart, K, Needed);
    if (Needed.contains(K.truth(false)) || Needed.size() > MaxDeferralTests)
      return;
    Tests = std::move(Needed);
    S.Scope = AtomicScope::Deferred;
    Defers = true;
    Notes.push_back(K.remark(RemarkKind::Transformed, S.Origin,
                             "each core sums these additions without locks, and adds its totals"));
  });
  if (!Defers)
    return;
  const Expr *All = K.truth(true);
  for (const Expr *Test : Tests)
    All = K.both(All, Test);
  Tree.insert(Tree.begin() + static_cast<ptrdiff_t>(prologueLength(Tree, K)),
              {.Kind = StmtKind::Call,
               .Args = {All},
               .Function = K.addCallee({"lanes::deferSumsIf", Callee::Pure})});
}

} // namespace unwarp
