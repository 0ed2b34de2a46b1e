#include "Transforms/Waiting/Waiting.h"

#include "Analysis/SpinWaits.h"
#include "Analysis/SymbolicExecution.h"

namespace unwarp {

Stmt makeCollective(unsigned Origin, llvm::StringRef Function, llvm::ArrayRef<const Expr *> Args,
                    Kernel &K, const Variable *Target) {
  return {.Kind = StmtKind::Call,
          .Origin = Origin,
          .Target = Target,
          .Args = {Args.begin(), Args.end()},
          .Function = K.addCallee({Function.str(), Callee::Collective})};
}

void appendWaitLoop(Stmt Loop, bool WithinBlock, Kernel &K, Block &Out) {
  const unsigned Origin = Loop.Origin;
  const Expr *Again = K.spill("again", K.truth(false), Origin, Out);
  // No access moves past a Lockstep, and the lanes cannot run a loop that has one by themselves.
  Loop.Body.insert(Loop.Body.begin(),
                   {makeIf(Origin, Again,
                           {{.Kind = StmtKind::Lockstep, .Origin = Origin},
                            makeCollective(Origin, GiveWay, K.truth(WithinBlock), K)}),
                    makeAssign(Origin, Again->Var, K.truth(true))});
  Out.push_back(std::move(Loop));
}

/// One load serves all the threads that poll one address, so they leave the loop together.
static void pollByLoads(Block &Body, Kernel &K) {
  expand(Body, [&](Stmt S, Block &Out) {
    if (!S.is(StmtKind::Atomic) || !S.Target || !S.Target->Ty->isInt() || !onlyReads(S)) {
      Out.push_back(std::move(S));
      return;
    }
    Out.push_back({.Kind = StmtKind::Lockstep, .Origin = S.Origin});
    Out.push_back(makeAssign(S.Origin, S.Target, K.load(S.address(), true)));
    Out.push_back(
        makeCollective(S.Origin, "__atomic_thread_fence", K.intConstant(__ATOMIC_ACQUIRE), K));
  });
}

static Block withWaitPoints(const Block &Stmts, const llvm::DenseMap<const Stmt *, SpinWait> &Waits,
                            Kernel &K) {
  Block Result;
  for (const Stmt &S : Stmts) {
    Stmt Copy = S.isBranch() ? Stmt{.Kind = S.Kind,
                                    .Origin = S.Origin,
                                    .Args = S.Args,
                                    .Body = withWaitPoints(S.Body, Waits, K),
                                    .Else = withWaitPoints(S.Else, Waits, K)}
                             : S;
    if (const auto Found = Waits.find(&S); Found != Waits.end()) {
      pollByLoads(Copy.Body, K);
      appendWaitLoop(std::move(Copy), Found->second.WithinBlock, K, Result);
    } else {
      Result.push_back(std::move(Copy));
    }
  }
  return Result;
}

static bool mayStorePlainly(const Stmt &S) {
  if (S.is(StmtKind::Call))
    return S.Function->hasEffects() && (S.Function->Kind == Callee::Opaque || !S.Args.empty());
  const Variable *Object = S.is(StmtKind::Store) ? rootObject(S.address()) : nullptr;
  return S.is(StmtKind::Store) && !S.Volatile && !(Object && Object->isPerThread());
}

static void markAcquiringFences(Block &Tree) {
  bool HasStored = false;
  walkMutable(Tree, [&](Stmt &S) {
    HasStored = HasStored || (S.isLoop() ? contains(S, mayStorePlainly) : mayStorePlainly(S));
    S.OnlyAcquires = S.is(StmtKind::Fence) && !HasStored;
  });
}

void markWaits(Block &Tree, Kernel &K, const Expr *&Provided) {
  const auto Waits = findSpinWaits(Tree, K, Provided);
  if (Waits.empty())
    return;
  markAcquiringFences(Tree);
  Tree = withWaitPoints(Tree, Waits, K);
}

} // namespace unwarp
