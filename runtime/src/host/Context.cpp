#include "host/Context.h"

#include "host/Scheduler.h"
#include "support/Fork.h"
#include "support/ProcessWide.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <pthread.h>
#include <ranges>
#include <string_view>

using namespace unwarp;

namespace {

int readDeviceCount() {
  const char *Setting = std::getenv("UNWARP_DEVICES");
  if (!Setting || !*Setting)
    return 1;
  std::string_view Text = Setting;
  int Count = 0;
  if (std::from_chars(Text.begin(), Text.end(), Count).ptr == Text.end() && Count >= 1 &&
      Count <= MaxDevices)
    return Count;
  std::fprintf(stderr,
               "unwarp: UNWARP_DEVICES must be a number from 1 to %d, not '%s'; using 1 device\n",
               MaxDevices, Setting);
  return 1;
}

} // namespace

namespace unwarp {

struct Contexts {
  Contexts() {
    for (int Device = 0; Device < DeviceCount; ++Device)
      Primary.emplace_back(Device, true);
    Exist = true;
    pthread_atfork(nullptr, nullptr, [] { processWide<Contexts>().disownInChild(); });
  }

  /// The threads that run kernels do not survive a fork, so a launch would wait for ever.
  void disownInChild() {
    auto IsActive = [](const Context &Each) { return Each.UsedByRuntime || Each.References; };
    if (Created.empty() && std::ranges::none_of(Primary, IsActive))
      return;
    ForkedAfterUse = true;
    for (std::deque<Context> *List : {&Primary, &Created})
      for (Context &Each : *List)
        Each.Fault = cudaErrorInitializationError;
  }

  static inline constinit std::atomic<bool> Exist = false;
  const int DeviceCount = readDeviceCount();
  std::deque<Context> Primary, Created;
  std::mutex CreatedMutex;
};

Context::Context(int Device, bool IsPrimary)
    : Device(Device), IsPrimary(IsPrimary),
      LegacyStream(std::make_shared<Stream>(*this, Stream::Origin::Legacy)) {
  resetSettings();
}

void Context::resetSettings() {
  Fault = isForkedChild() ? cudaErrorInitializationError : cudaSuccess;
  UsedByRuntime = HasPrinted = HasAllocated = false;
  Flags = 0;
  Peers = 0;
  Limits[cudaLimitStackSize] = 1024;
  Limits[cudaLimitPrintfFifoSize] = 1 << 20;
  Limits[cudaLimitMallocHeapSize] = 8 << 20;
  Limits[cudaLimitDevRuntimeSyncDepth] = 2;
  Limits[cudaLimitDevRuntimePendingLaunchCount] = 2048;
  Limits[cudaLimitMaxL2FetchGranularity] = 64;
  Limits[cudaLimitPersistingL2CacheSize] = 0;
  CacheConfig = cudaFuncCachePreferNone;
}

bool isInitialized() { return Contexts::Exist; }

int deviceCount() { return processWide<Contexts>().DeviceCount; }

cudaError_t checkNotForked() { return require(!isForkedChild(), cudaErrorInitializationError); }

cudaError_t checkDevice(int Device) {
  return require(Device >= 0 && Device < deviceCount(), cudaErrorInvalidDevice);
}

Context &primaryContext(int Device) { return processWide<Contexts>().Primary[Device]; }

Context &createContext(int Device) {
  Contexts &All = processWide<Contexts>();
  std::lock_guard Lock(All.CreatedMutex);
  return All.Created.emplace_back(Device, false);
}

Context *findContext(const void *Address) {
  Contexts &All = processWide<Contexts>();
  std::lock_guard Lock(All.CreatedMutex);
  for (std::deque<Context> *List : {&All.Primary, &All.Created})
    for (Context &Each : std::views::reverse(*List))
      if (&Each == Address)
        return &Each;
  return nullptr;
}

cudaError_t enter() {
  Context &Current = currentContext();
  if (!Current.UsedByRuntime.load(std::memory_order_relaxed) && !ThisThread.InDriverCall)
    Current.UsedByRuntime = true;
  return checkFault(Current);
}

} // namespace unwarp
