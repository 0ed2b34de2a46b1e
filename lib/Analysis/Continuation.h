// What is left to do for the threads that a branch or a loop turns away.
#pragma once

#include "IR/ExprPool.h"
#include "IR/Stmt.h"

namespace unwarp {

/// The statements from one to the end of its block. A path has one for each level, outermost first.
using Path = llvm::ArrayRef<llvm::ArrayRef<Stmt>>;

struct Continuation {
  /// Without the branches that the threads cannot take. It stops at each barrier of the block.
  Block Stmts;
  /// Whether they store or call after the point where lock-step joins them to the others.
  bool ActsLate = false;
};

/// For threads that miss one arm of the branch at the end of `To` since `Term` is false.
Continuation findContinuation(Path To, bool MissElse, const Expr *Term, ExprPool &Pool);

} // namespace unwarp
