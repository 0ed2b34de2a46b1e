// How a value that is not affine tends to change from one lane to the next. This is a guess, which
// may choose between two ways of doing a thing but proves nothing.
#pragma once

#include "Analysis/Affine.h"
#include "Analysis/Liveness.h"

namespace unwarp {

struct StrideEstimate {
  /// The usual difference between neighbours.
  int64_t Step = 0;
  /// About how many lanes lie between the exceptions.
  int64_t Period = MaxThreads;

  bool operator==(const StrideEstimate &) const = default;
};

class StrideEstimator {
public:
  StrideEstimator(const Block &Tree, const AffineAxis &Lanes);

  /// Nothing if neighbours lie far apart, or if that depends on their data.
  std::optional<StrideEstimate> of(const Expr *E) const;
  /// Whether it is worked out from the thread's index and uniform values alone. With the strides
  /// and extents that tensors usually have, such an address is consecutive.
  bool followsFromIndex(const Expr *E) const;

private:
  std::optional<StrideEstimate> ofOperation(const Expr *E) const;
  bool update(const Block &Stmts, bool PartedByData);

  const AffineAxis &Lanes;
  llvm::DenseMap<const Variable *, std::optional<StrideEstimate>> Registers;
  /// The registers for which followsFromIndex is false.
  VariableSet FromData;
};

} // namespace unwarp
