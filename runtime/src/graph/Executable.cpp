// Executable graphs.

#include "graph/Nodes.h"
#include "graph/Program.h"
#include "host/Streams.h"
#include "support/HandleTable.h"

#include <cuda_runtime_api.h>

#include <algorithm>

using namespace unwarp;

namespace unwarp {

struct ExecutableGraph {
  std::mutex Mutex;
  Program Root;
  unsigned long long Flags = 0;
  /// Launches of one executable graph never overlap.
  Mark LastLaunch = {};
};

} // namespace unwarp

namespace {

using ExecutableTable = HandleTable<cudaGraphExec_t, ExecutableGraph>;
using Step = Program::Step;

cudaError_t findExecutable(cudaGraphExec_t Handle, std::shared_ptr<ExecutableGraph> &Found) {
  Found = ExecutableTable::find(Handle);
  return require(Found != nullptr);
}

/// Calls `Use` with the step that was made from a node.
template <class User> cudaError_t withStep(cudaGraphExec_t Exec, cudaGraphNode_t Source, User Use) {
  std::shared_ptr<ExecutableGraph> Found;
  UNWARP_TRY(findExecutable(Exec, Found));
  std::lock_guard Lock(Found->Mutex);
  auto Made = std::ranges::find(Found->Root.Steps, Source, &Step::Source);
  UNWARP_TRY(require(Made != Found->Root.Steps.end()));
  return Use(*Made);
}

cudaError_t compileHandle(cudaGraph_t Handle, Program &Compiled) {
  GraphLock Lock = lockGraphs();
  Graph *Source = nullptr;
  UNWARP_TRY(findGraph(Handle, Source));
  return require(!compile(*Source, Compiled));
}

} // namespace

cudaError_t unwarp::changeStep(cudaGraphExec_t Exec, cudaGraphNode_t Source, Planned New) {
  return withStep(Exec, Source, [&](Step &Changed) {
    UNWARP_TRY(inheritAttributes(Changed.Does, New));
    UNWARP_TRY(require(!compare(Changed.Does, New.Does)));
    Changed.Does = std::move(New.Does);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                           cudaGraphInstantiateParams *Params) {
  UNWARP_TRY(enter());
  UNWARP_TRY(require(Exec && Params));
  Params->errNode_out = nullptr;
  Params->result_out = cudaGraphInstantiateError;
  UNWARP_TRY(checkSafeUnderCapture());
  UNWARP_TRY(require(Params->flags < 2 * cudaGraphInstantiateFlagUseNodePriority));
  UNWARP_TRY(
      require(!(Params->flags & cudaGraphInstantiateFlagDeviceLaunch), cudaErrorNotSupported));
  GraphLock Lock = lockGraphs();
  unwarp::Graph *Source = nullptr;
  UNWARP_TRY(findGraph(Graph, Source));
  UNWARP_TRY(require(!Source->Parent && (Source->Instance.expired() || !isUnique(*Source)),
                     cudaErrorNotSupported));
  auto Made = std::make_shared<ExecutableGraph>();
  Made->Flags = Params->flags & ~cudaGraphInstantiateFlagUpload;
  Params->result_out = compile(*Source, Made->Root);
  UNWARP_TRY(require(!Params->result_out));
  Source->Instance = Made;
  return answer(Exec, ExecutableTable::add(std::move(Made)));
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                 unsigned long long Flags) {
  UNWARP_TRY(require(!(Flags & cudaGraphInstantiateFlagUpload)));
  cudaGraphInstantiateParams Params = {Flags, nullptr, nullptr, {}};
  return cudaGraphInstantiateWithParams(Exec, Graph, &Params);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                          unsigned long long Flags) {
  return cudaGraphInstantiate(Exec, Graph, Flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t Exec) {
  UNWARP_TRY(checkNotForked());
  UNWARP_TRY(checkSafeUnderCapture());
  return require(ExecutableTable::remove(Exec) != nullptr);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t Exec, unsigned long long *Flags) {
  std::shared_ptr<ExecutableGraph> Found;
  UNWARP_TRY(findExecutable(Exec, Found));
  return answer(Flags, Found->Flags);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t Exec, cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  std::shared_ptr<ExecutableGraph> Found;
  UNWARP_TRY(enterRunningStream(Stream, Target));
  return findExecutable(Exec, Found);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t Exec, cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  std::shared_ptr<ExecutableGraph> Launched;
  UNWARP_TRY(require(!calledByKernel(), cudaErrorNotSupported));
  UNWARP_TRY(enterRunningStream(Stream, Target));
  UNWARP_TRY(findExecutable(Exec, Launched));
  std::lock_guard Lock(Launched->Mutex);
  return launch(Launched->Root, Launched->Flags & cudaGraphInstantiateFlagAutoFreeOnLaunch, *Target,
                Launched->LastLaunch);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t Exec, cudaGraph_t Graph,
                                cudaGraphExecUpdateResultInfo *Info) {
  std::shared_ptr<ExecutableGraph> Updated;
  Program New;
  UNWARP_TRY(answer(Info, cudaGraphExecUpdateResultInfo{cudaGraphExecUpdateError, {}, {}}));
  UNWARP_TRY(findExecutable(Exec, Updated));
  UNWARP_TRY(compileHandle(Graph, New));
  std::lock_guard Lock(Updated->Mutex);
  *Info = adopt(Updated->Root, New);
  UNWARP_TRY(require(!Info->result, cudaErrorGraphExecUpdateFailure));
  Updated->Root = std::move(New);
  return cudaSuccess;
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                       cudaGraphNodeParams *Params) {
  if (Params && Params->type == cudaGraphNodeTypeGraph)
    return cudaGraphExecChildGraphNodeSetParams(Exec, Node, Params->graph.graph);
  return changeStep(Exec, Node, plan(Params));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                             const cudaKernelNodeParams *Params) {
  return changeStep(Exec, Node, plan(Params));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                             const cudaMemcpy3DParms *Params) {
  return changeStep(Exec, Node, plan(Params));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t Exec, cudaGraphNode_t Node, void *To,
                                               const void *From, size_t Bytes,
                                               cudaMemcpyKind Kind) {
  return changeStep(Exec, Node, plan(To, From, Bytes, Kind));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                             const cudaMemsetParams *Params) {
  return changeStep(Exec, Node, plan(Params));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                           const cudaHostNodeParams *Params) {
  return changeStep(Exec, Node, plan(Params));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                                     const void *Symbol, const void *From,
                                                     size_t Bytes, size_t Offset,
                                                     cudaMemcpyKind Kind) {
  return changeStep(Exec, Node, planToSymbol(Symbol, From, Bytes, Offset, Kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                                       void *To, const void *Symbol, size_t Bytes,
                                                       size_t Offset, cudaMemcpyKind Kind) {
  return changeStep(Exec, Node, planFromSymbol(To, Symbol, Bytes, Offset, Kind));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                                 cudaEvent_t Event) {
  return changeStep(Exec, Node, planEvent(cudaGraphNodeTypeEventRecord, Event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                               cudaEvent_t Event) {
  return changeStep(Exec, Node, planEvent(cudaGraphNodeTypeWaitEvent, Event));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                                 cudaGraph_t Child) {
  std::shared_ptr<ExecutableGraph> Updated;
  auto New = std::make_shared<Program>();
  UNWARP_TRY(findExecutable(Exec, Updated));
  UNWARP_TRY(compileHandle(Child, *New));
  return withStep(Exec, Node, [&](Step &Changed) {
    UNWARP_TRY(require(Changed.Does.Type == cudaGraphNodeTypeGraph));
    UNWARP_TRY(
        require(!adopt(*Changed.Bodies.front(), *New).result, cudaErrorGraphExecUpdateFailure));
    std::ranges::copy(New->Objects, std::back_inserter(Updated->Root.Objects));
    return answer(&Changed.Bodies.front(), New);
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t Exec, cudaGraphNode_t Node, unsigned *Enabled) {
  return withStep(Exec, Node, [&](const Step &Found) { return answer(Enabled, Found.Enabled); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t Exec, cudaGraphNode_t Node, unsigned Enabled) {
  return withStep(Exec, Node, [&](Step &Found) {
    UNWARP_TRY(require(Found.Does.Type <= cudaGraphNodeTypeMemset));
    return answer(&Found.Enabled, Enabled);
  });
}
