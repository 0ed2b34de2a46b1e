#pragma once

#include "IR/Stmt.h"

#include "llvm/ADT/MapVector.h"

namespace unwarp {

/// The address of every load and store on each private object that is used in no other way.
using PrivateAccesses = llvm::MapVector<const Variable *, llvm::SmallVector<const Expr *>>;
PrivateAccesses findPrivateAccesses(const Block &Tree);

/// A name for what the address points to, such as `body_x` or `sum_2`.
std::string accessName(const Expr *Address);

} // namespace unwarp
