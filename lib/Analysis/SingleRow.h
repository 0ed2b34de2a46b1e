// Branches such as `if (warp == 0)`, in which a block leaves some work to one of its rows.
#pragma once

#include "Analysis/BlockShape.h"
#include "Analysis/Liveness.h"

namespace unwarp {

/// Whether the threads for which the condition holds are always of one and the same row.
bool admitsOneRow(const Expr *Condition, const Definitions &Defined, const BlockShape &Shape,
                  ExprPool &Pool);

} // namespace unwarp
