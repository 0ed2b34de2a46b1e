// The values that an integer expression can take in any thread, active or not.
#pragma once

#include "Analysis/BlockShape.h"
#include "IR/Stmt.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/ConstantRange.h"

namespace unwarp {

class Ranges {
public:
  Ranges(const Block &Tree, const BlockShape &Shape);

  /// Any expression over the tree's registers may be asked about.
  llvm::ConstantRange of(const Expr *E) const;
  /// How many low bits are zero.
  unsigned zeros(const Expr *E) const;

  /// The least and greatest value, by the sign of the expression's type.
  llvm::APInt min(const Expr *E) const;
  llvm::APInt max(const Expr *E) const;
  bool isNonNegative(const Expr *E) const { return of(E).isAllNonNegative(); }
  /// Whether `E + Offset` is the same with and without wrapping, for Offset in [Low, High].
  bool canAdd(const Expr *E, int64_t Low, int64_t High) const;
  /// Whether two values that differ by `Step` modulo the type's size really differ by it.
  bool stepsWithoutWrap(const Expr *E, int64_t Step) const;
  /// The result of a comparison, if it is always the same.
  std::optional<bool> decide(const Expr *Comparison) const;

  const BlockShape Shape;

private:
  llvm::ConstantRange compute(const Expr *E) const;
  llvm::ConstantRange ofBuiltin(Builtin Which) const;

  mutable llvm::DenseMap<const Expr *, llvm::ConstantRange> Known;
  llvm::DenseMap<const Variable *, std::pair<llvm::ConstantRange, unsigned>> Registers;
};

/// Whether the access lies in a variable, whichever thread makes it.
bool isInBounds(const Expr *Address, const Ranges &Bounds);

} // namespace unwarp
