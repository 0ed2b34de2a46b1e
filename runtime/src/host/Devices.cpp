#include "host/Devices.h"

#include "host/Arrays.h"
#include "host/Capture.h"
#include "host/DeviceHeap.h"
#include "host/Events.h"
#include "host/Heap.h"
#include "host/Kernels.h"
#include "host/Memory.h"
#include "host/Pools.h"
#include "host/Streams.h"
#include "host/Variables.h"
#include "support/Arithmetic.h"

#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>

using namespace unwarp;

namespace {

/// What becomes of the value that a program asks for.
struct LimitRule {
  size_t Least, Most, Step;
  /// Whether more than the most is an error.
  bool IsStrict;
};

LimitRule ruleFor(cudaLimit Limit) {
  switch (Limit) {
  case cudaLimitStackSize:
    return {0, 512 << 10, 16, true};
  case cudaLimitPrintfFifoSize:
    return {512 << 10, size_t{2} << 30, 256, false};
  case cudaLimitMallocHeapSize:
    return {4 << 20, heapInfo().Total, 64 << 10, false};
  case cudaLimitDevRuntimePendingLaunchCount:
    return {32, INT_MAX, 1, false};
  case cudaLimitMaxL2FetchGranularity:
    return {0, 128, 1, true};
  case cudaLimitPersistingL2CacheSize:
    return {0, MaxPersistingCache, 1, true};
  default:
    return {0, SIZE_MAX, 1, false};
  }
}

cudaError_t checkLimit(cudaLimit Limit, cudaError_t Otherwise) {
  UNWARP_TRY(enter());
  return require(static_cast<unsigned>(Limit) < currentContext().Limits.size(), Otherwise);
}

cudaError_t setFlags(Context &Changed, unsigned Flags) {
  UNWARP_TRY(require(Flags <= cudaDeviceMask && std::popcount(Flags & cudaDeviceScheduleMask) < 2));
  Changed.Flags = Flags;
  return cudaSuccess;
}

cudaError_t checkPeer(int Peer) {
  UNWARP_TRY(enter());
  UNWARP_TRY(checkDevice(Peer));
  return require(Peer != currentContext().Device, cudaErrorInvalidDevice);
}

} // namespace

void unwarp::resetContext(Context &Reset) {
  waitForAll(&Reset);
  destroyStreamsOf(Reset);
  destroyEventsOf(Reset);
  forgetArraysOf(Reset);
  freeMemoryOf(Reset);
  clearDeviceHeap(Reset);
  if (Reset.IsPrimary) {
    trimPools(Reset.Device);
    resetVariables(Reset.Device);
    resetKernelSettings(Reset.Device);
  }
  Reset.resetSettings();
}

cudaError_t cudaDriverGetVersion(int *Version) { return answer(Version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int *Version) { return answer(Version, CUDART_VERSION); }

cudaError_t cudaGetDeviceCount(int *Count) { return answer(Count, deviceCount()); }

cudaError_t cudaGetDevice(int *Ordinal) {
  UNWARP_TRY(checkNotForked());
  return answer(Ordinal, ThisThread.Current || calledByKernel() ? currentContext().Device : 0);
}

cudaError_t cudaSetDevice(int Ordinal) {
  UNWARP_TRY(checkNotForked());
  UNWARP_TRY(checkDevice(Ordinal));
  ThisThread.Current = &primaryContext(Ordinal);
  ThisThread.Current->UsedByRuntime = true;
  return cudaSuccess;
}

cudaError_t cudaInitDevice(int Ordinal, unsigned DeviceFlags, unsigned Flags) {
  UNWARP_TRY(checkDevice(Ordinal));
  UNWARP_TRY(require(Flags <= cudaInitDeviceFlagsAreValid));
  return Flags ? setFlags(primaryContext(Ordinal), DeviceFlags) : cudaSuccess;
}

cudaError_t cudaSetValidDevices(int *Ordinals, int Count) {
  UNWARP_TRY(require(Count == 0 || (Count > 0 && Ordinals)));
  for (int I = 0; I < Count; ++I)
    UNWARP_TRY(checkDevice(Ordinals[I]));
  return Count && !ThisThread.Current ? cudaSetDevice(Ordinals[0]) : cudaSuccess;
}

cudaError_t cudaChooseDevice(int *Ordinal, const cudaDeviceProp *Wanted) {
  UNWARP_TRY(require(Wanted));
  // All devices match equally well.
  return answer(Ordinal, 0);
}

cudaError_t cudaGetDeviceFlags(unsigned *Flags) {
  return answer(Flags, currentContext().Flags | cudaDeviceMapHost);
}

cudaError_t cudaSetDeviceFlags(unsigned Flags) { return setFlags(currentContext(), Flags); }

cudaError_t cudaDeviceSynchronize() {
  if (calledByKernel()) {
    synchronizeOnDevice();
    return cudaSuccess;
  }
  UNWARP_TRY(checkMayWait());
  Context &Current = currentContext();
  UNWARP_TRY(
      require(!anyCapture() || !invalidateCaptures(Current), cudaErrorStreamCaptureUnsupported));
  waitForAll(&Current);
  return checkFault(Current);
}

cudaError_t cudaDeviceReset() {
  UNWARP_TRY(checkMayWait());
  resetContext(primaryContext(currentContext().Device));
  // The thread starts afresh too.
  cudaGetLastError();
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *Value, cudaLimit Limit) {
  UNWARP_TRY(checkLimit(Limit, cudaErrorUnsupportedLimit));
  return answer(Value, currentContext().Limits[Limit].load());
}

cudaError_t cudaDeviceSetLimit(cudaLimit Limit, size_t Value) {
  UNWARP_TRY(checkLimit(Limit, cudaErrorInvalidValue));
  UNWARP_TRY(checkSafeUnderCapture());
  Context &Current = currentContext();
  if (Limit == cudaLimitPrintfFifoSize || Limit == cudaLimitMallocHeapSize) {
    // A kernel that was launched may not have come to its printf or malloc yet.
    UNWARP_TRY(checkMayWait());
    waitForAll(&Current);
    UNWARP_TRY(
        require(!(Limit == cudaLimitPrintfFifoSize ? Current.HasPrinted : Current.HasAllocated)));
  }
  LimitRule Rule = ruleFor(Limit);
  UNWARP_TRY(require(!Rule.IsStrict || Value <= Rule.Most));
  Current.Limits[Limit] = roundUp(std::clamp(Value, Rule.Least, Rule.Most), Rule.Step);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *Config) {
  return answer(Config, currentContext().CacheConfig.load());
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache Config) {
  UNWARP_TRY(require(static_cast<unsigned>(Config) <= cudaFuncCachePreferEqual));
  UNWARP_TRY(checkSafeUnderCapture());
  currentContext().CacheConfig = Config;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *Config) {
  return answer(Config, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig Config) {
  // Banks have had one size since compute capability 5.0.
  return require(static_cast<unsigned>(Config) <= cudaSharedMemBankSizeEightByte);
}

cudaError_t cudaCtxResetPersistingL2Cache() { return enter(); }
cudaError_t cudaProfilerStart() { return enter(); }
cudaError_t cudaProfilerStop() { return enter(); }

cudaError_t cudaDeviceCanAccessPeer(int *CanAccess, int Ordinal, int Peer) {
  UNWARP_TRY(checkDevice(Ordinal));
  UNWARP_TRY(checkDevice(Peer));
  return answer(CanAccess, Ordinal != Peer);
}

cudaError_t cudaDeviceEnablePeerAccess(int Peer, unsigned Flags) {
  UNWARP_TRY(checkPeer(Peer));
  UNWARP_TRY(require(!Flags));
  uint64_t Bit = uint64_t(1) << Peer;
  return require(!(currentContext().Peers.fetch_or(Bit) & Bit), cudaErrorPeerAccessAlreadyEnabled);
}

cudaError_t cudaDeviceDisablePeerAccess(int Peer) {
  UNWARP_TRY(checkPeer(Peer));
  uint64_t Bit = uint64_t(1) << Peer;
  return require(currentContext().Peers.fetch_and(~Bit) & Bit, cudaErrorPeerAccessNotEnabled);
}

cudaError_t cudaDeviceGetP2PAttribute(int *Value, cudaDeviceP2PAttr Attribute, int Ordinal,
                                      int Peer) {
  int CanAccess = 0;
  UNWARP_TRY(cudaDeviceCanAccessPeer(&CanAccess, Ordinal, Peer));
  UNWARP_TRY(require(CanAccess, cudaErrorInvalidDevice));
  UNWARP_TRY(require(Attribute >= cudaDevP2PAttrPerformanceRank &&
                     Attribute <= cudaDevP2PAttrCudaArrayAccessSupported));
  return answer(Value, Attribute != cudaDevP2PAttrPerformanceRank);
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaThreadGetLimit(size_t *Value, cudaLimit Limit) {
  return cudaDeviceGetLimit(Value, Limit);
}

cudaError_t cudaThreadSetLimit(cudaLimit Limit, size_t Value) {
  return cudaDeviceSetLimit(Limit, Value);
}

cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *Config) {
  return cudaDeviceGetCacheConfig(Config);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache Config) {
  return cudaDeviceSetCacheConfig(Config);
}
