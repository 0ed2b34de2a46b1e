// The driver API's errors, devices and contexts.

#include "driver/Call.h"
#include "driver/Modules.h"
#include "host/Devices.h"
#include "host/Streams.h"

#include <algorithm>
#include <cstdio>

using namespace unwarp;

namespace {

/// The contexts under the thread's current one. A plain pointer stays usable in static destructors.
struct CoveredContext {
  Context *Covered;
  CoveredContext *Below;
};
constinit thread_local CoveredContext *CoveredContexts = nullptr;

void pushContext(Context &Pushed) {
  if (ThisThread.Current)
    CoveredContexts = new CoveredContext{ThisThread.Current, CoveredContexts};
  ThisThread.Current = &Pushed;
}

void popContext() {
  std::unique_ptr<CoveredContext> Top(CoveredContexts);
  ThisThread.Current = Top ? Top->Covered : nullptr;
  CoveredContexts = Top ? Top->Below : nullptr;
}

cudaError_t clearContext(Context &Cleared) {
  UNWARP_TRY(checkMayWait());
  resetContext(Cleared);
  unloadModulesOf(Cleared);
  return cudaSuccess;
}

cudaError_t destroyContext(Context &Destroyed) {
  UNWARP_TRY(require(!Destroyed.IsPrimary, cudaErrorDeviceUninitialized));
  UNWARP_TRY(clearContext(Destroyed));
  // Threads that still have it current learn of this as of a sticky error.
  Destroyed.Fault = cudaErrorContextIsDestroyed;
  if (ThisThread.Current == &Destroyed)
    popContext();
  return cudaSuccess;
}

template <class User> CUresult withContext(CUcontext Handle, User Use) {
  return afterInit([&] {
    Context *Found = nullptr;
    UNWARP_TRY(fromHandle(Handle, Found));
    return Use(*Found);
  });
}

template <class User> CUresult withPrimary(CUdevice Device, User Use) {
  return afterInit([&] {
    UNWARP_TRY(checkDevice(Device));
    return Use(primaryContext(Device));
  });
}

template <class User> CUresult withProperties(CUdevice Device, User Use) {
  return afterInit([&] {
    cudaDeviceProp Properties;
    UNWARP_TRY(cudaGetDeviceProperties(&Properties, Device));
    return Use(Properties);
  });
}

struct ErrorWords {
  const char *Name = nullptr, *Text = nullptr;
};

ErrorWords wordsFor(CUresult Error) {
  switch (Error) {
#define UNWARP_DRIVER_ERROR(code, name, text)                                                      \
  case name:                                                                                       \
    return {#name, text};
#include <unwarp/api/errors.def>
  }
  return {};
}

CUresult answerWords(const char **Result, const char *Words) {
  if (Result)
    *Result = Words;
  return Result && Words ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

} // namespace

CUresult unwarp::toResult(cudaError_t Error) {
  if (Error == cudaErrorInvalidDeviceFunction)
    return CUDA_ERROR_INVALID_HANDLE;
  if (Error == cudaErrorInvalidSymbol)
    return CUDA_ERROR_NOT_FOUND;
  auto Same = static_cast<CUresult>(Error);
  return wordsFor(Same).Name ? Same : CUDA_ERROR_INVALID_VALUE;
}

cudaError_t unwarp::fromHandle(CUcontext Handle, Context *&Found) {
  UNWARP_TRY(require(Handle));
  Found = findContext(Handle);
  return require(Found && Found->Fault != cudaErrorContextIsDestroyed,
                 cudaErrorDeviceUninitialized);
}

CUresult cuGetErrorName(CUresult Error, const char **Name) {
  return answerWords(Name, wordsFor(Error).Name);
}

CUresult cuGetErrorString(CUresult Error, const char **Text) {
  return answerWords(Text, wordsFor(Error).Text);
}

CUresult cuInit(unsigned Flags) {
  if (Flags)
    return CUDA_ERROR_INVALID_VALUE;
  return deviceCount() ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int *Version) {
  KeepLastError Quietly;
  return toResult(cudaDriverGetVersion(Version));
}

CUresult cuDeviceGetCount(int *Count) {
  return afterInit([&] { return cudaGetDeviceCount(Count); });
}

CUresult cuDeviceGet(CUdevice *Device, int Ordinal) {
  return withPrimary(Ordinal, [&](Context &) { return answer(Device, Ordinal); });
}

CUresult cuDeviceGetName(char *Name, int Length, CUdevice Device) {
  return withProperties(Device, [&](const cudaDeviceProp &P) {
    return require(Name && Length > 0 && std::snprintf(Name, Length, "%s", P.name) > 0);
  });
}

CUresult cuDeviceGetUuid(CUuuid *Uuid, CUdevice Device) {
  return withProperties(Device, [&](const cudaDeviceProp &P) { return answer(Uuid, P.uuid); });
}

CUresult cuDeviceGetUuid_v2(CUuuid *Uuid, CUdevice Device) { return cuDeviceGetUuid(Uuid, Device); }

CUresult cuDeviceTotalMem(size_t *Bytes, CUdevice Device) {
  return withProperties(Device,
                        [&](const cudaDeviceProp &P) { return answer(Bytes, P.totalGlobalMem); });
}

CUresult cuDeviceGetAttribute(int *Value, CUdevice_attribute Attribute, CUdevice Device) {
  return afterInit([&] {
    return cudaDeviceGetAttribute(Value, static_cast<cudaDeviceAttr>(Attribute), Device);
  });
}

CUresult cuDeviceGetPCIBusId(char *Text, int Length, CUdevice Device) {
  return afterInit([&] { return cudaDeviceGetPCIBusId(Text, Length, Device); });
}

CUresult cuDeviceCanAccessPeer(int *CanAccess, CUdevice Device, CUdevice Peer) {
  return afterInit([&] { return cudaDeviceCanAccessPeer(CanAccess, Device, Peer); });
}

CUresult cuDeviceComputeCapability(int *Major, int *Minor, CUdevice Device) {
  return withProperties(Device, [&](const cudaDeviceProp &P) {
    UNWARP_TRY(answer(Major, P.major));
    return answer(Minor, P.minor);
  });
}

CUresult cuDeviceGetProperties(CUdevprop *Properties, CUdevice Device) {
  return withProperties(Device, [&](const cudaDeviceProp &P) {
    return answer(Properties,
                  CUdevprop{P.maxThreadsPerBlock,
                            {P.maxThreadsDim[0], P.maxThreadsDim[1], P.maxThreadsDim[2]},
                            {P.maxGridSize[0], P.maxGridSize[1], P.maxGridSize[2]},
                            static_cast<int>(P.sharedMemPerBlock),
                            static_cast<int>(P.totalConstMem),
                            P.warpSize,
                            static_cast<int>(P.memPitch),
                            P.regsPerBlock,
                            P.clockRate,
                            static_cast<int>(P.textureAlignment)});
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *Context, CUdevice Device) {
  return withPrimary(Device, [&](unwarp::Context &Primary) {
    UNWARP_TRY(answer(Context, toHandle(&Primary)));
    ++Primary.References;
    return cudaSuccess;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice Device) {
  return withPrimary(Device, [](Context &Primary) {
    UNWARP_TRY(require(Primary.References, cudaErrorDeviceUninitialized));
    return --Primary.References || Primary.UsedByRuntime ? cudaSuccess : clearContext(Primary);
  });
}

CUresult cuDevicePrimaryCtxReset(CUdevice Device) { return withPrimary(Device, clearContext); }

CUresult cuDevicePrimaryCtxSetFlags(CUdevice Device, unsigned Flags) {
  return afterInit([&] { return cudaInitDevice(Device, Flags, cudaInitDeviceFlagsAreValid); });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice Device, unsigned *Flags, int *Active) {
  return withPrimary(Device, [&](const Context &Primary) {
    UNWARP_TRY(answer(Flags, Primary.Flags.load()));
    return answer(Active, Primary.References || Primary.UsedByRuntime);
  });
}

CUresult cuCtxCreate_v2(CUcontext *Context, unsigned Flags, CUdevice Device) {
  return cuCtxCreate_v4(Context, nullptr, Flags, Device);
}

CUresult cuCtxCreate_v4(CUcontext *Context, CUctxCreateParams *Params, unsigned Flags,
                        CUdevice Device) {
  return afterInit([&] {
    UNWARP_TRY(checkDevice(Device));
    UNWARP_TRY(require(Context && Flags <= cudaDeviceMask));
    UNWARP_TRY(require(!Params || (!Params->numExecAffinityParams && !Params->cigParams),
                       cudaErrorNotSupported));
    unwarp::Context &Made = createContext(Device);
    Made.Flags = Flags;
    Made.References = 1;
    pushContext(Made);
    return answer(Context, toHandle(&Made));
  });
}

CUresult cuCtxDestroy(CUcontext Context) { return withContext(Context, destroyContext); }

CUresult cuCtxAttach(CUcontext *Context, unsigned Flags) {
  return inContext([&] {
    UNWARP_TRY(require(Context && !Flags));
    ++currentContext().References;
    return answer(Context, toHandle(ThisThread.Current));
  });
}

CUresult cuCtxDetach(CUcontext Context) {
  return withContext(Context, [](unwarp::Context &Found) {
    UNWARP_TRY(require(Found.References, cudaErrorDeviceUninitialized));
    return --Found.References || Found.IsPrimary ? cudaSuccess : destroyContext(Found);
  });
}

CUresult cuCtxPushCurrent(CUcontext Context) {
  return withContext(Context, [](unwarp::Context &Found) {
    pushContext(Found);
    return cudaSuccess;
  });
}

CUresult cuCtxPopCurrent(CUcontext *Context) {
  return inContext([&] {
    if (Context)
      *Context = toHandle(ThisThread.Current);
    popContext();
    return cudaSuccess;
  });
}

CUresult cuCtxSetCurrent(CUcontext Context) {
  if (Context)
    return withContext(Context,
                       [](unwarp::Context &Found) { return answer(&ThisThread.Current, &Found); });
  return afterInit([] {
    popContext();
    return cudaSuccess;
  });
}

CUresult cuCtxGetCurrent(CUcontext *Context) {
  return afterInit([&] { return answer(Context, toHandle(ThisThread.Current)); });
}

CUresult cuCtxGetDevice(CUdevice *Device) {
  return inContext([&] { return cudaGetDevice(Device); });
}

CUresult cuCtxGetFlags(unsigned *Flags) {
  return inContext([&] { return answer(Flags, currentContext().Flags.load()); });
}

CUresult cuCtxGetApiVersion(CUcontext Context, unsigned *Version) {
  // Contexts have had this version since CUDA 3.2.
  return withContext(Context ? Context : toHandle(ThisThread.Current),
                     [&](unwarp::Context &) { return answer(Version, 3020); });
}

CUresult cuCtxSynchronize() { return inContext(cudaDeviceSynchronize); }

CUresult cuCtxGetLimit(size_t *Value, CUlimit Limit) {
  return inContext([&] { return cudaDeviceGetLimit(Value, static_cast<cudaLimit>(Limit)); });
}

CUresult cuCtxSetLimit(CUlimit Limit, size_t Value) {
  return inContext([&] { return cudaDeviceSetLimit(static_cast<cudaLimit>(Limit), Value); });
}

CUresult cuCtxGetCacheConfig(CUfunc_cache *Config) {
  return inContext([&] { return answer(Config, currentContext().CacheConfig.load()); });
}

CUresult cuCtxSetCacheConfig(CUfunc_cache Config) {
  return inContext([&] { return cudaDeviceSetCacheConfig(static_cast<cudaFuncCache>(Config)); });
}

CUresult cuCtxGetStreamPriorityRange(int *Least, int *Greatest) {
  return inContext([&] { return cudaDeviceGetStreamPriorityRange(Least, Greatest); });
}

CUresult cuCtxEnablePeerAccess(CUcontext Peer, unsigned Flags) {
  UNWARP_TRY(inContext(enter));
  return withContext(
      Peer, [&](const Context &Found) { return cudaDeviceEnablePeerAccess(Found.Device, Flags); });
}

CUresult cuCtxDisablePeerAccess(CUcontext Peer) {
  UNWARP_TRY(inContext(enter));
  return withContext(
      Peer, [](const Context &Found) { return cudaDeviceDisablePeerAccess(Found.Device); });
}
