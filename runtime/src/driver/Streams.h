// Waiting for values in memory and writing them, in a stream or as a node of a graph.
#pragma once

#include "host/Action.h"

namespace unwarp {

Planned planValueOperations(const CUstreamBatchMemOpParams *Operations, unsigned Count,
                            unsigned Flags);

} // namespace unwarp
