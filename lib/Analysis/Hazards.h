// Programs that lock-step loops would get wrong, because their threads must run independently.
// Convergence.h has those that depend on the block's shape.
#pragma once

#include "IR/Kernel.h"

namespace unwarp {

/// A call through a pointer, or the address of a function, that constants have not resolved.
std::optional<Remark> findIndirection(const Block &Tree, const Kernel &Owner);

/// A barrier for the whole grid, or one that does not say who meets there.
std::optional<Remark> findWideBarrier(const Block &Tree, const Kernel &Owner);

/// A loop whose end depends on what other threads write, unless it is proved not to wait for them.
/// Adds to `Provided` what the proofs ask of the launch.
std::optional<Remark> findSpinWait(const Block &Tree, Kernel &Owner, const Expr *&Provided);

} // namespace unwarp
