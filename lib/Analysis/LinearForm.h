// The one rule for taking an index or an address apart. Strides across lanes, constant
// displacements and the bounds of a check are all found by applying it from the root down.
#pragma once

#include "IR/Expr.h"

namespace unwarp {

/// What an integer or a pointer is a sum of: a factor for each operand, modulo the size of its
/// type, and in bytes for a pointer. The constant operand of a product has the factor 0. Empty if
/// the operation is not linear. A widening cast is linear only where its operand does not wrap.
llvm::SmallVector<int64_t, 2> linearFactors(const Expr *E);

} // namespace unwarp
