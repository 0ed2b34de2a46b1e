// Prints the functions of a kernel.
#pragma once

#include "Emit/Vectors.h"

namespace unwarp {

/// `void Name(const Grid &, Extent)`, which runs one block.
std::string printBlockFunction(const Version &Made, llvm::StringRef Name, EmitContext &Shared);

/// `bool Name(const Grid &)`.
std::string printLaunchTest(const Expr *Condition, llvm::StringRef Name, EmitContext &Shared);

std::string printVectorFunction(const VectorFunction &Function, Target::Id Machine,
                                EmitContext &Shared);

} // namespace unwarp
