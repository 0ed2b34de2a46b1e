// How widely each value is shared. A value is uniform if the threads that are active where it is
// read agree on it, so one that is assigned under a divergent branch and dies there stays uniform.
#pragma once

#include "IR/Phase.h"
#include "IR/Stmt.h"

#include "llvm/ADT/DenseMap.h"

namespace unwarp {

struct Uniformity {
  /// Block where absent.
  llvm::DenseMap<const Variable *, Level> Levels = decltype(Levels)();
  /// The level that a register has only because threads part ways around its assignments.
  llvm::DenseMap<const Variable *, Level> FromControl = decltype(FromControl)();

  Level of(const Variable *Register) const { return Levels.lookup(Register); }
  Level of(const Expr *E) const;
  /// How often the statement itself must run; for a branch, the level of its condition.
  Level of(const Stmt &S) const;
  bool varies(const Expr *E) const { return of(E) == Level::Lane; }
  /// Whether one call can serve all the lanes of a row.
  bool callsByRow(const Stmt &S) const;
};

Uniformity analyzeUniformity(const Block &Tree);

} // namespace unwarp
