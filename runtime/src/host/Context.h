// Contexts, and what each host thread has chosen. The runtime API works in the thread's current
// context, which is a device's primary one unless the driver API has made another current.
#pragma once

#include "host/Output.h"
#include "host/Status.h"

#include <array>
#include <atomic>
#include <memory>
#include <utility>

namespace unwarp {

struct Stream;

inline constexpr int MaxDevices = 64;

struct Context {
  Context(int Device, bool IsPrimary);
  /// Restores the settings of a new context.
  void resetSettings();

  const int Device;
  const bool IsPrimary;
  const std::shared_ptr<Stream> LegacyStream;
  /// The sticky error.
  std::atomic<cudaError_t> Fault = cudaSuccess;
  std::atomic<unsigned> Flags = 0;
  /// A primary context stays active while the driver API retains it, or once the runtime uses it.
  std::atomic<unsigned> References = 0;
  std::atomic<bool> UsedByRuntime = false;
  /// One bit for each device whose memory it may use.
  std::atomic<uint64_t> Peers = 0;
  std::array<std::atomic<size_t>, cudaLimitPersistingL2CacheSize + 1> Limits;
  std::atomic<cudaFuncCache> CacheConfig;
  /// Whether device code has used its output buffer and its heap, which fixes their sizes.
  std::atomic<bool> HasPrinted = false, HasAllocated = false;
  /// Guarded by the lock of the device heaps.
  size_t HeapBytes = 0;
};

struct ThreadState {
  Context *Current = nullptr;
  cudaError_t LastError = cudaSuccess;
  /// Device code that runs on this thread has a last error of its own.
  cudaError_t LastDeviceError = cudaSuccess;
  cudaStreamCaptureMode CaptureMode = cudaStreamCaptureModeGlobal;
  /// Set during a call from a file that was built with a default stream per thread.
  bool NullStreamIsPerThread = false;
  /// Set while the thread runs a stream's work, when waiting for a stream could deadlock.
  bool InStreamWork = false;
  /// Set while the driver API has the runtime do its work.
  bool InDriverCall = false;
};

inline constinit thread_local ThreadState ThisThread __attribute__((tls_model("initial-exec")));

/// Whether cuInit or any call of the runtime has come yet.
bool isInitialized();

int deviceCount();
/// Fails in the child of a fork, if its parent had used the device.
cudaError_t checkNotForked();
/// Fails with cudaErrorInvalidDevice unless there is such a device.
cudaError_t checkDevice(int Device);

Context &primaryContext(int Device);
/// Contexts are never freed, so that whatever names one may outlive it.
Context &createContext(int Device);
/// Null unless there is a context at that address.
Context *findContext(const void *Address);

/// The context of the kernel that the caller belongs to, or null on the host.
Context *contextOfKernel();

inline Context &currentContext() {
  if (Context *Running = contextOfKernel())
    return *Running;
  if (!ThisThread.Current)
    ThisThread.Current = &primaryContext(0);
  return *ThisThread.Current;
}

/// Runs `Body` with another context current.
template <class Function> cudaError_t withCurrent(Context &Chosen, Function Body) {
  Context *Outer = std::exchange(ThisThread.Current, &Chosen);
  cudaError_t Status = Body();
  ThisThread.Current = Outer;
  return Status;
}

template <class Function> cudaError_t withDevice(int Device, Function Body) {
  UNWARP_TRY(checkDevice(Device));
  return withCurrent(primaryContext(Device), Body);
}

/// Fails with the context's sticky error, if it has one.
inline cudaError_t checkFault(const Context &Checked) {
  cudaError_t Fault = Checked.Fault.load(std::memory_order_relaxed);
  if (!Fault)
    return cudaSuccess;
  flushDeviceOutput();
  return fail(Fault);
}

} // namespace unwarp
