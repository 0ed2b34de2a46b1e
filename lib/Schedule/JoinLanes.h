// Atomics and calls that are made once for many lanes, on arrays of their operands.
#pragma once

#include "Schedule/Scheduling.h"

namespace unwarp {

/// Whether the atomics of a row's lanes can be made as one.
bool canCombine(const Stmt &S, const Uniformity &Levels);
/// Whether it is such an atomic, or a call by row, that gains from being made for a whole block.
bool isBlockWide(const Stmt &S, const Uniformity &Levels);

struct JointOperation {
  Stmt ForAll;
  /// Gives the active lanes their results, where the others must keep their registers.
  std::optional<Stmt> ForEach{};
};

/// Returns an array with a value for each lane.
using MakeOperand = llvm::function_ref<const Expr *(const llvm::Twine &Name, const Expr *Value,
                                                    const Expr *IfInactive)>;

JointOperation joinLanes(Stmt S, const ActiveLanes &Active, MakeOperand Operand, Scheduling &State);

} // namespace unwarp
