// While some threads of a fiber wait in a loop, lock-step holds back the others. That is harmless
// if those could send no signal before they would have to wait for the first anyway.
#pragma once

#include "Analysis/BlockShape.h"
#include "Analysis/Continuation.h"
#include "Analysis/Pointers.h"
#include "Analysis/Uniformity.h"

#include "llvm/ADT/DenseSet.h"

namespace unwarp {

class Signals {
public:
  /// The tree must be in rows and lanes, and have its wait points.
  Signals(const Block &Tree, const BlockShape &Shape, Kernel &K);

  /// Whether the statement itself may end a wait: of this kernel, of another, or of the host.
  bool isSignal(const Stmt &S) const;
  /// Whether a thread may signal before its next meeting, if it goes on from the start of `Rest`.
  /// That ends an arm of the branch at the end of `Outer`.
  bool maySignal(Path Outer, llvm::ArrayRef<Stmt> Rest) const;
  /// Whether the branch at the end of `To` may keep a thread that would signal from its turn, while
  /// others wait inside it.
  bool holdsBackSignal(Path To) const;
  const Uniformity &levels() const { return Levels; }

private:
  enum class Outcome { Meets, GoesOn, Signals };
  /// The worst that a thread may do first. `InOneWarp` if it shares a warp with those that wait.
  Outcome follow(llvm::ArrayRef<Stmt> Stmts, bool InOneWarp) const;
  /// Whether only one warp ever reaches the end of the path.
  bool leadsOneWarp(Path To) const;

  Kernel &K;
  const Pointers Memory;
  const Uniformity Levels;
  const BlockShape Shape;
  /// The conditions that admit one row.
  llvm::DenseSet<const Expr *> OfOneRow;
  Pointees Polled;
};

/// Whether the loop itself waits, and not only one inside it.
bool isWaitLoop(const Stmt &S);

} // namespace unwarp
