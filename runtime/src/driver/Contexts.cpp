// The driver API's contexts.

#include "driver/Call.h"
#include "driver/Modules.h"
#include "host/Capture.h"
#include "host/Devices.h"
#include "host/Streams.h"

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

/// Runs `Body` with a context current. A null handle means the one that is.
template <class Function> CUresult within(CUcontext Handle, Function Body) {
  return Handle ? withContext(Handle, [&](Context &Found) { return withCurrent(Found, Body); })
                : inContext(Body);
}

template <class User> CUresult withContextEvent(CUcontext Handle, CUevent Signal, User Use) {
  return within(Handle, [&] {
    std::shared_ptr<Event> Found;
    UNWARP_TRY(enter());
    UNWARP_TRY(findEvent(Signal, Found));
    UNWARP_TRY(require(!invalidateCaptures(currentContext()), cudaErrorStreamCaptureUnsupported));
    return Use(*Found);
  });
}

} // namespace

cudaError_t unwarp::fromHandle(CUcontext Handle, Context *&Found) {
  UNWARP_TRY(require(Handle));
  Found = findContext(Handle);
  return require(Found && Found->Fault != cudaErrorContextIsDestroyed,
                 cudaErrorDeviceUninitialized);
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

CUresult cuCtxGetFlags(unsigned *Flags) {
  return inContext([&] { return answer(Flags, currentContext().Flags.load()); });
}

CUresult cuCtxGetApiVersion(CUcontext Context, unsigned *Version) {
  // Contexts have had this version since CUDA 3.2.
  return withContext(Context ? Context : toHandle(ThisThread.Current),
                     [&](unwarp::Context &) { return answer(Version, 3020); });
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

CUresult cuCtxGetDevice_v2(CUdevice *Device, CUcontext Context) {
  return within(Context, [&] { return cudaGetDevice(Device); });
}

CUresult cuCtxSynchronize_v2(CUcontext Context) { return within(Context, cudaDeviceSynchronize); }

CUresult cuCtxGetId(CUcontext Context, unsigned long long *Id) {
  return within(Context, [&] { return answer(Id, currentContext().LegacyStream->Id); });
}

CUresult cuCtxRecordEvent(CUcontext Context, CUevent Event) {
  return withContextEvent(Context, Event, [](unwarp::Event &Recorded) {
    UNWARP_TRY(require(&Recorded.Owner == &currentContext(), cudaErrorInvalidResourceHandle));
    auto Joined =
        std::make_shared<Stream>(Recorded.Owner, Stream::Origin::Created, cudaStreamNonBlocking);
    for (const Mark &End : endsOfWork(Recorded.Owner))
      schedule(*Joined, Work(), /*CallerWaits=*/false, End);
    recordEvent(Recorded, *Joined);
    return cudaSuccess;
  });
}

CUresult cuCtxWaitEvent(CUcontext Context, CUevent Event) {
  return withContextEvent(Context, Event, [](const unwarp::Event &Awaited) {
    holdContext(currentContext(), Awaited.last().Point);
    return cudaSuccess;
  });
}
