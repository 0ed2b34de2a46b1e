// The driver API's graph nodes whose parameters are not laid out like the runtime's. A node runs in
// the context of its launch, so the ones that they name do not matter.

#include "driver/Call.h"
#include "driver/Streams.h"
#include "graph/Nodes.h"

#include <bit>

using namespace unwarp;

namespace {

Planned planFromDriver(const CUDA_KERNEL_NODE_PARAMS &Given) {
  cudaKernelNodeParams Params = {Given.func ? static_cast<void *>(Given.func) : Given.kern,
                                 {Given.gridDimX, Given.gridDimY, Given.gridDimZ},
                                 {Given.blockDimX, Given.blockDimY, Given.blockDimZ},
                                 Given.sharedMemBytes,
                                 Given.kernelParams,
                                 Given.extra};
  return plan(&Params);
}

Planned planFromDriver(const CUDA_MEMCPY3D &Given) {
  cudaMemcpy3DParms Params;
  cudaError_t Status = describeCopy(&Given, Params);
  return Status ? Planned{Status} : plan(&Params);
}

Planned planFromDriver(const CUDA_MEMSET_NODE_PARAMS &Given) {
  auto Params = std::bit_cast<cudaMemsetParams>(Given);
  return plan(&Params);
}

Planned planFromDriver(const CUDA_BATCH_MEM_OP_NODE_PARAMS &Given) {
  return planValueOperations(Given.paramArray, Given.count, Given.flags);
}

/// Nothing for the other types, whose parameters the runtime can read.
std::optional<Planned> planIfDifferent(const CUgraphNodeParams *Given) {
  switch (Given ? Given->type : CU_GRAPH_NODE_TYPE_EMPTY) {
  case CU_GRAPH_NODE_TYPE_KERNEL:
    return planFromDriver(Given->kernel);
  case CU_GRAPH_NODE_TYPE_MEMCPY:
    return planFromDriver(Given->memcpy.copyParams);
  case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
    return planFromDriver(Given->memOp);
  default:
    return std::nullopt;
  }
}

cudaGraphNodeParams *asRuntimeParams(CUgraphNodeParams *Params) {
  static_assert(sizeof *Params == sizeof(cudaGraphNodeParams));
  return reinterpret_cast<cudaGraphNodeParams *>(Params);
}

template <class T> Planned planGiven(const T *Params) {
  return Params ? planFromDriver(*Params) : Planned{cudaErrorInvalidValue};
}

template <class T> CUresult addFromDriver(const Placement &Place, const T *Params) {
  return anyContext([&] { return Place.add(planGiven(Params)); });
}

template <class T> CUresult changeFromDriver(CUgraphNode Changed, const T *Params) {
  return anyContext([&] { return changeNode(Changed, planGiven(Params)); });
}

template <class T>
CUresult changeFromDriver(CUgraphExec Exec, CUgraphNode Changed, const T *Params) {
  return anyContext([&] { return changeStep(Exec, Changed, planGiven(Params)); });
}

} // namespace

CUresult cuGraphAddKernelNode(UNWARP_NEW_DRIVER_NODE, const CUDA_KERNEL_NODE_PARAMS *Params) {
  return addFromDriver({Node, Graph, After, Count}, Params);
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode Node, const CUDA_KERNEL_NODE_PARAMS *Params) {
  return changeFromDriver(Node, Params);
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec Exec, CUgraphNode Node,
                                        const CUDA_KERNEL_NODE_PARAMS *Params) {
  return changeFromDriver(Exec, Node, Params);
}

CUresult cuGraphAddMemcpyNode(UNWARP_NEW_DRIVER_NODE, const CUDA_MEMCPY3D *Params,
                              CUcontext /*Context*/) {
  return addFromDriver({Node, Graph, After, Count}, Params);
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode Node, const CUDA_MEMCPY3D *Params) {
  return changeFromDriver(Node, Params);
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec Exec, CUgraphNode Node,
                                        const CUDA_MEMCPY3D *Params, CUcontext /*Context*/) {
  return changeFromDriver(Exec, Node, Params);
}

CUresult cuGraphAddMemsetNode(UNWARP_NEW_DRIVER_NODE, const CUDA_MEMSET_NODE_PARAMS *Params,
                              CUcontext /*Context*/) {
  return addFromDriver({Node, Graph, After, Count}, Params);
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec Exec, CUgraphNode Node,
                                        const CUDA_MEMSET_NODE_PARAMS *Params,
                                        CUcontext /*Context*/) {
  return changeFromDriver(Exec, Node, Params);
}

CUresult cuGraphAddBatchMemOpNode(UNWARP_NEW_DRIVER_NODE,
                                  const CUDA_BATCH_MEM_OP_NODE_PARAMS *Params) {
  return addFromDriver({Node, Graph, After, Count}, Params);
}

CUresult cuGraphBatchMemOpNodeSetParams(CUgraphNode Node,
                                        const CUDA_BATCH_MEM_OP_NODE_PARAMS *Params) {
  return changeFromDriver(Node, Params);
}

CUresult cuGraphExecBatchMemOpNodeSetParams(CUgraphExec Exec, CUgraphNode Node,
                                            const CUDA_BATCH_MEM_OP_NODE_PARAMS *Params) {
  return changeFromDriver(Exec, Node, Params);
}

CUresult cuGraphAddNode(CUgraphNode *Node, CUgraph Graph, const CUgraphNode *After,
                        const CUgraphEdgeData * /*EdgeData*/, size_t Count,
                        CUgraphNodeParams *Params) {
  return anyContext([&] {
    std::optional<Planned> New = planIfDifferent(Params);
    return New ? Placement{Node, Graph, After, Count}.add(std::move(*New))
               : cudaGraphAddNode(Node, Graph, After, nullptr, Count, asRuntimeParams(Params));
  });
}

CUresult cuGraphNodeSetParams(CUgraphNode Node, CUgraphNodeParams *Params) {
  return anyContext([&] {
    std::optional<Planned> New = planIfDifferent(Params);
    return New ? changeNode(Node, std::move(*New))
               : cudaGraphNodeSetParams(Node, asRuntimeParams(Params));
  });
}

CUresult cuGraphExecNodeSetParams(CUgraphExec Exec, CUgraphNode Node, CUgraphNodeParams *Params) {
  return anyContext([&] {
    std::optional<Planned> New = planIfDifferent(Params);
    return New ? changeStep(Exec, Node, std::move(*New))
               : cudaGraphExecNodeSetParams(Exec, Node, asRuntimeParams(Params));
  });
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode Node, CUDA_KERNEL_NODE_PARAMS *Params) {
  return anyContext([&] {
    cudaKernelNodeParams Found;
    CUfunction Handle = nullptr;
    UNWARP_TRY(cudaGraphKernelNodeGetParams(Node, &Found));
    UNWARP_TRY(cudaGetFuncBySymbol(&Handle, Found.func));
    const dim3 &Blocks = Found.gridDim, &Threads = Found.blockDim;
    return answer(Params, CUDA_KERNEL_NODE_PARAMS{
                              Handle, Blocks.x, Blocks.y, Blocks.z, Threads.x, Threads.y, Threads.z,
                              Found.sharedMemBytes, Found.kernelParams, nullptr,
                              reinterpret_cast<CUkernel>(Handle), toHandle(ThisThread.Current)});
  });
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode Node, CUDA_MEMCPY3D *Params) {
  return anyContext([&] {
    cudaMemcpy3DParms Found;
    UNWARP_TRY(cudaGraphMemcpyNodeGetParams(Node, &Found));
    auto TypeOf = [&](cudaMemcpyKind ToOrFromDevice) {
      return Found.kind == ToOrFromDevice || Found.kind == cudaMemcpyDeviceToDevice
                 ? CU_MEMORYTYPE_DEVICE
                 : CU_MEMORYTYPE_HOST;
    };
    const cudaPitchedPtr &From = Found.srcPtr, &To = Found.dstPtr;
    return answer(Params, CUDA_MEMCPY3D{0,
                                        0,
                                        0,
                                        0,
                                        TypeOf(cudaMemcpyDeviceToHost),
                                        From.ptr,
                                        toAddress(From.ptr),
                                        nullptr,
                                        nullptr,
                                        From.pitch,
                                        From.ysize,
                                        0,
                                        0,
                                        0,
                                        0,
                                        TypeOf(cudaMemcpyHostToDevice),
                                        To.ptr,
                                        toAddress(To.ptr),
                                        nullptr,
                                        nullptr,
                                        To.pitch,
                                        To.ysize,
                                        Found.extent.width,
                                        Found.extent.height,
                                        Found.extent.depth});
  });
}

CUresult cuGraphBatchMemOpNodeGetParams(CUgraphNode Node, CUDA_BATCH_MEM_OP_NODE_PARAMS *Params) {
  return anyContext([&] {
    return withNode(Node, ValueNodeType, [&](const unwarp::Node &Found) {
      std::vector<CUstreamBatchMemOpParams> &All = *Found.Does.ValueOperations;
      return answer(Params, CUDA_BATCH_MEM_OP_NODE_PARAMS{toHandle(ThisThread.Current),
                                                          static_cast<unsigned>(All.size()),
                                                          All.data(), 0});
    });
  });
}

CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle *Handle, CUgraph Graph,
                                        CUcontext /*Context*/, unsigned Default, unsigned Flags) {
  return anyContext([&] {
    return cudaGraphConditionalHandleCreate(reinterpret_cast<cudaGraphConditionalHandle *>(Handle),
                                            Graph, Default, Flags);
  });
}
