// Whether two accesses may touch the same memory.
#pragma once

#include "Analysis/Pointers.h"

namespace unwarp {

/// The bytes from one address to another, if that is a constant wherever one thread evaluates both
/// with the same registers. See Displacement for indices that wrap.
std::optional<int64_t> constantDistance(const Expr *From, const Expr *To, ExprPool &Pool);

/// Whether the two accesses, evaluated like that, lie beside each other and share no byte.
bool liesBeside(const Expr *First, const Expr *Second, ExprPool &Pool);

/// Whether no thread, at any time, stores at one of the addresses what is accessed at the other.
bool provedApart(const Expr *First, const Expr *Second, const Pointers &Memory, const Kernel &K);

} // namespace unwarp
