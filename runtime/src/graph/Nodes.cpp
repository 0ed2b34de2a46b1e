#include "graph/Nodes.h"

#include "host/Kernels.h"
#include "host/Launch.h"
#include "host/Symbols.h"
#include "host/Transfers.h"

#include <cuda_runtime_api.h>

using namespace unwarp;

namespace {

Planned planAllocationNode(cudaMemAllocNodeParams *Params) {
  if (!Params || Params->poolProps.location.type != cudaMemLocationTypeDevice)
    return {fail(cudaErrorInvalidValue)};
  Planned Result = planAllocation(Params->poolProps.location.id, Params->bytesize);
  if (!Result.Status)
    Params->dptr = Result.Does.Memory->Base;
  return Result;
}

Planned planConditional(const cudaConditionalNodeParams &Params) {
  return planned(cudaGraphNodeTypeConditional, [&](Action &Does) {
    constexpr std::array MostBodies = {2U, 1U, UINT_MAX};
    UNWARP_TRY(require(static_cast<unsigned>(Params.type) < MostBodies.size() && Params.size &&
                       Params.size <= MostBodies[Params.type]));
    Does.Control = Params.type;
    return findSelector(Params.handle, Does.Selector);
  });
}

cudaError_t addConditional(const Placement &Place, cudaConditionalNodeParams &Params) {
  GraphLock Lock = lockGraphs();
  Node *Added = nullptr;
  UNWARP_TRY(Place.add(planConditional(Params), &Added));
  for (unsigned I = 0; I < Params.size; ++I)
    Added->BodyHandles.push_back(addBody(*Added, createGraph()).Handle);
  Params.phGraph_out = Added->BodyHandles.data();
  return cudaSuccess;
}

cudaError_t addChild(const Placement &Place, const cudaChildGraphNodeParams &Params) {
  GraphLock Lock = lockGraphs();
  Graph *Child = nullptr, *Around = nullptr;
  Node *Added = nullptr;
  UNWARP_TRY(findGraph(Params.graph, Child));
  UNWARP_TRY(findGraph(Place.Parent, Around));
  for (; Around; Around = Around->Parent)
    UNWARP_TRY(require(Around != Child));
  bool IsMoved = Params.ownership == cudaGraphChildGraphOwnershipMove;
  UNWARP_TRY(require(!IsMoved || !Child->Parent));
  UNWARP_TRY(require(IsMoved ? !hasNode(*Child, cudaGraphNodeTypeConditional) : !isUnique(*Child),
                     cudaErrorNotSupported));
  UNWARP_TRY(Place.add({cudaSuccess, {cudaGraphNodeTypeGraph}}, &Added));
  addBody(*Added, IsMoved ? *Child : cloneGraph(*Child));
  return cudaSuccess;
}

} // namespace

Planned unwarp::plan(const cudaKernelNodeParams *Params) {
  return planned(cudaGraphNodeTypeKernel, [&](Action &Does) {
    const Kernel *Found = nullptr;
    UNWARP_TRY(require(Params && !(Params->kernelParams && Params->extra)));
    UNWARP_TRY(resolveKernel(Params->func, Found));
    UnpackedArguments Unpacked;
    if (Params->extra)
      UNWARP_TRY(Unpacked.unpack(*Found, Params->extra));
    const void *const *Arguments = Params->extra ? Unpacked.addresses() : Params->kernelParams;
    LaunchConfiguration Configuration =
        configurationOf(Params->gridDim, Params->blockDim, Params->sharedMemBytes, nullptr);
    UNWARP_TRY(checkLaunch(*Found, Configuration, Arguments, /*Cooperative=*/false));
    Does.Described = KernelWork{{*Found, Configuration, Arguments}, false, 0};
    return cudaSuccess;
  });
}

Planned unwarp::plan(const cudaMemcpy3DParms *Params) {
  return planned(cudaGraphNodeTypeMemcpy, [&](Action &Does) {
    UNWARP_TRY(require(Params));
    CopyWork &Copy = Does.Described.emplace<CopyWork>();
    UNWARP_TRY(planCopy(Copy, *Params));
    return require(!Copy.Size.empty());
  });
}

Planned unwarp::plan(void *To, const void *From, size_t Bytes, cudaMemcpyKind Kind) {
  return planned(cudaGraphNodeTypeMemcpy, [&](Action &Does) {
    UNWARP_TRY(require(Bytes));
    return planCopy(Does.Described.emplace<CopyWork>(), To, From, Bytes, Kind);
  });
}

Planned unwarp::plan(const cudaMemsetParams *Params) {
  return planned(cudaGraphNodeTypeMemset, [&](Action &Does) {
    UNWARP_TRY(require(Params));
    FillWork &Fill = Does.Described.emplace<FillWork>();
    UNWARP_TRY(planFill(Fill, *Params));
    UNWARP_TRY(require(!Fill.Size.empty()));
    return checkFill(Fill);
  });
}

Planned unwarp::plan(const cudaHostNodeParams *Params) {
  return planned(cudaGraphNodeTypeHost, [&](Action &Does) {
    UNWARP_TRY(require(Params && Params->fn));
    Does.Described = HostWork{Params->fn, Params->userData};
    return cudaSuccess;
  });
}

Planned unwarp::plan(const cudaGraphNodeParams *Params) {
  switch (Params ? Params->type : cudaGraphNodeTypeCount) {
  case cudaGraphNodeTypeKernel:
    return plan(&Params->kernel);
  case cudaGraphNodeTypeMemcpy:
    return plan(&Params->memcpy.copyParams);
  case cudaGraphNodeTypeMemset:
    return plan(&Params->memset);
  case cudaGraphNodeTypeHost:
    return plan(&Params->host);
  case cudaGraphNodeTypeEmpty:
    return {};
  case cudaGraphNodeTypeWaitEvent:
    return planEvent(Params->type, Params->eventWait.event);
  case cudaGraphNodeTypeEventRecord:
    return planEvent(Params->type, Params->eventRecord.event);
  default:
    return {fail(cudaErrorInvalidValue)};
  }
}

Planned unwarp::planEvent(cudaGraphNodeType Type, cudaEvent_t Handle) {
  return planned(Type, [&](Action &Does) { return findEvent(Handle, Does.Signal); });
}

Planned unwarp::planToSymbol(const void *Symbol, const void *From, size_t Bytes, size_t Offset,
                             cudaMemcpyKind Kind) {
  void *To = nullptr;
  cudaError_t Status = findSymbolBytes(Symbol, Bytes, Offset, Kind, cudaMemcpyHostToDevice, To);
  return Status ? Planned{Status} : plan(To, From, Bytes, Kind);
}

Planned unwarp::planFromSymbol(void *To, const void *Symbol, size_t Bytes, size_t Offset,
                               cudaMemcpyKind Kind) {
  void *From = nullptr;
  cudaError_t Status = findSymbolBytes(Symbol, Bytes, Offset, Kind, cudaMemcpyDeviceToHost, From);
  return Status ? Planned{Status} : plan(To, From, Bytes, Kind);
}

cudaError_t Placement::add(Planned New, Node **Added) const {
  UNWARP_TRY(New.Status);
  GraphLock Lock = lockGraphs();
  Graph *Found = nullptr;
  std::vector<Node *> Earlier;
  UNWARP_TRY(require(Result));
  UNWARP_TRY(findGraph(Parent, Found));
  UNWARP_TRY(findNodes(*Found, After, Count, Earlier));
  UNWARP_TRY(admit(*Found, New.Does));
  Node &Made = addNode(*Found, std::move(New.Does), std::move(Earlier));
  if (Added)
    *Added = &Made;
  return answer(Result, Made.Handle);
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *Node, cudaGraph_t Graph, const cudaGraphNode_t *After,
                             const cudaGraphEdgeData * /*EdgeData*/, size_t Count,
                             cudaGraphNodeParams *Params) {
  Placement Place = {Node, Graph, After, Count};
  switch (Params ? Params->type : cudaGraphNodeTypeCount) {
  case cudaGraphNodeTypeGraph:
    return addChild(Place, Params->graph);
  case cudaGraphNodeTypeMemAlloc:
    return Place.add(planAllocationNode(&Params->alloc));
  case cudaGraphNodeTypeMemFree:
    return Place.add(planFree(Params->free.dptr));
  case cudaGraphNodeTypeConditional:
    return addConditional(Place, Params->conditional);
  default:
    return Place.add(plan(Params));
  }
}

cudaError_t cudaGraphAddEmptyNode(UNWARP_NEW_NODE) {
  return Placement{Node, Graph, After, Count}.add({});
}

cudaError_t cudaGraphAddKernelNode(UNWARP_NEW_NODE, const cudaKernelNodeParams *Params) {
  return Placement{Node, Graph, After, Count}.add(plan(Params));
}

cudaError_t cudaGraphAddMemcpyNode(UNWARP_NEW_NODE, const cudaMemcpy3DParms *Params) {
  return Placement{Node, Graph, After, Count}.add(plan(Params));
}

cudaError_t cudaGraphAddMemcpyNode1D(UNWARP_NEW_NODE, void *To, const void *From, size_t Bytes,
                                     cudaMemcpyKind Kind) {
  return Placement{Node, Graph, After, Count}.add(plan(To, From, Bytes, Kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(UNWARP_NEW_NODE, const void *Symbol, const void *From,
                                           size_t Bytes, size_t Offset, cudaMemcpyKind Kind) {
  return Placement{Node, Graph, After, Count}.add(planToSymbol(Symbol, From, Bytes, Offset, Kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(UNWARP_NEW_NODE, void *To, const void *Symbol,
                                             size_t Bytes, size_t Offset, cudaMemcpyKind Kind) {
  return Placement{Node, Graph, After, Count}.add(planFromSymbol(To, Symbol, Bytes, Offset, Kind));
}

cudaError_t cudaGraphAddMemsetNode(UNWARP_NEW_NODE, const cudaMemsetParams *Params) {
  return Placement{Node, Graph, After, Count}.add(plan(Params));
}

cudaError_t cudaGraphAddHostNode(UNWARP_NEW_NODE, const cudaHostNodeParams *Params) {
  return Placement{Node, Graph, After, Count}.add(plan(Params));
}

cudaError_t cudaGraphAddChildGraphNode(UNWARP_NEW_NODE, cudaGraph_t Child) {
  return addChild({Node, Graph, After, Count}, {Child, cudaGraphChildGraphOwnershipClone});
}

cudaError_t cudaGraphAddEventRecordNode(UNWARP_NEW_NODE, cudaEvent_t Event) {
  return Placement{Node, Graph, After, Count}.add(planEvent(cudaGraphNodeTypeEventRecord, Event));
}

cudaError_t cudaGraphAddEventWaitNode(UNWARP_NEW_NODE, cudaEvent_t Event) {
  return Placement{Node, Graph, After, Count}.add(planEvent(cudaGraphNodeTypeWaitEvent, Event));
}

cudaError_t cudaGraphAddMemAllocNode(UNWARP_NEW_NODE, cudaMemAllocNodeParams *Params) {
  return Placement{Node, Graph, After, Count}.add(planAllocationNode(Params));
}

cudaError_t cudaGraphAddMemFreeNode(UNWARP_NEW_NODE, void *Pointer) {
  return Placement{Node, Graph, After, Count}.add(planFree(Pointer));
}
