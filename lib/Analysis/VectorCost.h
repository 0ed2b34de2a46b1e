// What is worth doing for all lanes at once, and what cannot be.
#pragma once

#include "Analysis/Affine.h"

#include "llvm/ADT/DenseSet.h"

namespace unwarp {

/// Whether the operation itself, whatever its operands, goes one lane at a time.
bool hasNoVectorForm(const Expr *E);
/// The operations in an expression that a vector would do for all lanes at once, less its gathers.
uint64_t vectorWork(const Expr *E, const AffineAxis &Lanes);

/// Whether lanes must run the statement one at a time.
bool isScalar(const Stmt &S, const AffineAxis &Lanes);

/// Whether the statements gather and scatter at long strides, with too little work between the two
/// to pay for taking vectors apart.
bool mostlyStrides(llvm::ArrayRef<Stmt> Stmts, const AffineAxis &Lanes);

/// In scalar operations per lane: what lock-step saves in a loop, less what it costs. The loads
/// from the addresses in `Transposed` will need no gather.
int64_t gainFromLockstep(const Stmt &Loop, const AffineAxis &Lanes,
                         const llvm::DenseSet<const Expr *> &Transposed);

} // namespace unwarp
