// What is worth doing for all lanes at once, and what cannot be.
#pragma once

#include "Analysis/Affine.h"

namespace unwarp {

/// Whether the operation itself, whatever its operands, goes one lane at a time.
bool hasNoVectorForm(const Expr *E, const AffineAxis &Lanes);
/// The operations in an expression that a vector would do for all lanes at once, less its gathers.
uint64_t vectorWork(const Expr *E, const AffineAxis &Lanes);

/// Whether lanes must run the statement one at a time.
bool isScalar(const Stmt &S, bool Masked, const AffineAxis &Lanes);

/// In scalar operations per lane: what lock-step saves in a loop, less what it costs.
int64_t gainFromLockstep(const Stmt &Loop, const AffineAxis &Lanes);

} // namespace unwarp
