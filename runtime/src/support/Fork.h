// What the child of a fork must know: its other threads are gone, and may have held any lock.
#pragma once

namespace unwarp {

/// Set in the child if the parent had used the device.
inline constinit bool ForkedAfterUse = false;

inline bool isForkedChild() { return ForkedAfterUse; }

} // namespace unwarp
