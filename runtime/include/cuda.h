/* The CUDA driver interface, for C and C++. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <unwarp/api/enter.h>

#include <stdlib.h>
#include <unwarp/api/base.h>

#define CUDA_VERSION UNWARP_CUDA_VERSION
#define CUDAAPI
#define CUDA_CB

#include <unwarp/api/driver_api_types.h>

UNWARP_BEGIN_C

/* Errors, versions and devices */
CUresult cuGetErrorName(CUresult Error, const char **Name);
CUresult cuGetErrorString(CUresult Error, const char **Text);
CUresult cuInit(unsigned Flags);
CUresult cuDriverGetVersion(int *Version);
CUresult cuDeviceGetCount(int *Count);
CUresult cuDeviceGet(CUdevice *Device, int Ordinal);
CUresult cuDeviceGetName(char *Name, int Length, CUdevice Device);
CUresult cuDeviceGetUuid(CUuuid *Uuid, CUdevice Device);
CUresult cuDeviceTotalMem(size_t *Bytes, CUdevice Device);
CUresult cuDeviceGetAttribute(int *Value, CUdevice_attribute Attribute, CUdevice Device);
CUresult cuDeviceGetPCIBusId(char *Text, int Length, CUdevice Device);
CUresult cuDeviceCanAccessPeer(int *CanAccess, CUdevice Device, CUdevice Peer);
CUresult cuDeviceComputeCapability(int *Major, int *Minor, CUdevice Device);
CUresult cuDeviceGetProperties(CUdevprop *Properties, CUdevice Device);
CUresult cuDeviceGetByPCIBusId(CUdevice *Device, const char *Text);
CUresult cuDeviceGetLuid(char *Luid, unsigned *NodeMask, CUdevice Device);
CUresult cuDeviceGetP2PAttribute(int *Value, CUdevice_P2PAttribute Attribute, CUdevice Device,
                                 CUdevice Peer);
CUresult cuDeviceGetExecAffinitySupport(int *Supported, CUexecAffinityType Type, CUdevice Device);
CUresult cuFlushGPUDirectRDMAWrites(CUflushGPUDirectRDMAWritesTarget Target,
                                    CUflushGPUDirectRDMAWritesScope Scope);
CUresult cuGetProcAddress(const char *Name, void **Function, int Version, cuuint64_t Flags,
                          CUdriverProcAddressQueryResult *Outcome);

/* Contexts */
CUresult cuDevicePrimaryCtxRetain(CUcontext *Context, CUdevice Device);
CUresult cuDevicePrimaryCtxRelease(CUdevice Device);
CUresult cuDevicePrimaryCtxReset(CUdevice Device);
CUresult cuDevicePrimaryCtxSetFlags(CUdevice Device, unsigned Flags);
CUresult cuDevicePrimaryCtxGetState(CUdevice Device, unsigned *Flags, int *Active);
CUresult cuCtxCreate_v2(CUcontext *Context, unsigned Flags, CUdevice Device);
CUresult cuCtxCreate_v4(CUcontext *Context, CUctxCreateParams *Params, unsigned Flags,
                        CUdevice Device);
CUresult cuCtxDestroy(CUcontext Context);
CUresult cuCtxAttach(CUcontext *Context, unsigned Flags);
CUresult cuCtxDetach(CUcontext Context);
CUresult cuCtxPushCurrent(CUcontext Context);
CUresult cuCtxPopCurrent(CUcontext *Context);
CUresult cuCtxSetCurrent(CUcontext Context);
CUresult cuCtxGetCurrent(CUcontext *Context);
CUresult cuCtxGetDevice(CUdevice *Device);
CUresult cuCtxGetFlags(unsigned *Flags);
CUresult cuCtxGetApiVersion(CUcontext Context, unsigned *Version);
CUresult cuCtxSynchronize(void);
CUresult cuCtxGetLimit(size_t *Value, CUlimit Limit);
CUresult cuCtxSetLimit(CUlimit Limit, size_t Value);
CUresult cuCtxGetCacheConfig(CUfunc_cache *Config);
CUresult cuCtxSetCacheConfig(CUfunc_cache Config);
CUresult cuCtxGetStreamPriorityRange(int *Least, int *Greatest);
CUresult cuCtxEnablePeerAccess(CUcontext Peer, unsigned Flags);
CUresult cuCtxDisablePeerAccess(CUcontext Peer);
CUresult cuCtxSetFlags(unsigned Flags);
CUresult cuCtxGetId(CUcontext Context, unsigned long long *Id);
CUresult cuCtxGetDevice_v2(CUdevice *Device, CUcontext Context);
CUresult cuCtxSynchronize_v2(CUcontext Context);
CUresult cuCtxResetPersistingL2Cache(void);
CUresult cuCtxGetExecAffinity(CUexecAffinityParam *Affinity, CUexecAffinityType Type);
CUresult cuCtxGetSharedMemConfig(CUsharedconfig *Config);
CUresult cuCtxSetSharedMemConfig(CUsharedconfig Config);
CUresult cuCtxRecordEvent(CUcontext Context, CUevent Event);
CUresult cuCtxWaitEvent(CUcontext Context, CUevent Event);

/* Modules */
CUresult cuModuleLoad(CUmodule *Module, const char *Path);
CUresult cuModuleLoadData(CUmodule *Module, const void *Image);
CUresult cuModuleLoadDataEx(CUmodule *Module, const void *Image, unsigned Count,
                            CUjit_option *Options, void **Values);
CUresult cuModuleLoadFatBinary(CUmodule *Module, const void *Image);
CUresult cuModuleUnload(CUmodule Module);
CUresult cuModuleGetFunction(CUfunction *Function, CUmodule Module, const char *Name);
CUresult cuModuleGetGlobal(CUdeviceptr *Pointer, size_t *Bytes, CUmodule Module, const char *Name);
CUresult cuModuleGetFunctionCount(unsigned *Count, CUmodule Module);
CUresult cuModuleEnumerateFunctions(CUfunction *Functions, unsigned Count, CUmodule Module);
CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *Mode);
CUresult cuLinkCreate(unsigned Count, CUjit_option *Options, void **Values, CUlinkState *Link);
CUresult cuLinkAddData(CUlinkState Link, CUjitInputType Type, void *Image, size_t Bytes,
                       const char *Name, unsigned Count, CUjit_option *Options, void **Values);
CUresult cuLinkAddFile(CUlinkState Link, CUjitInputType Type, const char *Path, unsigned Count,
                       CUjit_option *Options, void **Values);
CUresult cuLinkComplete(CUlinkState Link, void **Image, size_t *Bytes);
CUresult cuLinkDestroy(CUlinkState Link);

/* Libraries */
CUresult cuLibraryLoadData(CUlibrary *Library, const void *Image, CUjit_option *Options,
                           void **Values, unsigned Count, CUlibraryOption *LibraryOptions,
                           void **LibraryValues, unsigned LibraryCount);
CUresult cuLibraryLoadFromFile(CUlibrary *Library, const char *Path, CUjit_option *Options,
                               void **Values, unsigned Count, CUlibraryOption *LibraryOptions,
                               void **LibraryValues, unsigned LibraryCount);
CUresult cuLibraryUnload(CUlibrary Library);
CUresult cuLibraryGetModule(CUmodule *Module, CUlibrary Library);
CUresult cuLibraryGetKernel(CUkernel *Kernel, CUlibrary Library, const char *Name);
CUresult cuLibraryGetKernelCount(unsigned *Count, CUlibrary Library);
CUresult cuLibraryEnumerateKernels(CUkernel *Kernels, unsigned Count, CUlibrary Library);
CUresult cuLibraryGetGlobal(CUdeviceptr *Pointer, size_t *Bytes, CUlibrary Library,
                            const char *Name);
CUresult cuLibraryGetManaged(CUdeviceptr *Pointer, size_t *Bytes, CUlibrary Library,
                             const char *Name);
CUresult cuKernelGetFunction(CUfunction *Function, CUkernel Kernel);
CUresult cuKernelGetLibrary(CUlibrary *Library, CUkernel Kernel);
CUresult cuKernelGetName(const char **Name, CUkernel Kernel);
CUresult cuKernelGetParamInfo(CUkernel Kernel, size_t Index, size_t *Offset, size_t *Bytes);
CUresult cuKernelGetAttribute(int *Value, CUfunction_attribute Attribute, CUkernel Kernel,
                              CUdevice Device);
CUresult cuKernelSetAttribute(CUfunction_attribute Attribute, int Value, CUkernel Kernel,
                              CUdevice Device);
CUresult cuKernelSetCacheConfig(CUkernel Kernel, CUfunc_cache Config, CUdevice Device);

/* Allocation */
CUresult cuMemGetInfo(size_t *Free, size_t *Total);
CUresult cuMemAlloc(CUdeviceptr *Pointer, size_t Bytes);
CUresult cuMemAllocPitch(CUdeviceptr *Pointer, size_t *Pitch, size_t RowBytes, size_t Rows,
                         unsigned ElementBytes);
CUresult cuMemAllocManaged(CUdeviceptr *Pointer, size_t Bytes, unsigned Flags);
CUresult cuMemAllocAsync(CUdeviceptr *Pointer, size_t Bytes, CUstream Stream);
CUresult cuMemFree(CUdeviceptr Pointer);
CUresult cuMemFreeAsync(CUdeviceptr Pointer, CUstream Stream);
CUresult cuMemAllocHost(void **Pointer, size_t Bytes);
CUresult cuMemHostAlloc(void **Pointer, size_t Bytes, unsigned Flags);
CUresult cuMemFreeHost(void *Pointer);
CUresult cuMemHostRegister(void *Pointer, size_t Bytes, unsigned Flags);
CUresult cuMemHostUnregister(void *Pointer);
CUresult cuMemHostGetDevicePointer(CUdeviceptr *Mapped, void *Pointer, unsigned Flags);
CUresult cuMemHostGetFlags(unsigned *Flags, void *Pointer);
CUresult cuMemGetAddressRange(CUdeviceptr *Base, size_t *Bytes, CUdeviceptr Pointer);
CUresult cuPointerGetAttribute(void *Value, CUpointer_attribute Attribute, CUdeviceptr Pointer);
CUresult cuPointerGetAttributes(unsigned Count, CUpointer_attribute *Attributes, void **Values,
                                CUdeviceptr Pointer);
CUresult cuPointerSetAttribute(const void *Value, CUpointer_attribute Attribute,
                               CUdeviceptr Pointer);

/* Managed memory */
CUresult cuMemAdvise(CUdeviceptr Pointer, size_t Bytes, CUmem_advise Advice,
                     CUmemLocation Location);
CUresult cuMemPrefetchAsync(CUdeviceptr Pointer, size_t Bytes, CUmemLocation Location,
                            unsigned Flags, CUstream Stream);
CUresult cuMemPrefetchBatchAsync(CUdeviceptr *Pointers, size_t *Bytes, size_t Count,
                                 CUmemLocation *Locations, size_t *Starts, size_t LocationCount,
                                 unsigned long long Flags, CUstream Stream);
CUresult cuMemDiscardBatchAsync(CUdeviceptr *Pointers, size_t *Bytes, size_t Count,
                                unsigned long long Flags, CUstream Stream);
CUresult cuMemDiscardAndPrefetchBatchAsync(CUdeviceptr *Pointers, size_t *Bytes, size_t Count,
                                           CUmemLocation *Locations, size_t *Starts,
                                           size_t LocationCount, unsigned long long Flags,
                                           CUstream Stream);
CUresult cuMemRangeGetAttribute(void *Value, size_t ValueBytes, CUmem_range_attribute Attribute,
                                CUdeviceptr Pointer, size_t Bytes);
CUresult cuMemRangeGetAttributes(void **Values, size_t *ValueBytes,
                                 CUmem_range_attribute *Attributes, size_t Count,
                                 CUdeviceptr Pointer, size_t Bytes);
CUresult cuStreamAttachMemAsync(CUstream Stream, CUdeviceptr Pointer, size_t Bytes, unsigned Flags);

/* Memory pools */
CUresult cuMemAllocFromPoolAsync(CUdeviceptr *Pointer, size_t Bytes, CUmemoryPool Pool,
                                 CUstream Stream);
CUresult cuMemPoolCreate(CUmemoryPool *Pool, const CUmemPoolProps *Properties);
CUresult cuMemPoolDestroy(CUmemoryPool Pool);
CUresult cuMemPoolTrimTo(CUmemoryPool Pool, size_t BytesToKeep);
CUresult cuMemPoolGetAttribute(CUmemoryPool Pool, CUmemPool_attribute Attribute, void *Value);
CUresult cuMemPoolSetAttribute(CUmemoryPool Pool, CUmemPool_attribute Attribute, void *Value);
CUresult cuMemPoolGetAccess(CUmemAccess_flags *Flags, CUmemoryPool Pool, CUmemLocation *Location);
CUresult cuMemPoolSetAccess(CUmemoryPool Pool, const CUmemAccessDesc *Accesses, size_t Count);
CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *Pool, CUdevice Device);
CUresult cuDeviceGetMemPool(CUmemoryPool *Pool, CUdevice Device);
CUresult cuDeviceSetMemPool(CUdevice Device, CUmemoryPool Pool);
CUresult cuMemGetDefaultMemPool(CUmemoryPool *Pool, CUmemLocation *Location,
                                CUmemAllocationType Type);
CUresult cuMemGetMemPool(CUmemoryPool *Pool, CUmemLocation *Location, CUmemAllocationType Type);
CUresult cuMemSetMemPool(CUmemLocation *Location, CUmemAllocationType Type, CUmemoryPool Pool);
CUresult cuMemPoolExportToShareableHandle(void *Shared, CUmemoryPool Pool,
                                          CUmemAllocationHandleType Type, unsigned long long Flags);
CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool *Pool, void *Shared,
                                            CUmemAllocationHandleType Type,
                                            unsigned long long Flags);
CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData *Shared, CUdeviceptr Pointer);
CUresult cuMemPoolImportPointer(CUdeviceptr *Pointer, CUmemoryPool Pool,
                                CUmemPoolPtrExportData *Shared);

/* Virtual memory */
CUresult cuMemGetAllocationGranularity(size_t *Bytes, const CUmemAllocationProp *Properties,
                                       CUmemAllocationGranularity_flags Option);
CUresult cuMemAddressReserve(CUdeviceptr *Pointer, size_t Bytes, size_t Alignment,
                             CUdeviceptr Wanted, unsigned long long Flags);
CUresult cuMemAddressFree(CUdeviceptr Pointer, size_t Bytes);
CUresult cuMemCreate(CUmemGenericAllocationHandle *Handle, size_t Bytes,
                     const CUmemAllocationProp *Properties, unsigned long long Flags);
CUresult cuMemRelease(CUmemGenericAllocationHandle Handle);
CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *Properties,
                                                CUmemGenericAllocationHandle Handle);
CUresult cuMemExportToShareableHandle(void *Shared, CUmemGenericAllocationHandle Handle,
                                      CUmemAllocationHandleType Type, unsigned long long Flags);
CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *Handle, void *Shared,
                                        CUmemAllocationHandleType Type);
CUresult cuMemMap(CUdeviceptr Pointer, size_t Bytes, size_t Offset,
                  CUmemGenericAllocationHandle Handle, unsigned long long Flags);
CUresult cuMemUnmap(CUdeviceptr Pointer, size_t Bytes);
CUresult cuMemSetAccess(CUdeviceptr Pointer, size_t Bytes, const CUmemAccessDesc *Accesses,
                        size_t Count);
CUresult cuMemGetAccess(unsigned long long *Flags, const CUmemLocation *Location,
                        CUdeviceptr Pointer);
CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *Handle, void *Pointer);
CUresult cuMemGetHandleForAddressRange(void *Shared, CUdeviceptr Pointer, size_t Bytes,
                                       CUmemRangeHandleType Type, unsigned long long Flags);

/* Copies and fills */
CUresult cuMemcpy(CUdeviceptr To, CUdeviceptr From, size_t Bytes);
CUresult cuMemcpyAsync(CUdeviceptr To, CUdeviceptr From, size_t Bytes, CUstream Stream);
CUresult cuMemcpyHtoD(CUdeviceptr To, const void *From, size_t Bytes);
CUresult cuMemcpyHtoDAsync(CUdeviceptr To, const void *From, size_t Bytes, CUstream Stream);
CUresult cuMemcpyDtoH(void *To, CUdeviceptr From, size_t Bytes);
CUresult cuMemcpyDtoHAsync(void *To, CUdeviceptr From, size_t Bytes, CUstream Stream);
CUresult cuMemcpyDtoD(CUdeviceptr To, CUdeviceptr From, size_t Bytes);
CUresult cuMemcpyDtoDAsync(CUdeviceptr To, CUdeviceptr From, size_t Bytes, CUstream Stream);
CUresult cuMemcpyPeer(CUdeviceptr To, CUcontext ToContext, CUdeviceptr From, CUcontext FromContext,
                      size_t Bytes);
CUresult cuMemcpyPeerAsync(CUdeviceptr To, CUcontext ToContext, CUdeviceptr From,
                           CUcontext FromContext, size_t Bytes, CUstream Stream);
CUresult cuMemcpy2D(const CUDA_MEMCPY2D *Copy);
CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *Copy);
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *Copy, CUstream Stream);
CUresult cuMemcpy3D(const CUDA_MEMCPY3D *Copy);
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *Copy, CUstream Stream);
CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *Copy);
CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *Copy, CUstream Stream);
CUresult cuMemcpyBatchAsync(CUdeviceptr *To, CUdeviceptr *From, size_t *Bytes, size_t Count,
                            CUmemcpyAttributes *Attributes, size_t *Starts, size_t AttributeCount,
                            CUstream Stream);
CUresult cuMemcpy3DBatchAsync(size_t Count, CUDA_MEMCPY3D_BATCH_OP *Copies,
                              unsigned long long Flags, CUstream Stream);
CUresult cuMemsetD8(CUdeviceptr To, unsigned char Value, size_t Count);
CUresult cuMemsetD16(CUdeviceptr To, unsigned short Value, size_t Count);
CUresult cuMemsetD32(CUdeviceptr To, unsigned Value, size_t Count);
CUresult cuMemsetD8Async(CUdeviceptr To, unsigned char Value, size_t Count, CUstream Stream);
CUresult cuMemsetD16Async(CUdeviceptr To, unsigned short Value, size_t Count, CUstream Stream);
CUresult cuMemsetD32Async(CUdeviceptr To, unsigned Value, size_t Count, CUstream Stream);
CUresult cuMemsetD2D8(CUdeviceptr To, size_t Pitch, unsigned char Value, size_t Count, size_t Rows);
CUresult cuMemsetD2D16(CUdeviceptr To, size_t Pitch, unsigned short Value, size_t Count,
                       size_t Rows);
CUresult cuMemsetD2D32(CUdeviceptr To, size_t Pitch, unsigned Value, size_t Count, size_t Rows);
CUresult cuMemsetD2D8Async(CUdeviceptr To, size_t Pitch, unsigned char Value, size_t Count,
                           size_t Rows, CUstream Stream);
CUresult cuMemsetD2D16Async(CUdeviceptr To, size_t Pitch, unsigned short Value, size_t Count,
                            size_t Rows, CUstream Stream);
CUresult cuMemsetD2D32Async(CUdeviceptr To, size_t Pitch, unsigned Value, size_t Count, size_t Rows,
                            CUstream Stream);

/* Streams and events */
CUresult cuStreamCreate(CUstream *Stream, unsigned Flags);
CUresult cuStreamCreateWithPriority(CUstream *Stream, unsigned Flags, int Priority);
CUresult cuStreamDestroy(CUstream Stream);
CUresult cuStreamQuery(CUstream Stream);
CUresult cuStreamSynchronize(CUstream Stream);
CUresult cuStreamWaitEvent(CUstream Stream, CUevent Event, unsigned Flags);
CUresult cuStreamAddCallback(CUstream Stream, CUstreamCallback Callback, void *UserData,
                             unsigned Flags);
CUresult cuStreamGetFlags(CUstream Stream, unsigned *Flags);
CUresult cuStreamGetPriority(CUstream Stream, int *Priority);
CUresult cuStreamGetCtx(CUstream Stream, CUcontext *Context);
CUresult cuStreamGetDevice(CUstream Stream, CUdevice *Device);
CUresult cuStreamGetId(CUstream Stream, unsigned long long *Id);
CUresult cuStreamGetAttribute(CUstream Stream, CUstreamAttrID Attribute, CUstreamAttrValue *Value);
CUresult cuStreamSetAttribute(CUstream Stream, CUstreamAttrID Attribute,
                              const CUstreamAttrValue *Value);
CUresult cuStreamCopyAttributes(CUstream To, CUstream From);
CUresult cuStreamWaitValue32(CUstream Stream, CUdeviceptr Pointer, cuuint32_t Value,
                             unsigned Flags);
CUresult cuStreamWaitValue64(CUstream Stream, CUdeviceptr Pointer, cuuint64_t Value,
                             unsigned Flags);
CUresult cuStreamWriteValue32(CUstream Stream, CUdeviceptr Pointer, cuuint32_t Value,
                              unsigned Flags);
CUresult cuStreamWriteValue64(CUstream Stream, CUdeviceptr Pointer, cuuint64_t Value,
                              unsigned Flags);
CUresult cuStreamBatchMemOp(CUstream Stream, unsigned Count, CUstreamBatchMemOpParams *Operations,
                            unsigned Flags);
CUresult cuLaunchHostFunc(CUstream Stream, CUhostFn Function, void *UserData);
CUresult cuEventCreate(CUevent *Event, unsigned Flags);
CUresult cuEventDestroy(CUevent Event);
CUresult cuEventRecord(CUevent Event, CUstream Stream);
CUresult cuEventRecordWithFlags(CUevent Event, CUstream Stream, unsigned Flags);
CUresult cuEventQuery(CUevent Event);
CUresult cuEventSynchronize(CUevent Event);
CUresult cuEventElapsedTime(float *Milliseconds, CUevent Start, CUevent End);

/* Kernels */
CUresult cuLaunchKernel(CUfunction Function, unsigned BlocksX, unsigned BlocksY, unsigned BlocksZ,
                        unsigned ThreadsX, unsigned ThreadsY, unsigned ThreadsZ,
                        unsigned SharedBytes, CUstream Stream, void **Arguments, void **Extra);
CUresult cuLaunchCooperativeKernel(CUfunction Function, unsigned BlocksX, unsigned BlocksY,
                                   unsigned BlocksZ, unsigned ThreadsX, unsigned ThreadsY,
                                   unsigned ThreadsZ, unsigned SharedBytes, CUstream Stream,
                                   void **Arguments);
CUresult cuLaunchKernelEx(const CUlaunchConfig *Config, CUfunction Function, void **Arguments,
                          void **Extra);
CUresult cuLaunchCooperativeKernelMultiDevice(CUDA_LAUNCH_PARAMS *Launches, unsigned Count,
                                              unsigned Flags);
CUresult cuFuncGetAttribute(int *Value, CUfunction_attribute Attribute, CUfunction Function);
CUresult cuFuncSetAttribute(CUfunction Function, CUfunction_attribute Attribute, int Value);
CUresult cuFuncSetCacheConfig(CUfunction Function, CUfunc_cache Config);
CUresult cuFuncGetName(const char **Name, CUfunction Function);
CUresult cuFuncSetSharedMemConfig(CUfunction Function, CUsharedconfig Config);
CUresult cuFuncGetModule(CUmodule *Module, CUfunction Function);
CUresult cuFuncGetParamInfo(CUfunction Function, size_t Index, size_t *Offset, size_t *Bytes);
CUresult cuFuncIsLoaded(CUfunctionLoadingState *State, CUfunction Function);
CUresult cuFuncLoad(CUfunction Function);
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, CUfunction Function, int Threads,
                                                     size_t SharedBytes);
CUresult cuOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads, CUfunction Function,
                                          CUoccupancyB2DSize SharedBytesFor, size_t SharedBytes,
                                          int Limit);
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *Blocks, CUfunction Function,
                                                              int Threads, size_t SharedBytes,
                                                              unsigned Flags);
CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *Blocks, int *Threads, CUfunction Function,
                                                   CUoccupancyB2DSize SharedBytesFor,
                                                   size_t SharedBytes, int Limit, unsigned Flags);
CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *SharedBytes, CUfunction Function,
                                                 int Blocks, int Threads);

/* Launches as in the first versions of CUDA */
CUresult cuFuncSetBlockShape(CUfunction Function, int ThreadsX, int ThreadsY, int ThreadsZ);
CUresult cuFuncSetSharedSize(CUfunction Function, unsigned Bytes);
CUresult cuParamSetSize(CUfunction Function, unsigned Bytes);
CUresult cuParamSeti(CUfunction Function, int Offset, unsigned Value);
CUresult cuParamSetf(CUfunction Function, int Offset, float Value);
CUresult cuParamSetv(CUfunction Function, int Offset, void *Value, unsigned Bytes);
CUresult cuLaunch(CUfunction Function);
CUresult cuLaunchGrid(CUfunction Function, int BlocksX, int BlocksY);
CUresult cuLaunchGridAsync(CUfunction Function, int BlocksX, int BlocksY, CUstream Stream);

UNWARP_END_C

#include <unwarp/api/driver_graph_calls.h>
#include <unwarp/api/driver_newer_calls.h>
#include <unwarp/api/driver_sharing_calls.h>
#include <unwarp/texture/driver_calls.h>

#include <unwarp/api/driver_versions.h>

/* cuCtxCreate took three arguments until CUDA 13, and takes four since. */
#ifdef __cplusplus
extern "C++" {
inline CUresult cuCtxCreate(CUcontext *Context, unsigned Flags, CUdevice Device) {
  return cuCtxCreate_v2(Context, Flags, Device);
}

inline CUresult cuCtxCreate(CUcontext *Context, CUctxCreateParams *Params, unsigned Flags,
                            CUdevice Device) {
  return cuCtxCreate_v4(Context, Params, Flags, Device);
}

#ifdef UNWARP_CXX11
/* Sizes were unsigned int until CUDA 3.2. The templates keep a null pointer unambiguous, and
   the namespace keeps `decltype(::cuMemGetInfo)` so. */
namespace unwarp_narrow_sizes {
template <class = void>
inline CUresult cuModuleGetGlobal(CUdeviceptr *Pointer, unsigned *Bytes, CUmodule Module,
                                  const char *Name) {
  size_t Wide = 0;
  CUresult Status = ::cuModuleGetGlobal(Pointer, &Wide, Module, Name);
  *Bytes = (unsigned)Wide;
  return Status;
}

template <class = void> inline CUresult cuDeviceTotalMem(unsigned *Bytes, CUdevice Device) {
  size_t Wide = 0;
  CUresult Status = ::cuDeviceTotalMem(&Wide, Device);
  *Bytes = Wide > ~0U ? ~0U : (unsigned)Wide;
  return Status;
}

template <class = void> inline CUresult cuMemGetInfo(unsigned *Free, unsigned *Total) {
  size_t WideFree = 0, WideTotal = 0;
  CUresult Status = ::cuMemGetInfo(&WideFree, &WideTotal);
  *Free = WideFree > ~0U ? ~0U : (unsigned)WideFree;
  *Total = WideTotal > ~0U ? ~0U : (unsigned)WideTotal;
  return Status;
}
} // namespace unwarp_narrow_sizes
using namespace unwarp_narrow_sizes;
#endif
}
#else
#define UNWARP_FIFTH(a, b, c, d, e, ...) e
#define cuCtxCreate(...) UNWARP_FIFTH(__VA_ARGS__, cuCtxCreate_v4, cuCtxCreate_v2, 0)(__VA_ARGS__)
#endif

#include <unwarp/api/leave.h>

#endif
