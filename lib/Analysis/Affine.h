// Values that step by a constant from one lane, or one row, to the next.
#pragma once

#include "Analysis/Ranges.h"
#include "Analysis/Uniformity.h"
#include "IR/ExprPool.h"

namespace unwarp {

/// `Base + Stride * index`, exactly, in the wrapping arithmetic of the value's type. The stride
/// of a pointer is in bytes.
struct Affine {
  const Expr *Base;
  int64_t Stride;
};

struct AffineAxis {
  /// Lane or Row.
  Level Along;
  const Uniformity &Levels;
  const Ranges &Bounds;
  ExprPool &Pool;
  /// Registers to take as `register + stride * index`.
  llvm::DenseMap<const Variable *, int64_t> Strides = decltype(Strides)();

  const Expr *index() const;
  std::optional<Affine> split(const Expr *E) const;
  const Expr *join(const Affine &Parts) const;
  /// Fills in Strides with the registers whose every assignment has the same stride.
  void findRegisters(const Block &Tree);
};

/// The lane axis of a tree as it is now, with the analyses that it rests on.
struct LaneAnalysis {
  LaneAnalysis(const Block &Tree, const BlockShape &Shape, ExprPool &Pool)
      : Levels(analyzeUniformity(Tree)), Bounds(Tree, Shape),
        Lanes{Level::Lane, Levels, Bounds, Pool} {}
  LaneAnalysis(const LaneAnalysis &) = delete;

  Uniformity Levels;
  const Ranges Bounds;
  const AffineAxis Lanes;
};

enum class Access { Uniform, Contiguous, Strided, Scattered };

/// How the lanes of a row access memory at `Address`.
Access classifyAccess(const Expr *Address, const AffineAxis &Lanes);

} // namespace unwarp
