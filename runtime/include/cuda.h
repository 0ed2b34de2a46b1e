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
CUresult cuDeviceGetUuid_v2(CUuuid *Uuid, CUdevice Device);
CUresult cuDeviceTotalMem(size_t *Bytes, CUdevice Device);
CUresult cuDeviceGetAttribute(int *Value, CUdevice_attribute Attribute, CUdevice Device);
CUresult cuDeviceGetPCIBusId(char *Text, int Length, CUdevice Device);
CUresult cuDeviceCanAccessPeer(int *CanAccess, CUdevice Device, CUdevice Peer);
CUresult cuDeviceComputeCapability(int *Major, int *Minor, CUdevice Device);
CUresult cuDeviceGetProperties(CUdevprop *Properties, CUdevice Device);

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

/* Modules */
CUresult cuModuleLoad(CUmodule *Module, const char *Path);
CUresult cuModuleLoadData(CUmodule *Module, const void *Image);
CUresult cuModuleLoadDataEx(CUmodule *Module, const void *Image, unsigned Count,
                            CUjit_option *Options, void **Values);
CUresult cuModuleLoadFatBinary(CUmodule *Module, const void *Image);
CUresult cuModuleUnload(CUmodule Module);
CUresult cuModuleGetFunction(CUfunction *Function, CUmodule Module, const char *Name);
CUresult cuModuleGetGlobal(CUdeviceptr *Pointer, size_t *Bytes, CUmodule Module, const char *Name);
CUresult cuLinkCreate(unsigned Count, CUjit_option *Options, void **Values, CUlinkState *Link);
CUresult cuLinkAddData(CUlinkState Link, CUjitInputType Type, void *Image, size_t Bytes,
                       const char *Name, unsigned Count, CUjit_option *Options, void **Values);
CUresult cuLinkAddFile(CUlinkState Link, CUjitInputType Type, const char *Path, unsigned Count,
                       CUjit_option *Options, void **Values);
CUresult cuLinkComplete(CUlinkState Link, void **Image, size_t *Bytes);
CUresult cuLinkDestroy(CUlinkState Link);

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

/* Streams, events and graphs */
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
CUresult cuLaunchHostFunc(CUstream Stream, CUhostFn Function, void *UserData);
CUresult cuEventCreate(CUevent *Event, unsigned Flags);
CUresult cuEventDestroy(CUevent Event);
CUresult cuEventRecord(CUevent Event, CUstream Stream);
CUresult cuEventQuery(CUevent Event);
CUresult cuEventSynchronize(CUevent Event);
CUresult cuEventElapsedTime(float *Milliseconds, CUevent Start, CUevent End);
CUresult cuStreamBeginCapture(CUstream Stream, CUstreamCaptureMode Mode);
CUresult cuStreamEndCapture(CUstream Stream, CUgraph *Graph);
CUresult cuStreamIsCapturing(CUstream Stream, CUstreamCaptureStatus *Status);
CUresult cuGraphInstantiate(CUgraphExec *Exec, CUgraph Graph, unsigned long long Flags);
CUresult cuGraphInstantiateWithFlags(CUgraphExec *Exec, CUgraph Graph, unsigned long long Flags);
CUresult cuGraphLaunch(CUgraphExec Exec, CUstream Stream);
CUresult cuGraphExecDestroy(CUgraphExec Exec);
CUresult cuGraphDestroy(CUgraph Graph);

/* Kernels */
CUresult cuLaunchKernel(CUfunction Function, unsigned BlocksX, unsigned BlocksY, unsigned BlocksZ,
                        unsigned ThreadsX, unsigned ThreadsY, unsigned ThreadsZ,
                        unsigned SharedBytes, CUstream Stream, void **Arguments, void **Extra);
CUresult cuLaunchCooperativeKernel(CUfunction Function, unsigned BlocksX, unsigned BlocksY,
                                   unsigned BlocksZ, unsigned ThreadsX, unsigned ThreadsY,
                                   unsigned ThreadsZ, unsigned SharedBytes, CUstream Stream,
                                   void **Arguments);
CUresult cuFuncGetAttribute(int *Value, CUfunction_attribute Attribute, CUfunction Function);
CUresult cuFuncSetAttribute(CUfunction Function, CUfunction_attribute Attribute, int Value);
CUresult cuFuncSetCacheConfig(CUfunction Function, CUfunc_cache Config);
CUresult cuFuncGetName(const char **Name, CUfunction Function);
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, CUfunction Function, int Threads,
                                                     size_t SharedBytes);
CUresult cuOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads, CUfunction Function,
                                          CUoccupancyB2DSize SharedBytesFor, size_t SharedBytes,
                                          int Limit);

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

#include <unwarp/api/driver_sharing_calls.h>
#include <unwarp/texture/driver_calls.h>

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
/* Sizes were unsigned int until CUDA 3.2. The templates keep a null pointer unambiguous. */
template <class = void>
inline CUresult cuModuleGetGlobal(CUdeviceptr *Pointer, unsigned *Bytes, CUmodule Module,
                                  const char *Name) {
  size_t Wide = 0;
  CUresult Status = cuModuleGetGlobal(Pointer, &Wide, Module, Name);
  *Bytes = (unsigned)Wide;
  return Status;
}

template <class = void> inline CUresult cuDeviceTotalMem(unsigned *Bytes, CUdevice Device) {
  size_t Wide = 0;
  CUresult Status = cuDeviceTotalMem(&Wide, Device);
  *Bytes = Wide > ~0U ? ~0U : (unsigned)Wide;
  return Status;
}

template <class = void> inline CUresult cuMemGetInfo(unsigned *Free, unsigned *Total) {
  size_t WideFree = 0, WideTotal = 0;
  CUresult Status = cuMemGetInfo(&WideFree, &WideTotal);
  *Free = WideFree > ~0U ? ~0U : (unsigned)WideFree;
  *Total = WideTotal > ~0U ? ~0U : (unsigned)WideTotal;
  return Status;
}
#endif
}
#else
#define UNWARP_FIFTH(a, b, c, d, e, ...) e
#define cuCtxCreate(...) UNWARP_FIFTH(__VA_ARGS__, cuCtxCreate_v4, cuCtxCreate_v2, 0)(__VA_ARGS__)
#endif

#include <unwarp/api/leave.h>

#endif
