// Strip mining: a loop that takes a row a run of lanes at a time. To each thread it is a loop in
// which the body's turn comes once.
#pragma once

#include "IR/Kernel.h"

namespace unwarp {

/// The lanes from First up to Last. Both are uniform in the row.
struct LaneSpan {
  const Expr *First;
  const Expr *Last;
};

/// Given a run's first lane, appends what the run needs and returns its length, which is positive.
/// It may change the body.
using StartStrip = llvm::function_ref<const Expr *(const Expr *First, Block &Out)>;

/// `Body` must hold no meeting, and only lanes within `Span` may reach it.
Block stripMine(LaneSpan Span, Block &&Body, StartStrip Start, Kernel &K);

/// The lanes that a branch admits, if stripMine has made it.
std::optional<LaneSpan> stripOf(const Stmt &S);

} // namespace unwarp
