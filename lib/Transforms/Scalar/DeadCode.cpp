#include "Transforms/Passes.h"

#include "Analysis/Liveness.h"

namespace unwarp {

static bool hasEffect(const Stmt &S) {
  // A loop that cannot end keeps the code after it from running.
  if (S.isLoop() && S.condition()->isTrue())
    return true;
  return (!S.is(StmtKind::Assign) && !S.isBranch()) || S.Args[0]->HasVolatile;
}

/// Returns whether any of the statements is needed.
static bool markNeeded(const Block &Stmts, VariableSet &Needed, bool &Grew) {
  bool Any = false;
  for (const Stmt &S : llvm::reverse(Stmts)) {
    bool Keep = hasEffect(S) || (S.Target && Needed.test(S.Target->Id));
    Keep |= markNeeded(S.Body, Needed, Grew);
    Keep |= markNeeded(S.Else, Needed, Grew);
    if (!Keep)
      continue;
    Any = true;
    for (const Expr *Arg : S.Args)
      forEachRead(Arg, [&](const Variable *Read) { Grew |= Needed.test_and_set(Read->Id); });
  }
  return Any;
}

void removeDeadCode(Block &Tree) {
  VariableSet Needed;
  for (bool Grew = true; std::exchange(Grew, false);)
    markNeeded(Tree, Needed, Grew);

  expand(Tree, [&](Stmt S, Block &Out) {
    const bool Unused = !S.Target || !Needed.test(S.Target->Id);
    if (Unused && !hasEffect(S) && S.Body.empty() && S.Else.empty())
      return;
    if (Unused && S.Target && !S.is(StmtKind::Assign)) {
      S.Target = nullptr;
      // What is left of a vote or a shuffle is the meeting.
      if (S.isMeeting()) {
        S.Args.resize(S.isBarrier() ? 0 : 1);
        S.Kind = S.isBarrier() ? StmtKind::Barrier : StmtKind::WarpSync;
      }
    }
    Out.push_back(std::move(S));
  });
}

} // namespace unwarp
