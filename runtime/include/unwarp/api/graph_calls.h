/* Part of cuda_runtime_api.h: graphs and stream capture. */
#ifndef UNWARP_API_GRAPH_CALLS_H
#define UNWARP_API_GRAPH_CALLS_H

UNWARP_BEGIN_C

/* Stream capture */
cudaError_t
cudaStreamBeginCapture(cudaStream_t Stream,
                       enum cudaStreamCaptureMode Mode UNWARP_DEFAULT(cudaStreamCaptureModeGlobal));
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t Stream, cudaGraph_t Graph,
                                          const cudaGraphNode_t *After,
                                          const cudaGraphEdgeData *EdgeData, size_t Count,
                                          enum cudaStreamCaptureMode Mode);
cudaError_t cudaStreamEndCapture(cudaStream_t Stream, cudaGraph_t *Graph);
cudaError_t cudaStreamIsCapturing(cudaStream_t Stream, enum cudaStreamCaptureStatus *Status);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t Stream, enum cudaStreamCaptureStatus *Status,
                                     unsigned long long *Id UNWARP_DEFAULT(0),
                                     cudaGraph_t *Graph UNWARP_DEFAULT(0),
                                     const cudaGraphNode_t **After UNWARP_DEFAULT(0),
                                     const cudaGraphEdgeData **EdgeData UNWARP_DEFAULT(0),
                                     size_t *Count UNWARP_DEFAULT(0));
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t Stream, cudaGraphNode_t *After,
                                                const cudaGraphEdgeData *EdgeData, size_t Count,
                                                unsigned Flags UNWARP_DEFAULT(0));
cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *Mode);

/* Graphs */
cudaError_t cudaGraphCreate(cudaGraph_t *Graph, unsigned Flags);
cudaError_t cudaGraphClone(cudaGraph_t *Clone, cudaGraph_t Graph);
cudaError_t cudaGraphDestroy(cudaGraph_t Graph);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t Node);
cudaError_t cudaGraphAddDependencies(cudaGraph_t Graph, const cudaGraphNode_t *From,
                                     const cudaGraphNode_t *To, const cudaGraphEdgeData *EdgeData,
                                     size_t Count);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t Graph, const cudaGraphNode_t *From,
                                        const cudaGraphNode_t *To,
                                        const cudaGraphEdgeData *EdgeData, size_t Count);
cudaError_t cudaGraphGetNodes(cudaGraph_t Graph, cudaGraphNode_t *Nodes, size_t *Count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t Graph, cudaGraphNode_t *Nodes, size_t *Count);
cudaError_t cudaGraphGetEdges(cudaGraph_t Graph, cudaGraphNode_t *From, cudaGraphNode_t *To,
                              cudaGraphEdgeData *EdgeData, size_t *Count);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t Node, enum cudaGraphNodeType *Type);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t Node, cudaGraphNode_t *Nodes,
                                         cudaGraphEdgeData *EdgeData, size_t *Count);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t Node, cudaGraphNode_t *Nodes,
                                           cudaGraphEdgeData *EdgeData, size_t *Count);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *Found, cudaGraphNode_t Node,
                                     cudaGraph_t Clone);
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t Graph, const char *Path, unsigned Flags);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *Handle, cudaGraph_t Graph,
                                             unsigned Default UNWARP_DEFAULT(0),
                                             unsigned Flags UNWARP_DEFAULT(0));
void cudaGraphSetConditional(cudaGraphConditionalHandle Handle, unsigned Value);

/* Objects that graphs own */
cudaError_t cudaUserObjectCreate(cudaUserObject_t *Object, void *Pointer, cudaHostFn_t Destroy,
                                 unsigned References, unsigned Flags);
cudaError_t cudaUserObjectRetain(cudaUserObject_t Object, unsigned Count UNWARP_DEFAULT(1));
cudaError_t cudaUserObjectRelease(cudaUserObject_t Object, unsigned Count UNWARP_DEFAULT(1));
cudaError_t cudaGraphRetainUserObject(cudaGraph_t Graph, cudaUserObject_t Object,
                                      unsigned Count UNWARP_DEFAULT(1),
                                      unsigned Flags UNWARP_DEFAULT(0));
cudaError_t cudaGraphReleaseUserObject(cudaGraph_t Graph, cudaUserObject_t Object,
                                       unsigned Count UNWARP_DEFAULT(1));

/* Graph nodes */
cudaError_t cudaGraphAddNode(cudaGraphNode_t *Node, cudaGraph_t Graph, const cudaGraphNode_t *After,
                             const cudaGraphEdgeData *EdgeData, size_t Count,
                             struct cudaGraphNodeParams *Params);
#define UNWARP_NEW_NODE                                                                            \
  cudaGraphNode_t *Node, cudaGraph_t Graph, const cudaGraphNode_t *After, size_t Count
cudaError_t cudaGraphAddEmptyNode(UNWARP_NEW_NODE);
cudaError_t cudaGraphAddKernelNode(UNWARP_NEW_NODE, const struct cudaKernelNodeParams *Params);
cudaError_t cudaGraphAddMemcpyNode(UNWARP_NEW_NODE, const struct cudaMemcpy3DParms *Params);
cudaError_t cudaGraphAddMemcpyNode1D(UNWARP_NEW_NODE, void *To, const void *From, size_t Bytes,
                                     enum cudaMemcpyKind Kind);
cudaError_t cudaGraphAddMemcpyNodeToSymbol(UNWARP_NEW_NODE, const void *Symbol, const void *From,
                                           size_t Bytes, size_t Offset, enum cudaMemcpyKind Kind);
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(UNWARP_NEW_NODE, void *To, const void *Symbol,
                                             size_t Bytes, size_t Offset, enum cudaMemcpyKind Kind);
cudaError_t cudaGraphAddMemsetNode(UNWARP_NEW_NODE, const struct cudaMemsetParams *Params);
cudaError_t cudaGraphAddHostNode(UNWARP_NEW_NODE, const struct cudaHostNodeParams *Params);
cudaError_t cudaGraphAddChildGraphNode(UNWARP_NEW_NODE, cudaGraph_t Child);
cudaError_t cudaGraphAddEventRecordNode(UNWARP_NEW_NODE, cudaEvent_t Event);
cudaError_t cudaGraphAddEventWaitNode(UNWARP_NEW_NODE, cudaEvent_t Event);
cudaError_t cudaGraphAddMemAllocNode(UNWARP_NEW_NODE, struct cudaMemAllocNodeParams *Params);
cudaError_t cudaGraphAddMemFreeNode(UNWARP_NEW_NODE, void *Pointer);
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t Node, struct cudaKernelNodeParams *Params);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t Node, struct cudaMemcpy3DParms *Params);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t Node, struct cudaMemsetParams *Params);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t Node, struct cudaHostNodeParams *Params);
cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t Node,
                                           struct cudaMemAllocNodeParams *Params);
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t Node, void *Pointer);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t Node, cudaGraph_t *Child);
cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t Node, struct cudaGraphNodeParams *Params);
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t Node,
                                         const struct cudaKernelNodeParams *Params);
cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t Node,
                                         const struct cudaMemcpy3DParms *Params);
cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t Node, void *To, const void *From,
                                           size_t Bytes, enum cudaMemcpyKind Kind);
cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t Node,
                                         const struct cudaMemsetParams *Params);
cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t Node,
                                       const struct cudaHostNodeParams *Params);
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t Node, const void *Symbol,
                                                 const void *From, size_t Bytes, size_t Offset,
                                                 enum cudaMemcpyKind Kind);
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t Node, void *To,
                                                   const void *Symbol, size_t Bytes, size_t Offset,
                                                   enum cudaMemcpyKind Kind);
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t Node, cudaEvent_t *Event);
cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t Node, cudaEvent_t Event);
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t Node, cudaEvent_t *Event);
cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t Node, cudaEvent_t Event);
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t Node, cudaKernelNodeAttrID Attribute,
                                            cudaKernelNodeAttrValue *Value);
cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t Node, cudaKernelNodeAttrID Attribute,
                                            const cudaKernelNodeAttrValue *Value);
cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t To, cudaGraphNode_t From);

/* Executable graphs */
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                 unsigned long long Flags UNWARP_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                          unsigned long long Flags UNWARP_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                           cudaGraphInstantiateParams *Params);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t Exec);
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t Exec, unsigned long long *Flags);
cudaError_t cudaGraphUpload(cudaGraphExec_t Exec, cudaStream_t Stream);
cudaError_t cudaGraphLaunch(cudaGraphExec_t Exec, cudaStream_t Stream);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t Exec, cudaGraph_t Graph,
                                cudaGraphExecUpdateResultInfo *Info);
cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                       struct cudaGraphNodeParams *Params);
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                             const struct cudaKernelNodeParams *Params);
cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                             const struct cudaMemcpy3DParms *Params);
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t Exec, cudaGraphNode_t Node, void *To,
                                               const void *From, size_t Bytes,
                                               enum cudaMemcpyKind Kind);
cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                             const struct cudaMemsetParams *Params);
cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                           const struct cudaHostNodeParams *Params);
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                                     const void *Symbol, const void *From,
                                                     size_t Bytes, size_t Offset,
                                                     enum cudaMemcpyKind Kind);
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                                       void *To, const void *Symbol, size_t Bytes,
                                                       size_t Offset, enum cudaMemcpyKind Kind);
cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                                 cudaGraph_t Child);
cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                                 cudaEvent_t Event);
cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                               cudaEvent_t Event);
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t Exec, cudaGraphNode_t Node, unsigned *Enabled);
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t Exec, cudaGraphNode_t Node, unsigned Enabled);
cudaError_t cudaDeviceGetGraphMemAttribute(int Ordinal, enum cudaGraphMemAttributeType Attribute,
                                           void *Value);
cudaError_t cudaDeviceSetGraphMemAttribute(int Ordinal, enum cudaGraphMemAttributeType Attribute,
                                           void *Value);
cudaError_t cudaDeviceGraphMemTrim(int Ordinal);

UNWARP_END_C

#endif
