// A thread that keeps a tile of sums has more of them than there are vector registers, so each
// update would load and store one. Updates of the same sum that stand together share that cost.
#include "Lowering/Passes.h"

#include "Analysis/Liveness.h"
#include "Lowering/Jam.h"

#include "llvm/ADT/MapVector.h"

namespace unwarp {

constexpr unsigned MaxChainLength = 8;

/// Moves each update down to the next one of the same sum. All the statements are assignments.
static Block chain(llvm::MutableArrayRef<Stmt> Stmts) {
  Block Result;
  llvm::MapVector<const Variable *, Block> Waiting;
  VariableSet WaitingReads;
  llvm::DenseMap<const Variable *, unsigned> UpdatesLeft;
  for (const Stmt &S : Stmts)
    UpdatesLeft[S.Target] += addsToItself(S) ? 1 : 0;
  const auto ReleaseAll = [&] {
    for (auto &Entry : Waiting)
      append(Result, std::exchange(Entry.second, {}));
    WaitingReads.clear();
  };

  for (Stmt &S : Stmts) {
    const bool IsUpdate = addsToItself(S);
    const Expr *Operands = IsUpdate ? S.value()->arg(1) : S.value();
    bool Conflicts = WaitingReads.test(S.Target->Id) || (!IsUpdate && Waiting.contains(S.Target));
    forEachRead(Operands, [&](const Variable *Read) { Conflicts |= Waiting.contains(Read); });
    if (Conflicts)
      ReleaseAll();
    if (!IsUpdate) {
      Result.push_back(std::move(S));
      continue;
    }
    forEachRead(Operands, [&](const Variable *Read) { WaitingReads.set(Read->Id); });
    const bool IsLast = --UpdatesLeft[S.Target] == 0;
    Block &Chain = Waiting[S.Target];
    Chain.push_back(std::move(S));
    if (IsLast || Chain.size() == MaxChainLength)
      append(Result, std::exchange(Chain, {}));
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
