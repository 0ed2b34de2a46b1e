// The distances between addresses.
#pragma once

#include "IR/ExprPool.h"

namespace unwarp {

struct Displacement {
  /// The same for all addresses of one family. It names the family, and is not to be accessed.
  const Expr *Base;
  int64_t Bytes = 0;
  /// The distance holds only if no 32-bit index wraps: see widenIndices.
  bool MayWrap = false;
};

Displacement splitDisplacement(const Expr *Address, ExprPool &Pool);

/// The address as an `int` index into its object's words of `Size` bytes; null if it may fall
/// between two.
const Expr *wordIndex(const Expr *Address, uint64_t Size, ExprPool &Pool);

} // namespace unwarp
