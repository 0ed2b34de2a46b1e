// Values that are a uniform base plus a constant for each lane, whatever mix of `/`, `%`, `^` and
// record sizes made them.
#pragma once

#include "Analysis/Affine.h"

namespace unwarp {

/// `Base + Offset`, exactly, in the wrapping arithmetic of the value's type. The offset reads
/// nothing but the lane. That of a pointer is a 64-bit number of bytes.
struct LanePattern {
  const Expr *Base;
  const Expr *Offset;
};

class LanePatterns {
public:
  explicit LanePatterns(const AffineAxis &Lanes)
      : Levels(Lanes.Levels), Bounds(Lanes.Bounds), Pool(Lanes.Pool) {}

  std::optional<LanePattern> split(const Expr *E);
  const Expr *join(const LanePattern &Parts) const;
  /// An offset's value in each lane of a row, and of what fills its last vector.
  llvm::ArrayRef<int64_t> values(const Expr *Offset);
  /// Takes each register whose assignments all have one offset as `register + offset` from now on.
  void findRegisters(const Block &Tree);

  llvm::DenseMap<const Variable *, const Expr *> Registers;
  /// Takes the lanes' copies of a private object to lie one after another. The base of an address
  /// in one then only names it.
  bool SplitsPrivate = false;

private:
  std::optional<LanePattern> compute(const Expr *E);
  const Expr *inTermsOfLane(const Expr *E);
  const Expr *shortened(const Expr *Offset);
  std::optional<LanePattern> linear(const Expr *E);
  std::optional<LanePattern> widened(const Expr *Narrow, const Type *To);
  std::optional<LanePattern> bitwise(const Expr *E);
  const Expr *noOffset(const Type *Ty) const;

  const Uniformity &Levels;
  const Ranges &Bounds;
  ExprPool &Pool;
  /// Of the Registers that never have another.
  llvm::DenseMap<const Variable *, const Expr *> ConstantBases;
  llvm::DenseMap<const Expr *, std::optional<LanePattern>> Known;
  llvm::DenseMap<const Expr *, std::vector<int64_t>> Tables;
};

/// Whether the expression is made of constants and the lane, with a value that ExprPool can fold.
bool dependsOnlyOnLane(const Expr *E);

} // namespace unwarp
