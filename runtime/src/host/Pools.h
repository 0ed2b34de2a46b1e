// Memory whose allocation and release follow stream order.
#pragma once

#include "host/Scheduler.h"

namespace unwarp {

/// Returns an allocation to its pool, after the work in `After` or at once if that is null. False
/// if there is no such allocation.
bool freePooled(void *Pointer, Stream *After);

/// Null unless a pool's allocation starts there.
cudaMemPool_t poolOf(void *Pointer);

/// Has a device's pools give back the blocks that they keep for reuse.
void trimPools(int Device);

} // namespace unwarp
