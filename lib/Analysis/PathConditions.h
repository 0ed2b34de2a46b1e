// What one path through a thread's program has learnt from the branches and flags along it.
#pragma once

#include "Analysis/Liveness.h"

namespace unwarp {

class PathConditions {
public:
  explicit PathConditions(ExprPool &Pool) : Pool(&Pool) {}

  /// Ignores what rests on a load, since memory may change.
  void assume(const Expr *Condition, bool Holds);
  /// `Value` is null if it is unknown.
  void assign(const Variable *Register, const Expr *Value);
  void forget(const VariableSet &Registers);
  /// Keeps what the other path knows too.
  void intersect(const PathConditions &Other);

  /// Puts their truth in place of the conditions that are known.
  const Expr *fold(const Expr *Root) const;

private:
  ExprPool *Pool;
  llvm::SmallDenseMap<const Expr *, bool> Truths;
};

} // namespace unwarp
