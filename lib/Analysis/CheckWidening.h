// Widens a comparison to one that holds for many threads at once, as loop predication does.
#pragma once

#include "Analysis/Ranges.h"
#include "IR/ExprPool.h"

namespace unwarp {

/// The values from Low to `Low + Span`, in wrapping arithmetic.
struct WrappedInterval {
  const Expr *Low;
  const Expr *Span;
  /// No Span is larger.
  uint64_t MaxSpan;
};

struct CheckWidener {
  /// Whether an expression may stand in the test as it is.
  llvm::function_ref<bool(const Expr *)> IsFixed;
  /// The values of an index; for other expressions, nothing.
  llvm::function_ref<std::optional<WrappedInterval>(const Expr *)> Index;
  const Ranges &Bounds;
  ExprPool &Pool;

  /// A fixed condition under which the integer comparison holds at every index, wrapping or not.
  /// Null if there is none.
  const Expr *alwaysHolds(const Expr *Comparison) const;
};

/// The values of an index that counts from zero up to `Count`, which is at most MaxThreads.
WrappedInterval intervalBelow(const Expr *Count, const Type *Ty, ExprPool &Pool);

} // namespace unwarp
