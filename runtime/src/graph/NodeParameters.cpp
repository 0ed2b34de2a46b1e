// Reads and changes the nodes of a graph.

#include "exec/Registry.h"
#include "graph/Nodes.h"
#include "host/Launch.h"

#include <cuda_runtime_api.h>

using namespace unwarp;

namespace {

/// Like `withNode`, but refuses a library's call, which passes for a kernel but has no parameters.
template <class User>
cudaError_t withOwnNode(cudaGraphNode_t Handle, cudaGraphNodeType Type, User Use) {
  return withNode(Handle, Type, [&](Node &Found) {
    UNWARP_TRY(require(!std::holds_alternative<Task>(Found.Does.Described)));
    return Use(Found);
  });
}

/// Answers with what `Read` makes of a node of the given type.
template <class T, class Reader>
cudaError_t readNode(cudaGraphNode_t Handle, cudaGraphNodeType Type, T *Result, Reader Read) {
  return withOwnNode(Handle, Type, [&](const Node &Found) { return answer(Result, Read(Found)); });
}

cudaEvent_t eventOf(const Node &Found) { return eventHandle(*Found.Does.Signal); }

cudaError_t checkNodeAttribute(cudaLaunchAttributeID Id, const cudaLaunchAttributeValue *Value) {
  return require(Value && Id != cudaLaunchAttributeSynchronizationPolicy &&
                 Id != cudaLaunchAttributeProgrammaticEvent &&
                 Id != cudaLaunchAttributeLaunchCompletionEvent);
}

dim3 dimensions(const Extent &Size) { return {Size.x, Size.y, Size.z}; }

cudaPitchedPtr pitchedPointer(const Pitched &Memory, const Box &Size) {
  size_t Pitch = Memory.Pitch ? Memory.Pitch : Size.RowBytes;
  return {Memory.Base, Pitch, Size.RowBytes,
          Memory.SlicePitch ? Memory.SlicePitch / Pitch : Size.Rows};
}

} // namespace

cudaError_t unwarp::inheritAttributes(const Action &Old, Planned &New) {
  UNWARP_TRY(New.Status);
  UNWARP_TRY(require(New.Does.Type == Old.Type));
  if (const auto *Before = std::get_if<KernelWork>(&Old.Described))
    std::get<KernelWork>(New.Does.Described).Cooperative = Before->Cooperative;
  New.Does.Hints = Old.Hints;
  return cudaSuccess;
}

cudaError_t unwarp::changeNode(cudaGraphNode_t Handle, Planned New) {
  GraphLock Lock = lockGraphs();
  Node *Changed = nullptr;
  UNWARP_TRY(findNode(Handle, Changed));
  UNWARP_TRY(inheritAttributes(Changed->Does, New));
  Changed->Does = std::move(New.Does);
  return cudaSuccess;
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

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t Node, const void *Symbol,
                                                 const void *From, size_t Bytes, size_t Offset,
                                                 cudaMemcpyKind Kind) {
  return changeNode(Node, planToSymbol(Symbol, From, Bytes, Offset, Kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t Node, void *To,
                                                   const void *Symbol, size_t Bytes, size_t Offset,
                                                   cudaMemcpyKind Kind) {
  return changeNode(Node, planFromSymbol(To, Symbol, Bytes, Offset, Kind));
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t Node, cudaEvent_t *Event) {
  return readNode(Node, cudaGraphNodeTypeEventRecord, Event, eventOf);
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t Node, cudaEvent_t Event) {
  return changeNode(Node, planEvent(cudaGraphNodeTypeEventRecord, Event));
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t Node, cudaEvent_t *Event) {
  return readNode(Node, cudaGraphNodeTypeWaitEvent, Event, eventOf);
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t Node, cudaEvent_t Event) {
  return changeNode(Node, planEvent(cudaGraphNodeTypeWaitEvent, Event));
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t Node, cudaKernelNodeAttrID Attribute,
                                            cudaKernelNodeAttrValue *Value) {
  UNWARP_TRY(checkNodeAttribute(Attribute, Value));
  UNWARP_TRY(checkLaunchAttribute(Attribute, {}));
  return withNode(Node, cudaGraphNodeTypeKernel, [&](unwarp::Node &Found) {
    *Value = Found.Does.Hints[Attribute];
    const auto *Launch = std::get_if<KernelWork>(&Found.Does.Described);
    if (Launch && Attribute == cudaLaunchAttributeCooperative)
      Value->cooperative = Launch->Cooperative;
    return cudaSuccess;
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t Node, cudaKernelNodeAttrID Attribute,
                                            const cudaKernelNodeAttrValue *Value) {
  UNWARP_TRY(checkNodeAttribute(Attribute, Value));
  UNWARP_TRY(checkLaunchAttribute(Attribute, *Value));
  return withNode(Node, cudaGraphNodeTypeKernel, [&](unwarp::Node &Found) {
    auto *Launch = std::get_if<KernelWork>(&Found.Does.Described);
    if (!Launch || Attribute != cudaLaunchAttributeCooperative)
      return answer(&Found.Does.Hints[Attribute], *Value);
    const LaunchRecord &Record = Launch->Record;
    UNWARP_TRY(checkLaunch(Record.kernel(), Record.configuration(), Record.arguments(),
                           Value->cooperative));
    return answer(&Launch->Cooperative, Value->cooperative);
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t To, cudaGraphNode_t From) {
  cudaKernelNodeAttrValue Value;
  UNWARP_TRY(cudaGraphKernelNodeGetAttribute(From, cudaLaunchAttributeCooperative, &Value));
  UNWARP_TRY(cudaGraphKernelNodeSetAttribute(To, cudaLaunchAttributeCooperative, &Value));
  return withNode(From, cudaGraphNodeTypeKernel, [&](const Node &Source) {
    return withNode(To, cudaGraphNodeTypeKernel,
                    [&](Node &Target) { return answer(&Target.Does.Hints, Source.Does.Hints); });
  });
}
