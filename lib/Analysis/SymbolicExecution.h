// Runs a loop on symbols, as one thread would while all others stand still.
#pragma once

#include "Analysis/PathConditions.h"
#include "IR/Kernel.h"

namespace unwarp {

/// One way through some iterations, after which the loop goes on. In its expressions, a register of
/// the tree stands for the value with which it entered.
struct SymbolicPath {
  PathConditions Known;
  llvm::DenseMap<const Variable *, const Expr *> Values = decltype(Values)();
  /// What the thread has found at each address since it last wrote.
  llvm::DenseMap<const Expr *, const Expr *> Cells = decltype(Cells)();
  /// The address of each load and atomic, as written and as evaluated; null in an inner loop.
  llvm::SmallVector<std::pair<const Expr *, const Expr *>> Accesses{};
  bool PassedBarrier = false;
};

/// The paths that do not end the loop within `Iterations`; nothing if there are too many to follow.
/// Only the `Followed` registers get values. Volatile loads and atomics find `Content`, if given.
std::optional<std::vector<SymbolicPath>> runAlone(const Stmt &Loop, unsigned Iterations,
                                                  const VariableSet &Followed, const Expr *Content,
                                                  Kernel &K);

/// Whether the atomic leaves memory as it is.
bool onlyReads(const Stmt &Atomic);

inline const Expr *withoutPointerCast(const Expr *Address) {
  return Address->isPointerCast() ? Address->arg(0) : Address;
}

} // namespace unwarp
