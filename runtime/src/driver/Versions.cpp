// The other versions of the driver's calls, which cuGetProcAddress gives to those who ask for them.

#include "driver/Call.h"

#include <cstring>

namespace {

CUmemLocation locationOfDevice(CUdevice Device) {
  return {Device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE,
          Device};
}

/// Today's parameters begin with the earlier ones.
template <class User> CUresult withWidened(const CUDA_KERNEL_NODE_PARAMS_v1 *Params, User Use) {
  if (!Params)
    return CUDA_ERROR_INVALID_VALUE;
  CUDA_KERNEL_NODE_PARAMS Wide = {};
  std::memcpy(&Wide, Params, sizeof *Params);
  return Use(&Wide);
}

template <class T> void answerIfAsked(T *Result, std::type_identity_t<T> Value) {
  if (Result)
    *Result = Value;
}

} // namespace

CUresult cuCtxCreate_v3(CUcontext *Context, CUexecAffinityParam *Affinities, int Count,
                        unsigned Flags, CUdevice Device) {
  CUctxCreateParams Params = {Affinities, Count, nullptr};
  return cuCtxCreate_v4(Context, &Params, Flags, Device);
}

CUresult cuGetProcAddress_v1(const char *Name, void **Function, int Version, cuuint64_t Flags) {
  return cuGetProcAddress(Name, Function, Version, Flags, nullptr);
}

CUresult cuMemAdvise_v1(CUdeviceptr Pointer, size_t Bytes, CUmem_advise Advice, CUdevice Device) {
  return cuMemAdvise(Pointer, Bytes, Advice, locationOfDevice(Device));
}

CUresult cuMemPrefetchAsync_v1(CUdeviceptr Pointer, size_t Bytes, CUdevice Device,
                               CUstream Stream) {
  return cuMemPrefetchAsync(Pointer, Bytes, locationOfDevice(Device), 0, Stream);
}

CUresult cuMemcpyBatchAsync_v1(CUdeviceptr *To, CUdeviceptr *From, size_t *Bytes, size_t Count,
                               CUmemcpyAttributes *Attributes, size_t *Starts,
                               size_t AttributeCount, size_t *Failed, CUstream Stream) {
  answerIfAsked(Failed, SIZE_MAX);
  return cuMemcpyBatchAsync(To, From, Bytes, Count, Attributes, Starts, AttributeCount, Stream);
}

CUresult cuMemcpy3DBatchAsync_v1(size_t Count, CUDA_MEMCPY3D_BATCH_OP *Copies, size_t *Failed,
                                 unsigned long long Flags, CUstream Stream) {
  answerIfAsked(Failed, SIZE_MAX);
  return cuMemcpy3DBatchAsync(Count, Copies, Flags, Stream);
}

CUresult cuStreamGetCtx_v2(CUstream Stream, CUcontext *Context, CUgreenCtx_st **Green) {
  answerIfAsked(Green, nullptr);
  return cuStreamGetCtx(Stream, Context);
}

CUresult cuStreamGetCaptureInfo_v1(CUstream Stream, CUstreamCaptureStatus *Status, cuuint64_t *Id) {
  return cuStreamGetCaptureInfo(Stream, Status, Id, nullptr, nullptr, nullptr, nullptr);
}

CUresult cuStreamGetCaptureInfo_v2(CUstream Stream, CUstreamCaptureStatus *Status, cuuint64_t *Id,
                                   CUgraph *Graph, const CUgraphNode **After, size_t *Count) {
  return cuStreamGetCaptureInfo(Stream, Status, Id, Graph, After, nullptr, Count);
}

CUresult cuStreamUpdateCaptureDependencies_v1(CUstream Stream, CUgraphNode *After, size_t Count,
                                              unsigned Flags) {
  return cuStreamUpdateCaptureDependencies(Stream, After, nullptr, Count, Flags);
}

CUresult cuGraphAddDependencies_v1(CUgraph Graph, const CUgraphNode *From, const CUgraphNode *To,
                                   size_t Count) {
  return cuGraphAddDependencies(Graph, From, To, nullptr, Count);
}

CUresult cuGraphRemoveDependencies_v1(CUgraph Graph, const CUgraphNode *From, const CUgraphNode *To,
                                      size_t Count) {
  return cuGraphRemoveDependencies(Graph, From, To, nullptr, Count);
}

CUresult cuGraphGetEdges_v1(CUgraph Graph, CUgraphNode *From, CUgraphNode *To, size_t *Count) {
  return cuGraphGetEdges(Graph, From, To, nullptr, Count);
}

CUresult cuGraphNodeGetDependencies_v1(CUgraphNode Node, CUgraphNode *Nodes, size_t *Count) {
  return cuGraphNodeGetDependencies(Node, Nodes, nullptr, Count);
}

CUresult cuGraphNodeGetDependentNodes_v1(CUgraphNode Node, CUgraphNode *Nodes, size_t *Count) {
  return cuGraphNodeGetDependentNodes(Node, Nodes, nullptr, Count);
}

CUresult cuGraphAddNode_v1(UNWARP_NEW_DRIVER_NODE, CUgraphNodeParams *Params) {
  return cuGraphAddNode(Node, Graph, After, nullptr, Count, Params);
}

CUresult cuGraphAddKernelNode_v1(UNWARP_NEW_DRIVER_NODE, const CUDA_KERNEL_NODE_PARAMS_v1 *Params) {
  return withWidened(Params, [&](const auto *Wide) {
    return cuGraphAddKernelNode(Node, Graph, After, Count, Wide);
  });
}

CUresult cuGraphKernelNodeSetParams_v1(CUgraphNode Node, const CUDA_KERNEL_NODE_PARAMS_v1 *Params) {
  return withWidened(Params,
                     [&](const auto *Wide) { return cuGraphKernelNodeSetParams(Node, Wide); });
}

CUresult cuGraphExecKernelNodeSetParams_v1(CUgraphExec Exec, CUgraphNode Node,
                                           const CUDA_KERNEL_NODE_PARAMS_v1 *Params) {
  return withWidened(
      Params, [&](const auto *Wide) { return cuGraphExecKernelNodeSetParams(Exec, Node, Wide); });
}

CUresult cuGraphKernelNodeGetParams_v1(CUgraphNode Node, CUDA_KERNEL_NODE_PARAMS_v1 *Params) {
  CUDA_KERNEL_NODE_PARAMS Wide;
  UNWARP_TRY(cuGraphKernelNodeGetParams(Node, Params ? &Wide : nullptr));
  std::memcpy(Params, &Wide, sizeof *Params);
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiate_v2(CUgraphExec *Exec, CUgraph Graph, CUgraphNode *ErrorNode, char *Log,
                               size_t LogBytes) {
  answerIfAsked(ErrorNode, nullptr);
  answerIfAsked(LogBytes ? Log : nullptr, 0);
  return cuGraphInstantiate(Exec, Graph, 0);
}

CUresult cuGraphExecUpdate_v1(CUgraphExec Exec, CUgraph Graph, CUgraphNode *ErrorNode,
                              CUgraphExecUpdateResult *Result) {
  CUgraphExecUpdateResultInfo Info = {};
  CUresult Status = cuGraphExecUpdate(Exec, Graph, &Info);
  answerIfAsked(ErrorNode, Info.errorNode);
  answerIfAsked(Result, Info.result);
  return Status;
}

// No header declares these, but programs that were linked against NVIDIA's driver bind them at
// load.
extern "C" {

CUresult cuIpcOpenMemHandle_v2(CUdeviceptr *Pointer, CUipcMemHandle Handle, unsigned Flags) {
  return cuIpcOpenMemHandle(Pointer, Handle, Flags);
}

CUresult cuProfilerInitialize() { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuSurfRefGetArray() { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuTexRefCreate() { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuTexRefDestroy() { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuTexRefGetAddress_v2() { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuTexRefGetArray() { return CUDA_ERROR_NOT_SUPPORTED; }

} // extern "C"
