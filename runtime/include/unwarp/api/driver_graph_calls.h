/* Part of cuda.h: graphs and stream capture. */
#ifndef UNWARP_API_DRIVER_GRAPH_CALLS_H
#define UNWARP_API_DRIVER_GRAPH_CALLS_H

UNWARP_BEGIN_C

/* Stream capture */
CUresult cuStreamBeginCapture(CUstream Stream, CUstreamCaptureMode Mode);
CUresult cuStreamBeginCaptureToGraph(CUstream Stream, CUgraph Graph, const CUgraphNode *After,
                                     const CUgraphEdgeData *EdgeData, size_t Count,
                                     CUstreamCaptureMode Mode);
CUresult cuStreamEndCapture(CUstream Stream, CUgraph *Graph);
CUresult cuStreamIsCapturing(CUstream Stream, CUstreamCaptureStatus *Status);
CUresult cuStreamGetCaptureInfo(CUstream Stream, CUstreamCaptureStatus *Status, cuuint64_t *Id,
                                CUgraph *Graph, const CUgraphNode **After,
                                const CUgraphEdgeData **EdgeData, size_t *Count);
CUresult cuStreamUpdateCaptureDependencies(CUstream Stream, CUgraphNode *After,
                                           const CUgraphEdgeData *EdgeData, size_t Count,
                                           unsigned Flags);
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *Mode);

/* Graphs */
CUresult cuGraphCreate(CUgraph *Graph, unsigned Flags);
CUresult cuGraphClone(CUgraph *Clone, CUgraph Graph);
CUresult cuGraphDestroy(CUgraph Graph);
CUresult cuGraphDestroyNode(CUgraphNode Node);
CUresult cuGraphAddDependencies(CUgraph Graph, const CUgraphNode *From, const CUgraphNode *To,
                                const CUgraphEdgeData *EdgeData, size_t Count);
CUresult cuGraphRemoveDependencies(CUgraph Graph, const CUgraphNode *From, const CUgraphNode *To,
                                   const CUgraphEdgeData *EdgeData, size_t Count);
CUresult cuGraphGetNodes(CUgraph Graph, CUgraphNode *Nodes, size_t *Count);
CUresult cuGraphGetRootNodes(CUgraph Graph, CUgraphNode *Nodes, size_t *Count);
CUresult cuGraphGetEdges(CUgraph Graph, CUgraphNode *From, CUgraphNode *To,
                         CUgraphEdgeData *EdgeData, size_t *Count);
CUresult cuGraphNodeGetType(CUgraphNode Node, CUgraphNodeType *Type);
CUresult cuGraphNodeGetDependencies(CUgraphNode Node, CUgraphNode *Nodes, CUgraphEdgeData *EdgeData,
                                    size_t *Count);
CUresult cuGraphNodeGetDependentNodes(CUgraphNode Node, CUgraphNode *Nodes,
                                      CUgraphEdgeData *EdgeData, size_t *Count);
CUresult cuGraphNodeFindInClone(CUgraphNode *Found, CUgraphNode Node, CUgraph Clone);
CUresult cuGraphDebugDotPrint(CUgraph Graph, const char *Path, unsigned Flags);
CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle *Handle, CUgraph Graph,
                                        CUcontext Context, unsigned Default, unsigned Flags);
CUresult cuUserObjectCreate(CUuserObject *Object, void *Pointer, CUhostFn Destroy,
                            unsigned References, unsigned Flags);
CUresult cuUserObjectRetain(CUuserObject Object, unsigned Count);
CUresult cuUserObjectRelease(CUuserObject Object, unsigned Count);
CUresult cuGraphRetainUserObject(CUgraph Graph, CUuserObject Object, unsigned Count,
                                 unsigned Flags);
CUresult cuGraphReleaseUserObject(CUgraph Graph, CUuserObject Object, unsigned Count);

/* Graph nodes */
#define UNWARP_NEW_DRIVER_NODE                                                                     \
  CUgraphNode *Node, CUgraph Graph, const CUgraphNode *After, size_t Count
CUresult cuGraphAddNode(CUgraphNode *Node, CUgraph Graph, const CUgraphNode *After,
                        const CUgraphEdgeData *EdgeData, size_t Count, CUgraphNodeParams *Params);
CUresult cuGraphNodeSetParams(CUgraphNode Node, CUgraphNodeParams *Params);
CUresult cuGraphAddEmptyNode(UNWARP_NEW_DRIVER_NODE);
CUresult cuGraphAddKernelNode(UNWARP_NEW_DRIVER_NODE, const CUDA_KERNEL_NODE_PARAMS *Params);
CUresult cuGraphKernelNodeGetParams(CUgraphNode Node, CUDA_KERNEL_NODE_PARAMS *Params);
CUresult cuGraphKernelNodeSetParams(CUgraphNode Node, const CUDA_KERNEL_NODE_PARAMS *Params);
CUresult cuGraphAddMemcpyNode(UNWARP_NEW_DRIVER_NODE, const CUDA_MEMCPY3D *Params,
                              CUcontext Context);
CUresult cuGraphMemcpyNodeGetParams(CUgraphNode Node, CUDA_MEMCPY3D *Params);
CUresult cuGraphMemcpyNodeSetParams(CUgraphNode Node, const CUDA_MEMCPY3D *Params);
CUresult cuGraphAddMemsetNode(UNWARP_NEW_DRIVER_NODE, const CUDA_MEMSET_NODE_PARAMS *Params,
                              CUcontext Context);
CUresult cuGraphMemsetNodeGetParams(CUgraphNode Node, CUDA_MEMSET_NODE_PARAMS *Params);
CUresult cuGraphMemsetNodeSetParams(CUgraphNode Node, const CUDA_MEMSET_NODE_PARAMS *Params);
CUresult cuGraphAddHostNode(UNWARP_NEW_DRIVER_NODE, const CUDA_HOST_NODE_PARAMS *Params);
CUresult cuGraphHostNodeGetParams(CUgraphNode Node, CUDA_HOST_NODE_PARAMS *Params);
CUresult cuGraphHostNodeSetParams(CUgraphNode Node, const CUDA_HOST_NODE_PARAMS *Params);
CUresult cuGraphAddBatchMemOpNode(UNWARP_NEW_DRIVER_NODE,
                                  const CUDA_BATCH_MEM_OP_NODE_PARAMS *Params);
CUresult cuGraphBatchMemOpNodeGetParams(CUgraphNode Node, CUDA_BATCH_MEM_OP_NODE_PARAMS *Params);
CUresult cuGraphBatchMemOpNodeSetParams(CUgraphNode Node,
                                        const CUDA_BATCH_MEM_OP_NODE_PARAMS *Params);
CUresult cuGraphAddEventRecordNode(UNWARP_NEW_DRIVER_NODE, CUevent Event);
CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode Node, CUevent *Event);
CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode Node, CUevent Event);
CUresult cuGraphAddEventWaitNode(UNWARP_NEW_DRIVER_NODE, CUevent Event);
CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode Node, CUevent *Event);
CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode Node, CUevent Event);
CUresult cuGraphAddChildGraphNode(UNWARP_NEW_DRIVER_NODE, CUgraph Child);
CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode Node, CUgraph *Child);
CUresult cuGraphAddMemAllocNode(UNWARP_NEW_DRIVER_NODE, CUDA_MEM_ALLOC_NODE_PARAMS *Params);
CUresult cuGraphMemAllocNodeGetParams(CUgraphNode Node, CUDA_MEM_ALLOC_NODE_PARAMS *Params);
CUresult cuGraphAddMemFreeNode(UNWARP_NEW_DRIVER_NODE, CUdeviceptr Pointer);
CUresult cuGraphMemFreeNodeGetParams(CUgraphNode Node, CUdeviceptr *Pointer);
CUresult cuGraphKernelNodeGetAttribute(CUgraphNode Node, CUkernelNodeAttrID Attribute,
                                       CUkernelNodeAttrValue *Value);
CUresult cuGraphKernelNodeSetAttribute(CUgraphNode Node, CUkernelNodeAttrID Attribute,
                                       const CUkernelNodeAttrValue *Value);
CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode To, CUgraphNode From);

/* Executable graphs */
CUresult cuGraphInstantiate(CUgraphExec *Exec, CUgraph Graph, unsigned long long Flags);
CUresult cuGraphInstantiateWithFlags(CUgraphExec *Exec, CUgraph Graph, unsigned long long Flags);
CUresult cuGraphInstantiateWithParams(CUgraphExec *Exec, CUgraph Graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS *Params);
CUresult cuGraphExecDestroy(CUgraphExec Exec);
CUresult cuGraphExecGetFlags(CUgraphExec Exec, cuuint64_t *Flags);
CUresult cuGraphUpload(CUgraphExec Exec, CUstream Stream);
CUresult cuGraphLaunch(CUgraphExec Exec, CUstream Stream);
CUresult cuGraphExecUpdate(CUgraphExec Exec, CUgraph Graph, CUgraphExecUpdateResultInfo *Info);
CUresult cuGraphExecNodeSetParams(CUgraphExec Exec, CUgraphNode Node, CUgraphNodeParams *Params);
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec Exec, CUgraphNode Node,
                                        const CUDA_KERNEL_NODE_PARAMS *Params);
CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec Exec, CUgraphNode Node,
                                        const CUDA_MEMCPY3D *Params, CUcontext Context);
CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec Exec, CUgraphNode Node,
                                        const CUDA_MEMSET_NODE_PARAMS *Params, CUcontext Context);
CUresult cuGraphExecHostNodeSetParams(CUgraphExec Exec, CUgraphNode Node,
                                      const CUDA_HOST_NODE_PARAMS *Params);
CUresult cuGraphExecBatchMemOpNodeSetParams(CUgraphExec Exec, CUgraphNode Node,
                                            const CUDA_BATCH_MEM_OP_NODE_PARAMS *Params);
CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec Exec, CUgraphNode Node, CUgraph Child);
CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec Exec, CUgraphNode Node, CUevent Event);
CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec Exec, CUgraphNode Node, CUevent Event);
CUresult cuGraphNodeGetEnabled(CUgraphExec Exec, CUgraphNode Node, unsigned *Enabled);
CUresult cuGraphNodeSetEnabled(CUgraphExec Exec, CUgraphNode Node, unsigned Enabled);
CUresult cuDeviceGetGraphMemAttribute(CUdevice Device, CUgraphMem_attribute Attribute, void *Value);
CUresult cuDeviceSetGraphMemAttribute(CUdevice Device, CUgraphMem_attribute Attribute, void *Value);
CUresult cuDeviceGraphMemTrim(CUdevice Device);

UNWARP_END_C

#endif
