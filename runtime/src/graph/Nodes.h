// Turns the parameters that programs give for a node into its action.
#pragma once

#include "graph/Graph.h"

namespace unwarp {

/// What a node of a graph or an executable graph should do from now on, or why it cannot.
struct Planned {
  cudaError_t Status = cudaSuccess;
  Action Does = {};
};

Planned plan(const cudaKernelNodeParams *Params);
Planned plan(const cudaMemcpy3DParms *Params);
Planned plan(void *To, const void *From, size_t Bytes, cudaMemcpyKind Kind);
Planned plan(const cudaMemsetParams *Params);
Planned plan(const cudaHostNodeParams *Params);
/// Serves the types whose nodes may change: those above, and the two for events.
Planned plan(const cudaGraphNodeParams *Params);
Planned planAllocation(int Device, size_t Bytes);
Planned planFree(const void *Pointer);

/// Replaces an action by another of its type.
cudaError_t change(Action &Changed, Planned New);

} // namespace unwarp
