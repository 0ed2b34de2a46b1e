// The rules that every pass may rely on, and must keep.
#pragma once

#include "IR/Kernel.h"
#include "IR/Phase.h"

#include "llvm/Support/Error.h"

namespace unwarp {

/// Reports the first rule that the tree breaks, at its source line.
llvm::Error verify(const Block &Tree, Phase At, const Kernel &K);

/// What is wrong with the number or the types of the node's own operands; empty if nothing is.
/// Only the nodes that show their type need to have one.
llvm::StringRef checkOperands(const Expr &E);

} // namespace unwarp
