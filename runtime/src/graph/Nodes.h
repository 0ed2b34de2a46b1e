// Turns the parameters that programs give for a node into its action.
#pragma once

#include "graph/Graph.h"

namespace unwarp {

Planned plan(const cudaKernelNodeParams *Params);
Planned plan(const cudaMemcpy3DParms *Params);
Planned plan(void *To, const void *From, size_t Bytes, cudaMemcpyKind Kind);
Planned plan(const cudaMemsetParams *Params);
Planned plan(const cudaHostNodeParams *Params);
/// Serves the types whose nodes may change: those above, and the two for events.
Planned plan(const cudaGraphNodeParams *Params);
Planned planEvent(cudaGraphNodeType Type, cudaEvent_t Handle);
Planned planToSymbol(const void *Symbol, const void *From, size_t Bytes, size_t Offset,
                     cudaMemcpyKind Kind);
Planned planFromSymbol(void *To, const void *Symbol, size_t Bytes, size_t Offset,
                       cudaMemcpyKind Kind);

/// Where a new node goes.
struct Placement {
  cudaGraphNode_t *Result;
  cudaGraph_t Parent;
  const cudaGraphNode_t *After;
  size_t Count;

  cudaError_t add(Planned New, Node **Added = nullptr) const;
};

/// Gives a new action of a node what is not among the node's parameters. It must be of that type.
cudaError_t inheritAttributes(const Action &Old, Planned &New);
cudaError_t changeNode(cudaGraphNode_t Handle, Planned New);
cudaError_t changeStep(cudaGraphExec_t Exec, cudaGraphNode_t Source, Planned New);

/// Calls `Use` with a node of the given type, under the lock.
template <class User>
cudaError_t withNode(cudaGraphNode_t Handle, cudaGraphNodeType Type, User Use) {
  GraphLock Lock = lockGraphs();
  Node *Found = nullptr;
  UNWARP_TRY(findNode(Handle, Found));
  UNWARP_TRY(require(Found->Does.Type == Type));
  return Use(*Found);
}

} // namespace unwarp
