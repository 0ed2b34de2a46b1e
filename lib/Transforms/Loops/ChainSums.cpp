// A thread that keeps a tile of sums has more of them than there are vector registers, so each
// update would load and store one. Taken a group at a time, the sums stay in registers, and
// neighbours in the group share their operands.
#include "Transforms/Passes.h"

#include "Analysis/Liveness.h"
#include "Transforms/Loops/UnrollAndJam.h"

namespace unwarp {

constexpr unsigned SumsInGroup = 16;

/// Moves each update down to the last one of its group. All the statements are assignments.
static Block chain(llvm::MutableArrayRef<Stmt> Stmts) {
  struct Group {
    Block Waiting;
    unsigned UpdatesLeft = 0;
  };
  std::vector<Group> Groups;
  llvm::DenseMap<const Variable *, unsigned> GroupOf;
  for (const Stmt &S : llvm::make_filter_range(Stmts, addsToItself)) {
    const unsigned Index =
        GroupOf.try_emplace(S.Target, GroupOf.size() / SumsInGroup).first->second;
    Groups.resize(std::max<size_t>(Groups.size(), Index + 1));
    ++Groups[Index].UpdatesLeft;
  }

  Block Result;
  VariableSet WaitingReads, WaitingSums;
  for (Stmt &S : Stmts) {
    const bool IsUpdate = addsToItself(S);
    const Expr *Operands = IsUpdate ? S.value()->arg(1) : S.value();
    if (WaitingReads.test(S.Target->Id) || (!IsUpdate && WaitingSums.test(S.Target->Id)) ||
        readsAny(Operands, WaitingSums)) {
      for (Group &Each : Groups)
        append(Result, std::exchange(Each.Waiting, {}));
      WaitingReads.clear();
      WaitingSums.clear();
    }
    if (!IsUpdate) {
      Result.push_back(std::move(S));
      continue;
    }
    forEachRead(Operands, [&](const Variable *Read) { WaitingReads.set(Read->Id); });
    WaitingSums.set(S.Target->Id);
    Group &Own = Groups[GroupOf.lookup(S.Target)];
    Own.Waiting.push_back(std::move(S));
    if (--Own.UpdatesLeft == 0)
      append(Result, std::exchange(Own.Waiting, {}));
  }
  return Result;
}

void chainSums(Block &Tree) {
  const auto Computes = [](const Stmt &S) {
    return S.is(StmtKind::Assign) && !S.value()->HasVolatile;
  };
  for (auto Next = Tree.begin(); Next != Tree.end();) {
    const auto End = std::find_if_not(Next, Tree.end(), Computes);
    if (const llvm::MutableArrayRef<Stmt> Run(&*Next, End - Next); isTileOfSums(Run))
      llvm::move(chain(Run), Next);
    if (End == Tree.end())
      break;
    if (!End->PerThread) {
      chainSums(End->Body);
      chainSums(End->Else);
    }
    Next = End + 1;
  }
}

} // namespace unwarp
