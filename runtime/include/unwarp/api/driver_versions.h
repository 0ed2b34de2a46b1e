/* Part of cuda.h: the names that say which version of a call they mean. */
#ifndef UNWARP_API_DRIVER_VERSIONS_H
#define UNWARP_API_DRIVER_VERSIONS_H

UNWARP_BEGIN_C

/* Other versions of calls */
CUresult cuGetProcAddress_v1(const char *Name, void **Function, int Version, cuuint64_t Flags);
CUresult cuCtxCreate_v3(CUcontext *Context, CUexecAffinityParam *Affinities, int Count,
                        unsigned Flags, CUdevice Device);
CUresult cuMemAdvise_v1(CUdeviceptr Pointer, size_t Bytes, CUmem_advise Advice, CUdevice Device);
CUresult cuMemPrefetchAsync_v1(CUdeviceptr Pointer, size_t Bytes, CUdevice Device, CUstream Stream);
CUresult cuMemcpyBatchAsync_v1(CUdeviceptr *To, CUdeviceptr *From, size_t *Bytes, size_t Count,
                               CUmemcpyAttributes *Attributes, size_t *Starts,
                               size_t AttributeCount, size_t *Failed, CUstream Stream);
CUresult cuMemcpy3DBatchAsync_v1(size_t Count, CUDA_MEMCPY3D_BATCH_OP *Copies, size_t *Failed,
                                 unsigned long long Flags, CUstream Stream);
CUresult cuStreamGetCtx_v2(CUstream Stream, CUcontext *Context, CUgreenCtx *Green);
CUresult cuStreamGetCaptureInfo_v1(CUstream Stream, CUstreamCaptureStatus *Status, cuuint64_t *Id);
CUresult cuStreamGetCaptureInfo_v2(CUstream Stream, CUstreamCaptureStatus *Status, cuuint64_t *Id,
                                   CUgraph *Graph, const CUgraphNode **After, size_t *Count);
CUresult cuStreamUpdateCaptureDependencies_v1(CUstream Stream, CUgraphNode *After, size_t Count,
                                              unsigned Flags);
CUresult cuGraphAddDependencies_v1(CUgraph Graph, const CUgraphNode *From, const CUgraphNode *To,
                                   size_t Count);
CUresult cuGraphRemoveDependencies_v1(CUgraph Graph, const CUgraphNode *From, const CUgraphNode *To,
                                      size_t Count);
CUresult cuGraphGetEdges_v1(CUgraph Graph, CUgraphNode *From, CUgraphNode *To, size_t *Count);
CUresult cuGraphNodeGetDependencies_v1(CUgraphNode Node, CUgraphNode *Nodes, size_t *Count);
CUresult cuGraphNodeGetDependentNodes_v1(CUgraphNode Node, CUgraphNode *Nodes, size_t *Count);
CUresult cuGraphAddNode_v1(UNWARP_NEW_DRIVER_NODE, CUgraphNodeParams *Params);
CUresult cuGraphAddKernelNode_v1(UNWARP_NEW_DRIVER_NODE, const CUDA_KERNEL_NODE_PARAMS_v1 *Params);
CUresult cuGraphKernelNodeGetParams_v1(CUgraphNode Node, CUDA_KERNEL_NODE_PARAMS_v1 *Params);
CUresult cuGraphKernelNodeSetParams_v1(CUgraphNode Node, const CUDA_KERNEL_NODE_PARAMS_v1 *Params);
CUresult cuGraphExecKernelNodeSetParams_v1(CUgraphExec Exec, CUgraphNode Node,
                                           const CUDA_KERNEL_NODE_PARAMS_v1 *Params);
CUresult cuGraphInstantiate_v2(CUgraphExec *Exec, CUgraph Graph, CUgraphNode *ErrorNode, char *Log,
                               size_t LogBytes);
CUresult cuGraphExecUpdate_v1(CUgraphExec Exec, CUgraph Graph, CUgraphNode *ErrorNode,
                              CUgraphExecUpdateResult *Result);

/* The plain names of these are overloaded. */
CUresult cuDeviceTotalMem_v2(size_t *Bytes, CUdevice Device);
CUresult cuMemGetInfo_v2(size_t *Free, size_t *Total);
CUresult cuModuleGetGlobal_v2(CUdeviceptr *Pointer, size_t *Bytes, CUmodule Module,
                              const char *Name);

UNWARP_END_C

/* These are the versions that the plain names mean. */
#define cuArray3DCreate_v2 cuArray3DCreate
#define cuArray3DGetDescriptor_v2 cuArray3DGetDescriptor
#define cuArrayCreate_v2 cuArrayCreate
#define cuArrayGetDescriptor_v2 cuArrayGetDescriptor
#define cuCtxDestroy_v2 cuCtxDestroy
#define cuCtxPopCurrent_v2 cuCtxPopCurrent
#define cuCtxPushCurrent_v2 cuCtxPushCurrent
#define cuDeviceGetUuid_v2 cuDeviceGetUuid
#define cuDevicePrimaryCtxRelease_v2 cuDevicePrimaryCtxRelease
#define cuDevicePrimaryCtxReset_v2 cuDevicePrimaryCtxReset
#define cuDevicePrimaryCtxSetFlags_v2 cuDevicePrimaryCtxSetFlags
#define cuEventDestroy_v2 cuEventDestroy
#define cuEventElapsedTime_v2 cuEventElapsedTime
#define cuGetProcAddress_v2 cuGetProcAddress
#define cuGraphAddDependencies_v2 cuGraphAddDependencies
#define cuGraphAddKernelNode_v2 cuGraphAddKernelNode
#define cuGraphAddNode_v2 cuGraphAddNode
#define cuGraphExecKernelNodeSetParams_v2 cuGraphExecKernelNodeSetParams
#define cuGraphExecUpdate_v2 cuGraphExecUpdate
#define cuGraphGetEdges_v2 cuGraphGetEdges
#define cuGraphKernelNodeGetParams_v2 cuGraphKernelNodeGetParams
#define cuGraphKernelNodeSetParams_v2 cuGraphKernelNodeSetParams
#define cuGraphNodeGetDependencies_v2 cuGraphNodeGetDependencies
#define cuGraphNodeGetDependentNodes_v2 cuGraphNodeGetDependentNodes
#define cuGraphRemoveDependencies_v2 cuGraphRemoveDependencies
#define cuLinkAddData_v2 cuLinkAddData
#define cuLinkAddFile_v2 cuLinkAddFile
#define cuLinkCreate_v2 cuLinkCreate
#define cuMemAdvise_v2 cuMemAdvise
#define cuMemAlloc_v2 cuMemAlloc
#define cuMemAllocHost_v2 cuMemAllocHost
#define cuMemAllocPitch_v2 cuMemAllocPitch
#define cuMemFree_v2 cuMemFree
#define cuMemGetAddressRange_v2 cuMemGetAddressRange
#define cuMemHostGetDevicePointer_v2 cuMemHostGetDevicePointer
#define cuMemHostRegister_v2 cuMemHostRegister
#define cuMemPrefetchAsync_v2 cuMemPrefetchAsync
#define cuMemcpy2D_v2 cuMemcpy2D
#define cuMemcpy2DAsync_v2 cuMemcpy2DAsync
#define cuMemcpy2DUnaligned_v2 cuMemcpy2DUnaligned
#define cuMemcpy3D_v2 cuMemcpy3D
#define cuMemcpy3DAsync_v2 cuMemcpy3DAsync
#define cuMemcpy3DBatchAsync_v2 cuMemcpy3DBatchAsync
#define cuMemcpyAtoA_v2 cuMemcpyAtoA
#define cuMemcpyAtoD_v2 cuMemcpyAtoD
#define cuMemcpyAtoH_v2 cuMemcpyAtoH
#define cuMemcpyAtoHAsync_v2 cuMemcpyAtoHAsync
#define cuMemcpyBatchAsync_v2 cuMemcpyBatchAsync
#define cuMemcpyDtoA_v2 cuMemcpyDtoA
#define cuMemcpyDtoD_v2 cuMemcpyDtoD
#define cuMemcpyDtoDAsync_v2 cuMemcpyDtoDAsync
#define cuMemcpyDtoH_v2 cuMemcpyDtoH
#define cuMemcpyDtoHAsync_v2 cuMemcpyDtoHAsync
#define cuMemcpyHtoA_v2 cuMemcpyHtoA
#define cuMemcpyHtoAAsync_v2 cuMemcpyHtoAAsync
#define cuMemcpyHtoD_v2 cuMemcpyHtoD
#define cuMemcpyHtoDAsync_v2 cuMemcpyHtoDAsync
#define cuMemsetD16_v2 cuMemsetD16
#define cuMemsetD2D16_v2 cuMemsetD2D16
#define cuMemsetD2D32_v2 cuMemsetD2D32
#define cuMemsetD2D8_v2 cuMemsetD2D8
#define cuMemsetD32_v2 cuMemsetD32
#define cuMemsetD8_v2 cuMemsetD8
#define cuStreamBatchMemOp_v2 cuStreamBatchMemOp
#define cuStreamBeginCapture_v2 cuStreamBeginCapture
#define cuStreamDestroy_v2 cuStreamDestroy
#define cuStreamGetCaptureInfo_v3 cuStreamGetCaptureInfo
#define cuStreamUpdateCaptureDependencies_v2 cuStreamUpdateCaptureDependencies
#define cuStreamWaitValue32_v2 cuStreamWaitValue32
#define cuStreamWaitValue64_v2 cuStreamWaitValue64
#define cuStreamWriteValue32_v2 cuStreamWriteValue32
#define cuStreamWriteValue64_v2 cuStreamWriteValue64
#define cuTexRefSetAddress_v2 cuTexRefSetAddress
#define cuTexRefSetAddress2D_v3 cuTexRefSetAddress2D

#endif
