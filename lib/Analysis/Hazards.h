// Programs that lock-step loops would get wrong, because their threads must run independently.
#pragma once

#include "Kernel/Kernel.h"

namespace unwarp {

/// A call through a pointer, or the address of a function, that constants have not resolved.
std::optional<Remark> findIndirection(const Block &Tree, const Kernel &Owner);

/// A loop that can end only once another thread has written something.
std::optional<Remark> findSpinWait(const Block &Tree, const Kernel &Owner);

/// A divergent branch whose arms may meet each other at a barrier or a warp operation, or a
/// barrier that does not say who meets there. The tree must be in rows and lanes.
std::optional<Remark> findCrossedMeeting(const Block &Tree, Kernel &Owner);

} // namespace unwarp
