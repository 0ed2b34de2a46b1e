// What unrollAndJam will do with a loop, for the passes around it.
#pragma once

#include "Analysis/Affine.h"

namespace unwarp {

/// How many iterations of a uniform loop each lane loop will do.
int64_t jamFactor(const Stmt &Loop, const AffineAxis &Lanes);

/// Whether the statement is `sum += ...`.
bool addsToItself(const Stmt &S);
/// Whether the statements add to more sums than fit in vector registers beside their operands.
bool isTileOfSums(llvm::ArrayRef<Stmt> Stmts);

} // namespace unwarp
