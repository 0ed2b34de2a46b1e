// What the device says about itself.

#include "host/Devices.h"
#include "host/Heap.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <sched.h>
#include <unistd.h>

using namespace unwarp;

namespace {

template <size_t N> void set(int (&Field)[N], const int (&Values)[N]) {
  std::ranges::copy(Values, Field);
}

void describeExecution(cudaDeviceProp &P) {
  P.major = 8;
  P.minor = 0;
  // clock64() counts nanoseconds.
  P.clockRate = 1000000;
  P.singleToDoublePrecisionPerfRatio = 2;
  P.multiProcessorCount = multiprocessorCount();
  P.warpSize = WarpThreads;
  P.maxThreadsPerBlock = MaxBlockThreads;
  set(P.maxThreadsDim, {MaxBlockThreads, MaxBlockThreads, MaxBlockDepth});
  set(P.maxGridSize, {MaxGridWidth, MaxGridHeight, MaxGridHeight});
  P.maxThreadsPerMultiProcessor = multiprocessorLimits().Threads;
  P.maxBlocksPerMultiProcessor = multiprocessorLimits().Blocks;
  P.regsPerBlock = P.regsPerMultiprocessor = 65536;
  P.asyncEngineCount = 2;
  P.deviceOverlap = P.concurrentKernels = P.streamPrioritiesSupported = 1;
  P.computePreemptionSupported = P.cooperativeLaunch = P.unifiedFunctionPointers = 1;
}

void describeMemory(cudaDeviceProp &P) {
  P.totalGlobalMem = heapInfo().Total;
  P.totalConstMem = 64 << 10;
  P.memPitch = INT_MAX;
  P.sharedMemPerBlock = DefaultBlockShared;
  P.sharedMemPerBlockOptin = multiprocessorLimits().BlockShared;
  P.sharedMemPerMultiprocessor = multiprocessorLimits().shared();
  P.reservedSharedMemPerBlock = ReservedBlockShared;
  // Nominal figures, for programs that divide by them: two channels of DDR4-3200.
  P.memoryClockRate = 1600000;
  P.memoryBusWidth = 128;
  P.l2CacheSize = CacheBytes;
  P.persistingL2CacheMaxSize = MaxPersistingCache;
  P.accessPolicyMaxWindowSize = MaxAccessPolicyWindow;
  P.globalL1CacheSupported = P.localL1CacheSupported = 1;
  P.canMapHostMemory = P.unifiedAddressing = P.hostNativeAtomicSupported = 1;
  P.managedMemory = P.concurrentManagedAccess = P.directManagedMemAccessFromHost = 1;
  P.hostRegisterSupported = P.hostRegisterReadOnlySupported = 1;
  P.canUseHostPointerForRegisteredMem = P.memoryPoolsSupported = P.ipcEventSupported = 1;
}

void describeTextures(cudaDeviceProp &P) {
  constexpr int Wide = 131072, Tall = 65536, Medium = 32768, Deep = 16384, Layers = 2048;
  P.textureAlignment = P.surfaceAlignment = BlockAlignment;
  P.texturePitchAlignment = 32;
  P.maxTexture1D = Wide;
  P.maxTexture1DLinear = 1 << 28;
  P.maxTexture1DMipmap = P.maxTextureCubemap = P.maxSurface1D = P.maxSurfaceCubemap = Medium;
  for (auto *Field : {&P.maxTexture1DLayered, &P.maxSurface1DLayered})
    set(*Field, {Medium, Layers});
  for (auto *Field : {&P.maxTexture2D, &P.maxSurface2D})
    set(*Field, {Wide, Tall});
  for (auto *Field : {&P.maxTexture2DMipmap, &P.maxTexture2DGather})
    set(*Field, {Medium, Medium});
  for (auto *Field : {&P.maxTexture2DLayered, &P.maxSurface2DLayered})
    set(*Field, {Medium, Medium, Layers});
  for (auto *Field : {&P.maxTexture3D, &P.maxSurface3D})
    set(*Field, {Deep, Deep, Deep});
  for (auto *Field : {&P.maxTextureCubemapLayered, &P.maxSurfaceCubemapLayered})
    set(*Field, {Medium, Layers / 6 * 6});
  set(P.maxTexture2DLinear, {Wide, 65000, (2 << 20) - 32});
  set(P.maxTexture3DAlt, {Deep / 2, Deep / 2, 2 * Deep});
}

int countCores() {
  cpu_set_t Allowed;
  return sched_getaffinity(getpid(), sizeof Allowed, &Allowed) ? 1 : CPU_COUNT(&Allowed);
}

} // namespace

int unwarp::multiprocessorCount() {
  // Programs size their grids by this, so it does not follow OMP_NUM_THREADS, lest their results
  // do. The floor leaves room for cooperative grids of a fixed size.
  static const int Count = std::max(8, countCores());
  return Count;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *Properties, int Ordinal) {
  UNWARP_TRY(require(Properties));
  UNWARP_TRY(checkDevice(Ordinal));
  cudaDeviceProp &P = *Properties = {};
  std::snprintf(P.name, sizeof P.name, "unwarp CPU");
  std::snprintf(P.uuid.bytes, sizeof P.uuid.bytes, "unwarp-cpu-%04hu",
                static_cast<unsigned char>(Ordinal));
  P.pciBusID = Ordinal + 1;
  P.multiGpuBoardGroupID = Ordinal;
  P.deviceNumaId = P.hostNumaId = -1;
  describeExecution(P);
  describeMemory(P);
  describeTextures(P);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *Value, cudaDeviceAttr Attribute, int Ordinal) {
  cudaDeviceProp P;
  UNWARP_TRY(cudaGetDeviceProperties(&P, Ordinal));
  switch (Attribute) {
#define UNWARP_DEVICE_ATTRIBUTE(code, runtime, driver, value)                                      \
  case cudaDevAttr##runtime:                                                                       \
    return answer(Value, value);
#include <unwarp/api/attributes.def>
  }
  return fail(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetPCIBusId(char *Text, int Length, int Ordinal) {
  UNWARP_TRY(checkDevice(Ordinal));
  return require(Text && Length > 0 &&
                 std::snprintf(Text, Length, "0000:%02X:00.0", Ordinal + 1) < Length);
}

cudaError_t cudaDeviceGetByPCIBusId(int *Ordinal, const char *Text) {
  UNWARP_TRY(require(Text));
  const char *First = std::strchr(Text, ':');
  UNWARP_TRY(require(First));
  // The domain before the bus is optional.
  const char *Bus = First == std::strrchr(Text, ':') ? Text : First + 1;
  int Device = static_cast<int>(std::strtol(Bus, nullptr, 16)) - 1;
  UNWARP_TRY(checkDevice(Device));
  return answer(Ordinal, Device);
}
