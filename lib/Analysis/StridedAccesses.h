// Accesses that move through memory by a constant in each iteration of a loop.
#pragma once

#include "IR/ExprPool.h"
#include "IR/Stmt.h"

#include "llvm/ADT/MapVector.h"

namespace unwarp {

struct StridedAccess {
  /// The address in terms of the registers that the iteration starts with.
  const Expr *Address;
  int64_t BytesPerIteration;
  /// See Displacement.
  bool MayWrap;
};

/// By address as written. Only for a counted loop, and only accesses that every iteration makes.
llvm::MapVector<const Expr *, StridedAccess> findStridedAccesses(const Stmt &Loop, ExprPool &Pool);

} // namespace unwarp
