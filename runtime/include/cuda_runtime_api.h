/* The CUDA runtime's C interface. cuda_runtime.h adds the C++ overloads. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include <unwarp/api/enter.h>

#include <builtin_types.h>

#define CUDART_VERSION UNWARP_CUDA_VERSION

UNWARP_BEGIN_C

/* Errors and versions */
cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
const char *cudaGetErrorName(cudaError_t Error);
const char *cudaGetErrorString(cudaError_t Error);
cudaError_t cudaDriverGetVersion(int *Version);
cudaError_t cudaRuntimeGetVersion(int *Version);
cudaError_t
cudaGetDriverEntryPoint(const char *Name, void **Function, unsigned long long Flags,
                        enum cudaDriverEntryPointQueryResult *Outcome UNWARP_DEFAULT(0));
cudaError_t
cudaGetDriverEntryPointByVersion(const char *Name, void **Function, unsigned Version,
                                 unsigned long long Flags,
                                 enum cudaDriverEntryPointQueryResult *Outcome UNWARP_DEFAULT(0));

/* Devices */
cudaError_t cudaGetDeviceCount(int *Count);
cudaError_t cudaGetDevice(int *Ordinal);
cudaError_t cudaSetDevice(int Ordinal);
cudaError_t cudaInitDevice(int Ordinal, unsigned DeviceFlags, unsigned Flags);
cudaError_t cudaSetValidDevices(int *Ordinals, int Count);
cudaError_t cudaChooseDevice(int *Ordinal, const struct cudaDeviceProp *Wanted);
cudaError_t cudaGetDeviceFlags(unsigned *Flags);
cudaError_t cudaSetDeviceFlags(unsigned Flags);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *Properties, int Ordinal);
cudaError_t cudaDeviceGetAttribute(int *Value, enum cudaDeviceAttr Attribute, int Ordinal);
cudaError_t cudaDeviceGetPCIBusId(char *Text, int Length, int Ordinal);
cudaError_t cudaDeviceGetByPCIBusId(int *Ordinal, const char *Text);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaDeviceGetLimit(size_t *Value, enum cudaLimit Limit);
cudaError_t cudaDeviceSetLimit(enum cudaLimit Limit, size_t Value);
cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *Config);
cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache Config);
cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *Config);
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig Config);
cudaError_t cudaCtxResetPersistingL2Cache(void);
cudaError_t cudaDeviceCanAccessPeer(int *CanAccess, int Ordinal, int Peer);
cudaError_t cudaDeviceEnablePeerAccess(int Peer, unsigned Flags);
cudaError_t cudaDeviceDisablePeerAccess(int Peer);
cudaError_t cudaDeviceGetP2PAttribute(int *Value, enum cudaDeviceP2PAttr Attribute, int Ordinal,
                                      int Peer);
cudaError_t cudaDeviceFlushGPUDirectRDMAWrites(enum cudaFlushGPUDirectRDMAWritesTarget Target,
                                               enum cudaFlushGPUDirectRDMAWritesScope Scope);

/* Allocation */
cudaError_t cudaMalloc(void **Pointer, size_t Bytes);
cudaError_t cudaMallocManaged(void **Pointer, size_t Bytes,
                              unsigned Flags UNWARP_DEFAULT(cudaMemAttachGlobal));
cudaError_t cudaMallocPitch(void **Pointer, size_t *Pitch, size_t RowBytes, size_t Rows);
cudaError_t cudaMalloc3D(struct cudaPitchedPtr *Pointer, struct cudaExtent Extent);
cudaError_t cudaFree(void *Pointer);
cudaError_t cudaMallocHost(void **Pointer, size_t Bytes);
cudaError_t cudaHostAlloc(void **Pointer, size_t Bytes, unsigned Flags);
cudaError_t cudaFreeHost(void *Pointer);
cudaError_t cudaHostRegister(void *Pointer, size_t Bytes, unsigned Flags);
cudaError_t cudaHostUnregister(void *Pointer);
cudaError_t cudaHostGetDevicePointer(void **Mapped, void *Pointer, unsigned Flags);
cudaError_t cudaHostGetFlags(unsigned *Flags, void *Pointer);
cudaError_t cudaMemGetInfo(size_t *Free, size_t *Total);
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *Attributes, const void *Pointer);

/* Managed memory */
cudaError_t cudaMemAdvise(const void *Pointer, size_t Bytes, enum cudaMemoryAdvise Advice,
                          struct cudaMemLocation Location);
cudaError_t cudaMemPrefetchAsync(const void *Pointer, size_t Bytes, struct cudaMemLocation Location,
                                 unsigned Flags, cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaStreamAttachMemAsync(cudaStream_t Stream, void *Pointer,
                                     size_t Bytes UNWARP_DEFAULT(0),
                                     unsigned Flags UNWARP_DEFAULT(cudaMemAttachSingle));
cudaError_t cudaMemRangeGetAttribute(void *Value, size_t ValueBytes,
                                     enum cudaMemRangeAttribute Attribute, const void *Pointer,
                                     size_t Bytes);
cudaError_t cudaMemRangeGetAttributes(void **Values, size_t *ValueBytes,
                                      enum cudaMemRangeAttribute *Attributes, size_t Count,
                                      const void *Pointer, size_t Bytes);
cudaError_t cudaMemPrefetchBatchAsync(void **Pointers, size_t *Bytes, size_t Count,
                                      struct cudaMemLocation *Locations, size_t *Starts,
                                      size_t LocationCount, unsigned long long Flags,
                                      cudaStream_t Stream);
cudaError_t cudaMemDiscardBatchAsync(void **Pointers, size_t *Bytes, size_t Count,
                                     unsigned long long Flags, cudaStream_t Stream);
cudaError_t cudaMemDiscardAndPrefetchBatchAsync(void **Pointers, size_t *Bytes, size_t Count,
                                                struct cudaMemLocation *Locations, size_t *Starts,
                                                size_t LocationCount, unsigned long long Flags,
                                                cudaStream_t Stream);

/* Copies and fills */
cudaError_t cudaMemcpy(void *To, const void *From, size_t Bytes, enum cudaMemcpyKind Kind);
cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Bytes, enum cudaMemcpyKind Kind,
                            cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaMemcpy2D(void *To, size_t ToPitch, const void *From, size_t FromPitch,
                         size_t RowBytes, size_t Rows, enum cudaMemcpyKind Kind);
cudaError_t cudaMemcpy2DAsync(void *To, size_t ToPitch, const void *From, size_t FromPitch,
                              size_t RowBytes, size_t Rows, enum cudaMemcpyKind Kind,
                              cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *Params);
cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *Params,
                              cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaMemcpyPeer(void *To, int ToDevice, const void *From, int FromDevice, size_t Bytes);
cudaError_t cudaMemcpyPeerAsync(void *To, int ToDevice, const void *From, int FromDevice,
                                size_t Bytes, cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *Params);
cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *Params,
                                  cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaMemcpyBatchAsync(void *const *To, const void *const *From, const size_t *Bytes,
                                 size_t Count, struct cudaMemcpyAttributes *Attributes,
                                 size_t *Starts, size_t AttributeCount, cudaStream_t Stream);
cudaError_t cudaMemcpy3DBatchAsync(size_t Count, struct cudaMemcpy3DBatchOp *Copies,
                                   unsigned long long Flags, cudaStream_t Stream);
cudaError_t cudaMemset(void *To, int Value, size_t Bytes);
cudaError_t cudaMemsetAsync(void *To, int Value, size_t Bytes,
                            cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaMemset2D(void *To, size_t Pitch, int Value, size_t RowBytes, size_t Rows);
cudaError_t cudaMemset2DAsync(void *To, size_t Pitch, int Value, size_t RowBytes, size_t Rows,
                              cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaMemset3D(struct cudaPitchedPtr To, int Value, struct cudaExtent Extent);
cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr To, int Value, struct cudaExtent Extent,
                              cudaStream_t Stream UNWARP_DEFAULT(0));

/* Symbols */
cudaError_t cudaGetSymbolAddress(void **Pointer, const void *Symbol);
cudaError_t cudaGetSymbolSize(size_t *Bytes, const void *Symbol);
cudaError_t cudaMemcpyToSymbol(const void *Symbol, const void *From, size_t Bytes,
                               size_t Offset UNWARP_DEFAULT(0),
                               enum cudaMemcpyKind Kind UNWARP_DEFAULT(cudaMemcpyHostToDevice));
cudaError_t cudaMemcpyFromSymbol(void *To, const void *Symbol, size_t Bytes,
                                 size_t Offset UNWARP_DEFAULT(0),
                                 enum cudaMemcpyKind Kind UNWARP_DEFAULT(cudaMemcpyDeviceToHost));
cudaError_t cudaMemcpyToSymbolAsync(const void *Symbol, const void *From, size_t Bytes,
                                    size_t Offset, enum cudaMemcpyKind Kind,
                                    cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaMemcpyFromSymbolAsync(void *To, const void *Symbol, size_t Bytes, size_t Offset,
                                      enum cudaMemcpyKind Kind,
                                      cudaStream_t Stream UNWARP_DEFAULT(0));

/* Memory pools */
cudaError_t cudaMallocAsync(void **Pointer, size_t Bytes, cudaStream_t Stream);
cudaError_t cudaMallocFromPoolAsync(void **Pointer, size_t Bytes, cudaMemPool_t Pool,
                                    cudaStream_t Stream);
cudaError_t cudaFreeAsync(void *Pointer, cudaStream_t Stream);
cudaError_t cudaMemPoolCreate(cudaMemPool_t *Pool, const struct cudaMemPoolProps *Properties);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t Pool);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t Pool, size_t BytesToKeep);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t Pool, enum cudaMemPoolAttr Attribute,
                                    void *Value);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t Pool, enum cudaMemPoolAttr Attribute,
                                    void *Value);
cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *Flags, cudaMemPool_t Pool,
                                 struct cudaMemLocation *Location);
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t Pool, const struct cudaMemAccessDesc *Accesses,
                                 size_t Count);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *Pool, int Ordinal);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *Pool, int Ordinal);
cudaError_t cudaDeviceSetMemPool(int Ordinal, cudaMemPool_t Pool);
cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *Pool, struct cudaMemLocation *Location,
                                     enum cudaMemAllocationType Type);
cudaError_t cudaMemGetMemPool(cudaMemPool_t *Pool, struct cudaMemLocation *Location,
                              enum cudaMemAllocationType Type);
cudaError_t cudaMemSetMemPool(struct cudaMemLocation *Location, enum cudaMemAllocationType Type,
                              cudaMemPool_t Pool);
cudaError_t cudaMemPoolExportToShareableHandle(void *Shared, cudaMemPool_t Pool,
                                               enum cudaMemAllocationHandleType Type,
                                               unsigned Flags);
cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *Pool, void *Shared,
                                                 enum cudaMemAllocationHandleType Type,
                                                 unsigned Flags);
cudaError_t cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData *Shared, void *Pointer);
cudaError_t cudaMemPoolImportPointer(void **Pointer, cudaMemPool_t Pool,
                                     struct cudaMemPoolPtrExportData *Shared);

/* Streams */
cudaError_t cudaStreamCreate(cudaStream_t *Stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Stream, unsigned Flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *Stream, unsigned Flags, int Priority);
cudaError_t cudaStreamDestroy(cudaStream_t Stream);
cudaError_t cudaStreamQuery(cudaStream_t Stream);
cudaError_t cudaStreamSynchronize(cudaStream_t Stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t Stream, cudaEvent_t Event,
                                unsigned Flags UNWARP_DEFAULT(0));
cudaError_t cudaStreamAddCallback(cudaStream_t Stream, cudaStreamCallback_t Callback,
                                  void *UserData, unsigned Flags);
cudaError_t cudaLaunchHostFunc(cudaStream_t Stream, cudaHostFn_t Function, void *UserData);
cudaError_t cudaDeviceGetStreamPriorityRange(int *Least, int *Greatest);
cudaError_t cudaStreamGetPriority(cudaStream_t Stream, int *Priority);
cudaError_t cudaStreamGetFlags(cudaStream_t Stream, unsigned *Flags);
cudaError_t cudaStreamGetId(cudaStream_t Stream, unsigned long long *Id);
cudaError_t cudaStreamGetDevice(cudaStream_t Stream, int *Ordinal);
cudaError_t cudaStreamGetAttribute(cudaStream_t Stream, cudaStreamAttrID Attribute,
                                   cudaStreamAttrValue *Value);
cudaError_t cudaStreamSetAttribute(cudaStream_t Stream, cudaStreamAttrID Attribute,
                                   const cudaStreamAttrValue *Value);
cudaError_t cudaStreamCopyAttributes(cudaStream_t To, cudaStream_t From);

/* Events */
cudaError_t cudaEventCreate(cudaEvent_t *Event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *Event, unsigned Flags);
cudaError_t cudaEventDestroy(cudaEvent_t Event);
cudaError_t cudaEventRecord(cudaEvent_t Event, cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaEventRecordWithFlags(cudaEvent_t Event, cudaStream_t Stream UNWARP_DEFAULT(0),
                                     unsigned Flags UNWARP_DEFAULT(0));
cudaError_t cudaEventQuery(cudaEvent_t Event);
cudaError_t cudaEventSynchronize(cudaEvent_t Event);
cudaError_t cudaEventElapsedTime(float *Milliseconds, cudaEvent_t Start, cudaEvent_t End);

/* Kernels */
cudaError_t cudaLaunchKernel(const void *Kernel, dim3 Blocks, dim3 Threads, void **Arguments,
                             size_t SharedBytes, cudaStream_t Stream);
cudaError_t cudaLaunchCooperativeKernel(const void *Kernel, dim3 Blocks, dim3 Threads,
                                        void **Arguments, size_t SharedBytes, cudaStream_t Stream);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *Config, const void *Kernel,
                                void **Arguments);
/* For device code. A buffer serves one launch. */
void *cudaGetParameterBuffer(size_t Alignment, size_t Bytes);
cudaError_t cudaLaunchDevice(void *Kernel, void *Parameters, dim3 Blocks, dim3 Threads,
                             unsigned SharedBytes, cudaStream_t Stream);
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *Attributes, const void *Kernel);
cudaError_t cudaFuncGetName(const char **Name, const void *Kernel);
cudaError_t cudaFuncSetAttribute(const void *Kernel, enum cudaFuncAttribute Attribute, int Value);
cudaError_t cudaFuncSetCacheConfig(const void *Kernel, enum cudaFuncCache Config);
cudaError_t cudaFuncSetSharedMemConfig(const void *Kernel, enum cudaSharedMemConfig Config);
cudaError_t cudaFuncGetParamInfo(const void *Kernel, size_t Index, size_t *Offset, size_t *Bytes);
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t Kernel, enum cudaFuncAttribute Attribute,
                                            int Value, int Ordinal);
cudaError_t cudaGetKernel(cudaKernel_t *Handle, const void *Kernel);
cudaError_t cudaGetFuncBySymbol(cudaFunction_t *Function, const void *Kernel);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, const void *Kernel,
                                                          int Threads, size_t SharedBytes);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *Blocks, const void *Kernel,
                                                                   int Threads, size_t SharedBytes,
                                                                   unsigned Flags);
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *SharedBytes, const void *Kernel,
                                                      int Blocks, int Threads);
cudaError_t cudaOccupancyMaxActiveClusters(int *Clusters, const void *Kernel,
                                           const cudaLaunchConfig_t *Config);
cudaError_t cudaOccupancyMaxPotentialClusterSize(int *Blocks, const void *Kernel,
                                                 const cudaLaunchConfig_t *Config);

/* Libraries */
cudaError_t cudaLibraryLoadData(cudaLibrary_t *Library, const void *Image,
                                enum cudaJitOption *Options, void **Values, unsigned Count,
                                enum cudaLibraryOption *LibraryOptions, void **LibraryValues,
                                unsigned LibraryCount);
cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *Library, const char *Path,
                                    enum cudaJitOption *Options, void **Values, unsigned Count,
                                    enum cudaLibraryOption *LibraryOptions, void **LibraryValues,
                                    unsigned LibraryCount);
cudaError_t cudaLibraryUnload(cudaLibrary_t Library);
cudaError_t cudaLibraryGetKernel(cudaKernel_t *Kernel, cudaLibrary_t Library, const char *Name);
cudaError_t cudaLibraryGetKernelCount(unsigned *Count, cudaLibrary_t Library);
cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *Kernels, unsigned Count,
                                        cudaLibrary_t Library);
cudaError_t cudaLibraryGetGlobal(void **Pointer, size_t *Bytes, cudaLibrary_t Library,
                                 const char *Name);
cudaError_t cudaLibraryGetManaged(void **Pointer, size_t *Bytes, cudaLibrary_t Library,
                                  const char *Name);

/* Calls of old CUDA versions */
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadGetLimit(size_t *Value, enum cudaLimit Limit);
cudaError_t cudaThreadSetLimit(enum cudaLimit Limit, size_t Value);
cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *Config);
cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache Config);
cudaError_t cudaConfigureCall(dim3 Blocks, dim3 Threads, size_t SharedBytes UNWARP_DEFAULT(0),
                              cudaStream_t Stream UNWARP_DEFAULT(0));
cudaError_t cudaSetupArgument(const void *Argument, size_t Bytes, size_t Offset);
cudaError_t cudaLaunch(const void *Kernel);

UNWARP_END_C

#include <unwarp/api/graph_calls.h>
#include <unwarp/api/sharing_calls.h>
#include <unwarp/texture/calls.h>

#include <unwarp/api/leave.h>

#endif
