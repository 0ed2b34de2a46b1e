// Which registers are assigned where, and which hold a value that may still be read.
#pragma once

#include "IR/ExprPool.h"
#include "IR/Stmt.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SparseBitVector.h"

namespace unwarp {

/// By Variable::Id.
using VariableSet = llvm::SparseBitVector<>;

VariableSet assignedIn(llvm::ArrayRef<Stmt> Stmts);
bool readsAny(const Expr *E, const VariableSet &Variables);
/// The registers that the statements may read before they assign them.
VariableSet liveAtEntry(llvm::ArrayRef<Stmt> Stmts);

struct BranchLiveness {
  /// For a loop, also at the start of each iteration.
  VariableSet Before;
  VariableSet AtElse;
  VariableSet After;
};

/// For each If and While. The keys are valid while the statements stay where they are.
using Liveness = llvm::DenseMap<const Stmt *, BranchLiveness>;
Liveness analyzeLiveness(const Block &Tree);

struct Definitions {
  llvm::DenseMap<const Variable *, llvm::SmallVector<const Stmt *, 1>> Of;
  VariableSet MaybeUnset;

  /// The value of a register that has one assignment, which comes before every read.
  const Expr *onlyValue(const Variable *Register) const;
  /// Puts the only values of registers other than `Kept` in their place, where those load nothing
  /// and stay small. A register in the result may have been assigned again since.
  const Expr *resolve(const Expr *Root, ExprPool &Pool, const VariableSet &Kept = {}) const;
};
Definitions findDefinitions(const Block &Tree);

} // namespace unwarp
