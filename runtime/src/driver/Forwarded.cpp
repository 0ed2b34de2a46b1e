// The driver's calls that are the runtime's under other names, and those that a GPU of compute
// capability 8.0 refuses.

#include "driver/StreamCall.h"
#include "support/DefineCall.h"

#include <cudaProfiler.h>
#include <cuda_profiler_api.h>

#include <bit>

using namespace unwarp;

namespace {

/// The two interfaces' enumerations have the same values, and these structures the same layout.
template <class To, class From> To asRuntimeType(From Value) {
  using ToTarget = std::remove_pointer_t<To>;
  using FromTarget = std::remove_pointer_t<From>;
  if constexpr (std::is_pointer_v<To> && std::is_pointer_v<From> && std::is_object_v<ToTarget> &&
                std::is_object_v<FromTarget>)
    if constexpr (requires { sizeof(ToTarget) + sizeof(FromTarget); })
      static_assert(sizeof(ToTarget) == sizeof(FromTarget));
  if constexpr (std::is_integral_v<To>)
    return To{Value};
  else if constexpr (std::is_pointer_v<To> && std::is_pointer_v<From>)
    return reinterpret_cast<To>(Value);
  else
    return std::bit_cast<To>(Value);
}

template <class... Wanted, class... Given>
auto callTo(cudaError_t (*Function)(Wanted...), Given... Values) {
  return [=] { return Function(asRuntimeType<Wanted>(Values)...); };
}

} // namespace

#define UNWARP_IN_CONTEXT(name, runtime)                                                           \
  UNWARP_DEFINE_CALL(name, onStream(callTo(runtime, Values...), Values...))
#define UNWARP_ANY_CONTEXT(name, runtime)                                                          \
  UNWARP_DEFINE_CALL(name, anyContext(callTo(runtime, Values...)))
#define UNWARP_REFUSED(name)                                                                       \
  UNWARP_DEFINE_CALL(name, afterInit([] { return cudaErrorNotSupported; }))

// Devices and contexts
UNWARP_ANY_CONTEXT(cuDeviceGetCount, cudaGetDeviceCount)
UNWARP_ANY_CONTEXT(cuDeviceGetAttribute, cudaDeviceGetAttribute)
UNWARP_ANY_CONTEXT(cuDeviceGetPCIBusId, cudaDeviceGetPCIBusId)
UNWARP_ANY_CONTEXT(cuDeviceGetByPCIBusId, cudaDeviceGetByPCIBusId)
UNWARP_ANY_CONTEXT(cuDeviceCanAccessPeer, cudaDeviceCanAccessPeer)
UNWARP_ANY_CONTEXT(cuDeviceGetP2PAttribute, cudaDeviceGetP2PAttribute)
UNWARP_IN_CONTEXT(cuCtxGetDevice, cudaGetDevice)
UNWARP_IN_CONTEXT(cuCtxSetFlags, cudaSetDeviceFlags)
UNWARP_IN_CONTEXT(cuCtxSynchronize, cudaDeviceSynchronize)
UNWARP_IN_CONTEXT(cuCtxGetLimit, cudaDeviceGetLimit)
UNWARP_IN_CONTEXT(cuCtxSetLimit, cudaDeviceSetLimit)
UNWARP_IN_CONTEXT(cuCtxGetCacheConfig, cudaDeviceGetCacheConfig)
UNWARP_IN_CONTEXT(cuCtxSetCacheConfig, cudaDeviceSetCacheConfig)
UNWARP_IN_CONTEXT(cuCtxGetSharedMemConfig, cudaDeviceGetSharedMemConfig)
UNWARP_IN_CONTEXT(cuCtxSetSharedMemConfig, cudaDeviceSetSharedMemConfig)
UNWARP_IN_CONTEXT(cuCtxGetStreamPriorityRange, cudaDeviceGetStreamPriorityRange)
UNWARP_IN_CONTEXT(cuCtxResetPersistingL2Cache, cudaCtxResetPersistingL2Cache)
UNWARP_IN_CONTEXT(cuFlushGPUDirectRDMAWrites, cudaDeviceFlushGPUDirectRDMAWrites)
UNWARP_IN_CONTEXT(cuProfilerStart, cudaProfilerStart)
UNWARP_IN_CONTEXT(cuProfilerStop, cudaProfilerStop)

// Memory
UNWARP_IN_CONTEXT(cuMemGetInfo_v2, cudaMemGetInfo)
UNWARP_IN_CONTEXT(cuMemFree, cudaFree)
UNWARP_IN_CONTEXT(cuMemAllocAsync, cudaMallocAsync)
UNWARP_IN_CONTEXT(cuMemAllocFromPoolAsync, cudaMallocFromPoolAsync)
UNWARP_IN_CONTEXT(cuMemFreeAsync, cudaFreeAsync)
UNWARP_IN_CONTEXT(cuMemAllocHost, cudaMallocHost)
UNWARP_IN_CONTEXT(cuMemHostAlloc, cudaHostAlloc)
UNWARP_IN_CONTEXT(cuMemFreeHost, cudaFreeHost)
UNWARP_IN_CONTEXT(cuMemHostRegister, cudaHostRegister)
UNWARP_IN_CONTEXT(cuMemHostUnregister, cudaHostUnregister)
UNWARP_IN_CONTEXT(cuMemHostGetDevicePointer, cudaHostGetDevicePointer)
UNWARP_IN_CONTEXT(cuMemHostGetFlags, cudaHostGetFlags)
UNWARP_IN_CONTEXT(cuMemAdvise, cudaMemAdvise)
UNWARP_IN_CONTEXT(cuMemPrefetchAsync, cudaMemPrefetchAsync)
UNWARP_IN_CONTEXT(cuMemPrefetchBatchAsync, cudaMemPrefetchBatchAsync)
UNWARP_IN_CONTEXT(cuMemDiscardBatchAsync, cudaMemDiscardBatchAsync)
UNWARP_IN_CONTEXT(cuMemDiscardAndPrefetchBatchAsync, cudaMemDiscardAndPrefetchBatchAsync)
UNWARP_IN_CONTEXT(cuMemRangeGetAttribute, cudaMemRangeGetAttribute)
UNWARP_IN_CONTEXT(cuMemRangeGetAttributes, cudaMemRangeGetAttributes)
UNWARP_IN_CONTEXT(cuStreamAttachMemAsync, cudaStreamAttachMemAsync)
UNWARP_IN_CONTEXT(cuMemcpyBatchAsync, cudaMemcpyBatchAsync)
UNWARP_IN_CONTEXT(cuMemcpy3DBatchAsync, cudaMemcpy3DBatchAsync)
UNWARP_IN_CONTEXT(cuArrayGetPlane, cudaArrayGetPlane)
UNWARP_IN_CONTEXT(cuArrayGetMemoryRequirements, cudaArrayGetMemoryRequirements)
UNWARP_IN_CONTEXT(cuMipmappedArrayGetMemoryRequirements, cudaMipmappedArrayGetMemoryRequirements)
UNWARP_IN_CONTEXT(cuTexObjectGetResourceViewDesc, cudaGetTextureObjectResourceViewDesc)
UNWARP_ANY_CONTEXT(cuMemPoolCreate, cudaMemPoolCreate)
UNWARP_ANY_CONTEXT(cuMemPoolDestroy, cudaMemPoolDestroy)
UNWARP_ANY_CONTEXT(cuMemPoolTrimTo, cudaMemPoolTrimTo)
UNWARP_ANY_CONTEXT(cuMemPoolGetAttribute, cudaMemPoolGetAttribute)
UNWARP_ANY_CONTEXT(cuMemPoolSetAttribute, cudaMemPoolSetAttribute)
UNWARP_ANY_CONTEXT(cuMemPoolGetAccess, cudaMemPoolGetAccess)
UNWARP_ANY_CONTEXT(cuMemPoolSetAccess, cudaMemPoolSetAccess)
UNWARP_ANY_CONTEXT(cuDeviceGetDefaultMemPool, cudaDeviceGetDefaultMemPool)
UNWARP_ANY_CONTEXT(cuDeviceGetMemPool, cudaDeviceGetMemPool)
UNWARP_ANY_CONTEXT(cuDeviceSetMemPool, cudaDeviceSetMemPool)
UNWARP_ANY_CONTEXT(cuMemGetDefaultMemPool, cudaMemGetDefaultMemPool)
UNWARP_ANY_CONTEXT(cuMemGetMemPool, cudaMemGetMemPool)
UNWARP_ANY_CONTEXT(cuMemSetMemPool, cudaMemSetMemPool)

// Streams and events
UNWARP_IN_CONTEXT(cuStreamCreate, cudaStreamCreateWithFlags)
UNWARP_IN_CONTEXT(cuStreamCreateWithPriority, cudaStreamCreateWithPriority)
UNWARP_IN_CONTEXT(cuStreamDestroy, cudaStreamDestroy)
UNWARP_IN_CONTEXT(cuStreamQuery, cudaStreamQuery)
UNWARP_IN_CONTEXT(cuStreamSynchronize, cudaStreamSynchronize)
UNWARP_IN_CONTEXT(cuStreamWaitEvent, cudaStreamWaitEvent)
UNWARP_IN_CONTEXT(cuStreamGetFlags, cudaStreamGetFlags)
UNWARP_IN_CONTEXT(cuStreamGetPriority, cudaStreamGetPriority)
UNWARP_IN_CONTEXT(cuStreamGetDevice, cudaStreamGetDevice)
UNWARP_IN_CONTEXT(cuStreamGetId, cudaStreamGetId)
UNWARP_IN_CONTEXT(cuStreamGetAttribute, cudaStreamGetAttribute)
UNWARP_IN_CONTEXT(cuStreamSetAttribute, cudaStreamSetAttribute)
UNWARP_IN_CONTEXT(cuStreamCopyAttributes, cudaStreamCopyAttributes)
UNWARP_IN_CONTEXT(cuLaunchHostFunc, cudaLaunchHostFunc)
UNWARP_IN_CONTEXT(cuEventCreate, cudaEventCreateWithFlags)
UNWARP_IN_CONTEXT(cuEventDestroy, cudaEventDestroy)
UNWARP_IN_CONTEXT(cuEventRecord, cudaEventRecord)
UNWARP_IN_CONTEXT(cuEventRecordWithFlags, cudaEventRecordWithFlags)
UNWARP_IN_CONTEXT(cuEventQuery, cudaEventQuery)
UNWARP_IN_CONTEXT(cuEventSynchronize, cudaEventSynchronize)
UNWARP_IN_CONTEXT(cuEventElapsedTime, cudaEventElapsedTime)

// Kernels and libraries
UNWARP_IN_CONTEXT(cuFuncSetAttribute, cudaFuncSetAttribute)
UNWARP_IN_CONTEXT(cuFuncSetCacheConfig, cudaFuncSetCacheConfig)
UNWARP_IN_CONTEXT(cuFuncSetSharedMemConfig, cudaFuncSetSharedMemConfig)
UNWARP_IN_CONTEXT(cuFuncGetName, cudaFuncGetName)
UNWARP_IN_CONTEXT(cuFuncGetParamInfo, cudaFuncGetParamInfo)
UNWARP_IN_CONTEXT(cuKernelGetFunction, cudaGetFuncBySymbol)
UNWARP_IN_CONTEXT(cuOccupancyMaxActiveBlocksPerMultiprocessor,
                  cudaOccupancyMaxActiveBlocksPerMultiprocessor)
UNWARP_IN_CONTEXT(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
                  cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
UNWARP_IN_CONTEXT(cuOccupancyAvailableDynamicSMemPerBlock,
                  cudaOccupancyAvailableDynamicSMemPerBlock)
UNWARP_IN_CONTEXT(cuLibraryGetGlobal, cudaLibraryGetGlobal)
UNWARP_ANY_CONTEXT(cuLibraryLoadData, cudaLibraryLoadData)
UNWARP_ANY_CONTEXT(cuLibraryLoadFromFile, cudaLibraryLoadFromFile)
UNWARP_ANY_CONTEXT(cuLibraryUnload, cudaLibraryUnload)
UNWARP_ANY_CONTEXT(cuLibraryGetKernel, cudaLibraryGetKernel)
UNWARP_ANY_CONTEXT(cuLibraryGetKernelCount, cudaLibraryGetKernelCount)
UNWARP_ANY_CONTEXT(cuLibraryEnumerateKernels, cudaLibraryEnumerateKernels)
UNWARP_ANY_CONTEXT(cuLibraryGetManaged, cudaLibraryGetManaged)
UNWARP_ANY_CONTEXT(cuKernelGetName, cudaFuncGetName)
UNWARP_ANY_CONTEXT(cuKernelGetParamInfo, cudaFuncGetParamInfo)
UNWARP_ANY_CONTEXT(cuModuleGetFunctionCount, cudaLibraryGetKernelCount)
UNWARP_ANY_CONTEXT(cuModuleEnumerateFunctions, cudaLibraryEnumerateKernels)

// Capture and graphs
UNWARP_IN_CONTEXT(cuStreamBeginCapture, cudaStreamBeginCapture)
UNWARP_IN_CONTEXT(cuStreamBeginCaptureToGraph, cudaStreamBeginCaptureToGraph)
UNWARP_IN_CONTEXT(cuStreamEndCapture, cudaStreamEndCapture)
UNWARP_IN_CONTEXT(cuStreamIsCapturing, cudaStreamIsCapturing)
UNWARP_IN_CONTEXT(cuStreamGetCaptureInfo, cudaStreamGetCaptureInfo)
UNWARP_IN_CONTEXT(cuStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies)
UNWARP_IN_CONTEXT(cuGraphInstantiate, cudaGraphInstantiate)
UNWARP_IN_CONTEXT(cuGraphInstantiateWithFlags, cudaGraphInstantiateWithFlags)
UNWARP_IN_CONTEXT(cuGraphInstantiateWithParams, cudaGraphInstantiateWithParams)
UNWARP_IN_CONTEXT(cuGraphUpload, cudaGraphUpload)
UNWARP_IN_CONTEXT(cuGraphLaunch, cudaGraphLaunch)
UNWARP_ANY_CONTEXT(cuThreadExchangeStreamCaptureMode, cudaThreadExchangeStreamCaptureMode)
UNWARP_ANY_CONTEXT(cuGraphCreate, cudaGraphCreate)
UNWARP_ANY_CONTEXT(cuGraphClone, cudaGraphClone)
UNWARP_ANY_CONTEXT(cuGraphDestroy, cudaGraphDestroy)
UNWARP_ANY_CONTEXT(cuGraphDestroyNode, cudaGraphDestroyNode)
UNWARP_ANY_CONTEXT(cuGraphAddDependencies, cudaGraphAddDependencies)
UNWARP_ANY_CONTEXT(cuGraphRemoveDependencies, cudaGraphRemoveDependencies)
UNWARP_ANY_CONTEXT(cuGraphGetNodes, cudaGraphGetNodes)
UNWARP_ANY_CONTEXT(cuGraphGetRootNodes, cudaGraphGetRootNodes)
UNWARP_ANY_CONTEXT(cuGraphGetEdges, cudaGraphGetEdges)
UNWARP_ANY_CONTEXT(cuGraphNodeGetType, cudaGraphNodeGetType)
UNWARP_ANY_CONTEXT(cuGraphNodeGetDependencies, cudaGraphNodeGetDependencies)
UNWARP_ANY_CONTEXT(cuGraphNodeGetDependentNodes, cudaGraphNodeGetDependentNodes)
UNWARP_ANY_CONTEXT(cuGraphNodeFindInClone, cudaGraphNodeFindInClone)
UNWARP_ANY_CONTEXT(cuGraphDebugDotPrint, cudaGraphDebugDotPrint)
UNWARP_ANY_CONTEXT(cuUserObjectCreate, cudaUserObjectCreate)
UNWARP_ANY_CONTEXT(cuUserObjectRetain, cudaUserObjectRetain)
UNWARP_ANY_CONTEXT(cuUserObjectRelease, cudaUserObjectRelease)
UNWARP_ANY_CONTEXT(cuGraphRetainUserObject, cudaGraphRetainUserObject)
UNWARP_ANY_CONTEXT(cuGraphReleaseUserObject, cudaGraphReleaseUserObject)
UNWARP_ANY_CONTEXT(cuGraphAddEmptyNode, cudaGraphAddEmptyNode)
UNWARP_ANY_CONTEXT(cuGraphAddHostNode, cudaGraphAddHostNode)
UNWARP_ANY_CONTEXT(cuGraphHostNodeGetParams, cudaGraphHostNodeGetParams)
UNWARP_ANY_CONTEXT(cuGraphHostNodeSetParams, cudaGraphHostNodeSetParams)
UNWARP_ANY_CONTEXT(cuGraphMemsetNodeGetParams, cudaGraphMemsetNodeGetParams)
UNWARP_ANY_CONTEXT(cuGraphMemsetNodeSetParams, cudaGraphMemsetNodeSetParams)
UNWARP_ANY_CONTEXT(cuGraphAddEventRecordNode, cudaGraphAddEventRecordNode)
UNWARP_ANY_CONTEXT(cuGraphEventRecordNodeGetEvent, cudaGraphEventRecordNodeGetEvent)
UNWARP_ANY_CONTEXT(cuGraphEventRecordNodeSetEvent, cudaGraphEventRecordNodeSetEvent)
UNWARP_ANY_CONTEXT(cuGraphAddEventWaitNode, cudaGraphAddEventWaitNode)
UNWARP_ANY_CONTEXT(cuGraphEventWaitNodeGetEvent, cudaGraphEventWaitNodeGetEvent)
UNWARP_ANY_CONTEXT(cuGraphEventWaitNodeSetEvent, cudaGraphEventWaitNodeSetEvent)
UNWARP_ANY_CONTEXT(cuGraphAddChildGraphNode, cudaGraphAddChildGraphNode)
UNWARP_ANY_CONTEXT(cuGraphChildGraphNodeGetGraph, cudaGraphChildGraphNodeGetGraph)
UNWARP_ANY_CONTEXT(cuGraphAddMemAllocNode, cudaGraphAddMemAllocNode)
UNWARP_ANY_CONTEXT(cuGraphMemAllocNodeGetParams, cudaGraphMemAllocNodeGetParams)
UNWARP_ANY_CONTEXT(cuGraphAddMemFreeNode, cudaGraphAddMemFreeNode)
UNWARP_ANY_CONTEXT(cuGraphMemFreeNodeGetParams, cudaGraphMemFreeNodeGetParams)
UNWARP_ANY_CONTEXT(cuGraphKernelNodeGetAttribute, cudaGraphKernelNodeGetAttribute)
UNWARP_ANY_CONTEXT(cuGraphKernelNodeSetAttribute, cudaGraphKernelNodeSetAttribute)
UNWARP_ANY_CONTEXT(cuGraphKernelNodeCopyAttributes, cudaGraphKernelNodeCopyAttributes)
UNWARP_ANY_CONTEXT(cuGraphExecDestroy, cudaGraphExecDestroy)
UNWARP_ANY_CONTEXT(cuGraphExecGetFlags, cudaGraphExecGetFlags)
UNWARP_ANY_CONTEXT(cuGraphExecUpdate, cudaGraphExecUpdate)
UNWARP_ANY_CONTEXT(cuGraphExecHostNodeSetParams, cudaGraphExecHostNodeSetParams)
UNWARP_ANY_CONTEXT(cuGraphExecChildGraphNodeSetParams, cudaGraphExecChildGraphNodeSetParams)
UNWARP_ANY_CONTEXT(cuGraphExecEventRecordNodeSetEvent, cudaGraphExecEventRecordNodeSetEvent)
UNWARP_ANY_CONTEXT(cuGraphExecEventWaitNodeSetEvent, cudaGraphExecEventWaitNodeSetEvent)
UNWARP_ANY_CONTEXT(cuGraphNodeGetEnabled, cudaGraphNodeGetEnabled)
UNWARP_ANY_CONTEXT(cuGraphNodeSetEnabled, cudaGraphNodeSetEnabled)
UNWARP_ANY_CONTEXT(cuDeviceGetGraphMemAttribute, cudaDeviceGetGraphMemAttribute)
UNWARP_ANY_CONTEXT(cuDeviceSetGraphMemAttribute, cudaDeviceSetGraphMemAttribute)
UNWARP_ANY_CONTEXT(cuDeviceGraphMemTrim, cudaDeviceGraphMemTrim)

// What the device's attributes say it lacks
UNWARP_REFUSED(cuTensorMapEncodeTiled)
UNWARP_REFUSED(cuTensorMapEncodeIm2col)
UNWARP_REFUSED(cuTensorMapEncodeIm2colWide)
UNWARP_REFUSED(cuTensorMapReplaceAddress)
UNWARP_REFUSED(cuOccupancyMaxActiveClusters)
UNWARP_REFUSED(cuOccupancyMaxPotentialClusterSize)
UNWARP_REFUSED(cuMulticastCreate)
UNWARP_REFUSED(cuMulticastAddDevice)
UNWARP_REFUSED(cuMulticastBindMem)
UNWARP_REFUSED(cuMulticastBindAddr)
UNWARP_REFUSED(cuMulticastUnbind)
UNWARP_REFUSED(cuMulticastGetGranularity)
UNWARP_REFUSED(cuDeviceGetDevResource)
UNWARP_REFUSED(cuCtxGetDevResource)
UNWARP_REFUSED(cuDevResourceGenerateDesc)
UNWARP_REFUSED(cuGreenCtxCreate)
UNWARP_REFUSED(cuGreenCtxDestroy)
UNWARP_REFUSED(cuGreenCtxGetId)
UNWARP_REFUSED(cuGreenCtxStreamCreate)
UNWARP_REFUSED(cuCtxFromGreenCtx)
UNWARP_REFUSED(cuMemPoolExportToShareableHandle)
UNWARP_REFUSED(cuMemPoolImportFromShareableHandle)
UNWARP_REFUSED(cuMemPoolExportPointer)
UNWARP_REFUSED(cuMemPoolImportPointer)
UNWARP_REFUSED(cuMemGetHandleForAddressRange)
UNWARP_REFUSED(cuLaunchCooperativeKernelMultiDevice)
UNWARP_REFUSED(cuDeviceGetLuid)
UNWARP_DEFINE_CALL(cuCtxGetExecAffinity, CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY)
