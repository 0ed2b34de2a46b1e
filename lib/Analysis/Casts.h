#pragma once

#include "IR/Expr.h"

namespace unwarp {

/// Looks through the casts between integers whose results have at least `MinSize` bytes.
inline const Expr *withoutIntCasts(const Expr *E, uint64_t MinSize = 1) {
  while (E->isIntCast() && E->Ty->Size >= MinSize)
    E = E->arg(0);
  return E;
}

/// Casts to 16 bits or more keep a half's code.
inline const Expr *withoutCodeCasts(const Expr *E) { return withoutIntCasts(E, 2); }

} // namespace unwarp
