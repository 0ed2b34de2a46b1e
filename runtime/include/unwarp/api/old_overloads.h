// Part of cuda_runtime.h: the signatures of CUDA 12 and earlier.
#ifndef UNWARP_API_OLD_OVERLOADS_H
#define UNWARP_API_OLD_OVERLOADS_H

template <class T> static inline cudaError_t cudaSetupArgument(T Argument, size_t Offset) {
  return ::cudaSetupArgument(__builtin_addressof(Argument), sizeof(T), Offset);
}

template <class T> static inline cudaError_t cudaLaunch(T *Kernel) {
  return ::cudaLaunch((const void *)Kernel);
}

static inline cudaError_t cudaMemAdvise(const void *Pointer, size_t Bytes, cudaMemoryAdvise Advice,
                                        int Ordinal) {
  return ::cudaMemAdvise(Pointer, Bytes, Advice, unwarp::locationOf(Ordinal));
}

static inline cudaError_t cudaMemPrefetchAsync(const void *Pointer, size_t Bytes, int Ordinal,
                                               cudaStream_t Stream = 0) {
  return ::cudaMemPrefetchAsync(Pointer, Bytes, unwarp::locationOf(Ordinal), 0, Stream);
}

static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                               cudaGraphNode_t *ErrorNode, char *Log,
                                               size_t LogBytes) {
  if (ErrorNode)
    *ErrorNode = NULL;
  if (Log && LogBytes)
    *Log = 0;
  return ::cudaGraphInstantiateWithFlags(Exec, Graph, 0);
}

static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t Exec, cudaGraph_t Graph,
                                              cudaGraphNode_t *ErrorNode,
                                              cudaGraphExecUpdateResult *Result) {
  cudaGraphExecUpdateResultInfo Info = {};
  cudaError_t Status = ::cudaGraphExecUpdate(Exec, Graph, &Info);
  if (ErrorNode)
    *ErrorNode = Info.errorNode;
  if (Result)
    *Result = Info.result;
  return Status;
}

static inline cudaError_t cudaGraphAddNode(UNWARP_NEW_NODE, cudaGraphNodeParams *Params) {
  return ::cudaGraphAddNode(Node, Graph, After, NULL, Count, Params);
}

static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t Graph, const cudaGraphNode_t *From,
                                                   const cudaGraphNode_t *To, size_t Count) {
  return ::cudaGraphAddDependencies(Graph, From, To, NULL, Count);
}

static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t Graph,
                                                      const cudaGraphNode_t *From,
                                                      const cudaGraphNode_t *To, size_t Count) {
  return ::cudaGraphRemoveDependencies(Graph, From, To, NULL, Count);
}

static inline cudaError_t cudaGraphGetEdges(cudaGraph_t Graph, cudaGraphNode_t *From,
                                            cudaGraphNode_t *To, size_t *Count) {
  return ::cudaGraphGetEdges(Graph, From, To, NULL, Count);
}

static inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t Node, cudaGraphNode_t *Nodes,
                                                       size_t *Count) {
  return ::cudaGraphNodeGetDependencies(Node, Nodes, NULL, Count);
}

static inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t Node,
                                                         cudaGraphNode_t *Nodes, size_t *Count) {
  return ::cudaGraphNodeGetDependentNodes(Node, Nodes, NULL, Count);
}

static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t Stream,
                                                   cudaStreamCaptureStatus *Status,
                                                   unsigned long long *Id, cudaGraph_t *Graph,
                                                   const cudaGraphNode_t **After, size_t *Count) {
  return ::cudaStreamGetCaptureInfo(Stream, Status, Id, Graph, After, NULL, Count);
}

static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t Stream,
                                                              cudaGraphNode_t *After, size_t Count,
                                                              unsigned Flags = 0) {
  return ::cudaStreamUpdateCaptureDependencies(Stream, After, NULL, Count, Flags);
}

#endif
