#pragma once

#include "IR/Stmt.h"

namespace unwarp {

/// `while (Counter < Limit) { ...; Counter += Step; }`, or with `<=`. The step is positive, and
/// neither the limit nor, anywhere else, the counter changes in the loop.
struct CountedLoop {
  const Variable *Counter;
  const Expr *Limit;
  int64_t Step;
  bool Inclusive;
};

std::optional<CountedLoop> matchCountedLoop(const Stmt &Loop);

} // namespace unwarp
