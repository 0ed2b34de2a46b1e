#include "graph/Nodes.h"

#include "exec/Registry.h"
#include "host/Kernels.h"
#include "host/Launch.h"
#include "host/Transfers.h"

#include <cuda_runtime_api.h>

using namespace unwarp;

namespace {

/// Calls `Describe` to fill in an action.
template <class Describer> Planned planned(cudaGraphNodeType Type, Describer Describe) {
  Action Does = {Type};
  cudaError_t Status = Describe(Does);
  return {Status, std::move(Does)};
}

Planned planEvent(cudaGraphNodeType Type, cudaEvent_t Handle) {
  return planned(Type, [&](Action &Does) { return findEvent(Handle, Does.Signal); });
}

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

/// Where a new node goes.
struct Placement {
  cudaGraphNode_t *Result;
  cudaGraph_t Parent;
  const cudaGraphNode_t *After;
  size_t Count;

  cudaError_t add(Planned New, Node **Added = nullptr) const {
    UNWARP_TRY(New.Status);
    GraphLock Lock = lockGraphs();
    Graph *Found = nullptr;
    std::vector<Node *> Earlier;
    UNWARP_TRY(require(Result));
    UNWARP_TRY(findGraph(Parent, Found));
    UNWARP_TRY(findNodes(*Found, After, Count, Earlier));
    Node &Made = addNode(*Found, std::move(New.Does), std::move(Earlier));
    if (Added)
      *Added = &Made;
    return answer(Result, Made.Handle);
  }

  cudaError_t addConditional(cudaConditionalNodeParams &Params) const {
    GraphLock Lock = lockGraphs();
    Node *Added = nullptr;
    UNWARP_TRY(add(planConditional(Params), &Added));
    for (unsigned I = 0; I < Params.size; ++I)
      Added->BodyHandles.push_back(addBody(*Added, createGraph()).Handle);
    Params.phGraph_out = Added->BodyHandles.data();
    return cudaSuccess;
  }
};

cudaError_t changeNode(cudaGraphNode_t Handle, Planned New) {
  GraphLock Lock = lockGraphs();
  Node *Changed = nullptr;
  UNWARP_TRY(findNode(Handle, Changed));
  return change(Changed->Does, std::move(New));
}

/// Answers with what `Read` makes of a node of the given type.
template <class T, class Reader>
cudaError_t readNode(cudaGraphNode_t Handle, cudaGraphNodeType Type, T *Result, Reader Read) {
  GraphLock Lock = lockGraphs();
  Node *Found = nullptr;
  UNWARP_TRY(findNode(Handle, Found));
  // A library's call passes for a kernel, but has no parameters.
  UNWARP_TRY(
      require(Found->Does.Type == Type && !std::holds_alternative<Task>(Found->Does.Described)));
  return answer(Result, Read(*Found));
}

dim3 dimensions(const Extent &Size) { return {Size.x, Size.y, Size.z}; }

cudaPitchedPtr pitchedPointer(const Pitched &Memory, const Box &Size) {
  size_t Pitch = Memory.Pitch ? Memory.Pitch : Size.RowBytes;
  return {Memory.Base, Pitch, Size.RowBytes,
          Memory.SlicePitch ? Memory.SlicePitch / Pitch : Size.Rows};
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
    return planCopy(Does.Described.emplace<CopyWork>(), *Params);
  });
}

Planned unwarp::plan(void *To, const void *From, size_t Bytes, cudaMemcpyKind Kind) {
  return planned(cudaGraphNodeTypeMemcpy, [&](Action &Does) {
    return planCopy(Does.Described.emplace<CopyWork>(), To, From, Bytes, Kind);
  });
}

Planned unwarp::plan(const cudaMemsetParams *Params) {
  return planned(cudaGraphNodeTypeMemset, [&](Action &Does) {
    UNWARP_TRY(require(Params));
    FillWork &Fill = Does.Described.emplace<FillWork>();
    UNWARP_TRY(planFill(Fill, *Params));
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

Planned unwarp::planAllocation(int Device, size_t Bytes) {
  return planned(cudaGraphNodeTypeMemAlloc,
                 [&](Action &Does) { return GraphMemory::create(Device, Bytes, Does.Memory); });
}

Planned unwarp::planFree(const void *Pointer) {
  return planned(cudaGraphNodeTypeMemFree, [&](Action &Does) {
    Does.Memory = GraphMemory::find(Pointer);
    return require(Does.Memory != nullptr);
  });
}

cudaError_t unwarp::change(Action &Changed, Planned New) {
  UNWARP_TRY(New.Status);
  UNWARP_TRY(require(New.Does.Type == Changed.Type));
  // Being cooperative is an attribute, and not among the parameters.
  if (const auto *Before = std::get_if<KernelWork>(&Changed.Described))
    std::get<KernelWork>(New.Does.Described).Cooperative = Before->Cooperative;
  Changed = std::move(New.Does);
  return cudaSuccess;
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *Node, cudaGraph_t Graph, const cudaGraphNode_t *After,
                             const cudaGraphEdgeData * /*EdgeData*/, size_t Count,
                             cudaGraphNodeParams *Params) {
  Placement Place = {Node, Graph, After, Count};
  switch (Params ? Params->type : cudaGraphNodeTypeCount) {
  case cudaGraphNodeTypeGraph:
    return cudaGraphAddChildGraphNode(Node, Graph, After, Count, Params->graph.graph);
  case cudaGraphNodeTypeMemAlloc:
    return Place.add(planAllocationNode(&Params->alloc));
  case cudaGraphNodeTypeMemFree:
    return Place.add(planFree(Params->free.dptr));
  case cudaGraphNodeTypeConditional:
    return Place.addConditional(Params->conditional);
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

cudaError_t cudaGraphAddMemsetNode(UNWARP_NEW_NODE, const cudaMemsetParams *Params) {
  return Placement{Node, Graph, After, Count}.add(plan(Params));
}

cudaError_t cudaGraphAddHostNode(UNWARP_NEW_NODE, const cudaHostNodeParams *Params) {
  return Placement{Node, Graph, After, Count}.add(plan(Params));
}

cudaError_t cudaGraphAddChildGraphNode(UNWARP_NEW_NODE, cudaGraph_t Child) {
  GraphLock Lock = lockGraphs();
  unwarp::Graph *Original = nullptr;
  unwarp::Node *Added = nullptr;
  UNWARP_TRY(findGraph(Child, Original));
  UNWARP_TRY(require(Child != Graph));
  Placement Place = {Node, Graph, After, Count};
  UNWARP_TRY(Place.add({cudaSuccess, {cudaGraphNodeTypeGraph}}, &Added));
  addBody(*Added, cloneGraph(*Original));
  return cudaSuccess;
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

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t Node, cudaKernelNodeParams *Params) {
  return readNode(Node, cudaGraphNodeTypeKernel, Params, [](const unwarp::Node &Found) {
    const LaunchRecord &Record = std::get<KernelWork>(Found.Does.Described).Record;
    const LaunchConfiguration &Configuration = Record.configuration();
    return cudaKernelNodeParams{const_cast<void *>(kernelFunction(Record.kernel())),
                                dimensions(Configuration.GridDim),
                                dimensions(Configuration.BlockDim),
                                static_cast<unsigned>(Configuration.DynamicSharedSize),
                                const_cast<void **>(Record.arguments()),
                                nullptr};
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t Node, cudaMemcpy3DParms *Params) {
  return readNode(Node, cudaGraphNodeTypeMemcpy, Params, [](const unwarp::Node &Found) {
    const auto &Copy = std::get<CopyWork>(Found.Does.Described);
    cudaMemcpy3DParms Result = {};
    Result.srcPtr = pitchedPointer(Copy.From, Copy.Size);
    Result.dstPtr = pitchedPointer(Copy.To, Copy.Size);
    Result.extent = {Copy.Size.RowBytes, Copy.Size.Rows, Copy.Size.Slices};
    Result.kind = Copy.Direction;
    return Result;
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t Node, cudaMemsetParams *Params) {
  return readNode(Node, cudaGraphNodeTypeMemset, Params, [](const unwarp::Node &Found) {
    const auto &Fill = std::get<FillWork>(Found.Does.Described);
    return cudaMemsetParams{Fill.To.Base,
                            Fill.To.Pitch,
                            Fill.Value,
                            Fill.ElementSize,
                            Fill.Size.RowBytes / Fill.ElementSize,
                            Fill.Size.Rows};
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t Node, cudaHostNodeParams *Params) {
  return readNode(Node, cudaGraphNodeTypeHost, Params, [](const unwarp::Node &Found) {
    const auto &Host = std::get<HostWork>(Found.Does.Described);
    return cudaHostNodeParams{Host.Function, Host.UserData};
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t Node, cudaMemAllocNodeParams *Params) {
  return readNode(Node, cudaGraphNodeTypeMemAlloc, Params, [](const unwarp::Node &Found) {
    cudaMemAllocNodeParams Result = {};
    Result.poolProps.allocType = cudaMemAllocationTypePinned;
    Result.poolProps.location = {cudaMemLocationTypeDevice, Found.Does.Memory->Device};
    Result.bytesize = Found.Does.Memory->Size;
    Result.dptr = Found.Does.Memory->Base;
    return Result;
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t Node, void *Pointer) {
  return readNode(Node, cudaGraphNodeTypeMemFree, static_cast<void **>(Pointer),
                  [](const unwarp::Node &Found) { return Found.Does.Memory->Base; });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t Node, cudaGraph_t *Child) {
  return readNode(Node, cudaGraphNodeTypeGraph, Child,
                  [](const unwarp::Node &Found) { return Found.Bodies.front()->Handle; });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t Node, cudaGraphNodeParams *Params) {
  return changeNode(Node, plan(Params));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t Node, const cudaKernelNodeParams *Params) {
  return changeNode(Node, plan(Params));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t Node, const cudaMemcpy3DParms *Params) {
  return changeNode(Node, plan(Params));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t Node, void *To, const void *From,
                                           size_t Bytes, cudaMemcpyKind Kind) {
  return changeNode(Node, plan(To, From, Bytes, Kind));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t Node, const cudaMemsetParams *Params) {
  return changeNode(Node, plan(Params));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t Node, const cudaHostNodeParams *Params) {
  return changeNode(Node, plan(Params));
}
