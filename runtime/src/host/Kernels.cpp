#include "host/Kernels.h"

#include "exec/Registry.h"
#include "host/Devices.h"
#include "host/Heap.h"
#include "support/Arithmetic.h"
#include "support/HandleTable.h"
#include "support/ProcessWide.h"

#include <cuda_runtime.h>

#include <algorithm>
#include <map>
#include <span>

using namespace unwarp;

namespace unwarp {

struct KernelTable {
  struct Settings {
    std::optional<size_t> DynamicSharedLimit;
    int Carveout = cudaSharedmemCarveoutDefault;
  };

  std::mutex Mutex;
  std::unordered_map<const Kernel *, cudaFunction_t> Handles;
  /// For each kernel and device.
  std::map<std::pair<const Kernel *, int>, Settings> Changed;
};

} // namespace unwarp

namespace {

using FunctionTable = HandleTable<cudaFunction_t, Function>;

KernelTable &kernels() { return processWide<KernelTable>(); }

KernelTable::Settings settingsOf(const Kernel &Described) {
  std::lock_guard Lock(kernels().Mutex);
  auto Found = kernels().Changed.find({&Described, currentContext().Device});
  return Found == kernels().Changed.end() ? KernelTable::Settings() : Found->second;
}

size_t roomBeside(const Kernel &Described, size_t Total) {
  return Total - std::min(Total, Described.StaticSharedSize);
}

cudaError_t enterKernel(const void *Address, const Kernel *&Found) {
  UNWARP_TRY(enter());
  return resolveKernel(Address, Found);
}

} // namespace

cudaFunction_t unwarp::functionHandle(const Kernel &Described) {
  std::lock_guard Lock(kernels().Mutex);
  cudaFunction_t &Handle = kernels().Handles[&Described];
  if (!Handle)
    Handle = FunctionTable::add(std::make_shared<Function>(Function{&Described}));
  return Handle;
}

Function *unwarp::findFunction(cudaFunction_t Handle) { return FunctionTable::find(Handle).get(); }

void unwarp::forgetKernel(const Kernel &Described) {
  std::lock_guard Lock(kernels().Mutex);
  if (auto Entry = kernels().Handles.extract(&Described))
    FunctionTable::remove(Entry.mapped());
  std::erase_if(kernels().Changed,
                [&](const auto &Entry) { return Entry.first.first == &Described; });
}

void unwarp::resetKernelSettings(int Device) {
  std::lock_guard Lock(kernels().Mutex);
  std::erase_if(kernels().Changed, [&](const auto &Entry) { return Entry.first.second == Device; });
}

cudaError_t unwarp::resolveKernel(const void *Address, const Kernel *&Found) {
  Found = findKernel(Address);
  if (!Found)
    if (Function *Known = findFunction(static_cast<cudaFunction_t>(const_cast<void *>(Address))))
      Found = Known->Described;
  return require(Found, Address ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction);
}

size_t unwarp::dynamicSharedLimit(const Kernel &Described) {
  return settingsOf(Described).DynamicSharedLimit.value_or(
      roomBeside(Described, DefaultBlockShared));
}

int unwarp::residentBlocks(const Kernel &Described, size_t Threads, size_t DynamicSharedSize) {
  if (Threads > Described.MaxThreadsPerBlock || DynamicSharedSize > dynamicSharedLimit(Described))
    return 0;
  size_t Shared =
      roundUp(Described.StaticSharedSize + DynamicSharedSize + ReservedBlockShared, 128);
  const MultiprocessorLimits Limits = multiprocessorLimits();
  return static_cast<int>(std::min({size_t(Limits.Blocks), Limits.shared() / Shared,
                                    Limits.Threads / roundUp(Threads, WarpThreads)}));
}

cudaError_t unwarp::bestBlockSize(int *Blocks, int *Threads, const void *Kernel,
                                  size_t (*SharedBytes)(void *Context, int Threads), void *Context,
                                  int Limit) {
  const unwarp::Kernel *Found = nullptr;
  UNWARP_TRY(require(Blocks && Threads && Limit >= 0));
  UNWARP_TRY(enterKernel(Kernel, Found));
  constexpr int Warp = WarpThreads;
  int Largest = static_cast<int>(std::min(Found->MaxThreadsPerBlock, MaxBlockThreads));
  if (Limit)
    Largest = std::min(Largest, Limit);
  int BestResident = 0, BestSize = 0;
  for (int Size = Largest; Size > 0; Size = (Size - 1) / Warp * Warp) {
    int Resident = residentBlocks(*Found, Size, SharedBytes(Context, Size));
    if (Resident * Size > BestResident * BestSize) {
      BestResident = Resident;
      BestSize = Size;
    }
  }
  *Blocks = BestResident * multiprocessorCount();
  return answer(Threads, BestSize);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Attributes, const void *Kernel) {
  const unwarp::Kernel *Found = nullptr;
  UNWARP_TRY(enterKernel(Kernel, Found));
  cudaFuncAttributes Result = {};
  Result.sharedSizeBytes = Found->StaticSharedSize;
  Result.maxThreadsPerBlock =
      static_cast<int>(std::min(Found->MaxThreadsPerBlock, MaxBlockThreads));
  // The most that still lets a multiprocessor fill with threads.
  Result.numRegs = 32;
  Result.ptxVersion = static_cast<int>(Found->Architecture / 10);
  Result.binaryVersion = 80;
  Result.maxDynamicSharedSizeBytes = static_cast<int>(dynamicSharedLimit(*Found));
  Result.preferredShmemCarveout = settingsOf(*Found).Carveout;
  return answer(Attributes, Result);
}

cudaError_t cudaFuncGetName(const char **Name, const void *Kernel) {
  const unwarp::Kernel *Found = nullptr;
  UNWARP_TRY(enterKernel(Kernel, Found));
  return answer(Name, Found->LinkName ? Found->LinkName : Found->Name);
}

cudaError_t cudaFuncSetAttribute(const void *Kernel, cudaFuncAttribute Attribute, int Value) {
  const unwarp::Kernel *Found = nullptr;
  UNWARP_TRY(enterKernel(Kernel, Found));
  std::lock_guard Lock(kernels().Mutex);
  KernelTable::Settings &Changed = kernels().Changed[{Found, currentContext().Device}];
  if (Attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    UNWARP_TRY(
        require(Value >= cudaSharedmemCarveoutDefault && Value <= cudaSharedmemCarveoutMaxShared));
    return answer(&Changed.Carveout, Value);
  }
  UNWARP_TRY(require(Attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && Value >= 0 &&
                     static_cast<size_t>(Value) <=
                         roomBeside(*Found, multiprocessorLimits().BlockShared)));
  Changed.DynamicSharedLimit = Value;
  return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *Kernel, cudaFuncCache Config) {
  const unwarp::Kernel *Found = nullptr;
  UNWARP_TRY(enterKernel(Kernel, Found));
  return require(static_cast<unsigned>(Config) <= cudaFuncCachePreferEqual);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *Kernel, cudaSharedMemConfig Config) {
  const unwarp::Kernel *Found = nullptr;
  UNWARP_TRY(enterKernel(Kernel, Found));
  return cudaDeviceSetSharedMemConfig(Config);
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *Function, const void *Kernel) {
  const unwarp::Kernel *Found = nullptr;
  UNWARP_TRY(enterKernel(Kernel, Found));
  return answer(Function, functionHandle(*Found));
}

// A kernel's handle is its function's, since neither belongs to a context here.
cudaError_t cudaGetKernel(cudaKernel_t *Handle, const void *Kernel) {
  return cudaGetFuncBySymbol(reinterpret_cast<cudaFunction_t *>(Handle), Kernel);
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t Kernel, cudaFuncAttribute Attribute,
                                            int Value, int Ordinal) {
  return withDevice(Ordinal, [&] { return cudaFuncSetAttribute(Kernel, Attribute, Value); });
}

cudaError_t cudaFuncGetParamInfo(const void *Kernel, size_t Index, size_t *Offset, size_t *Bytes) {
  const unwarp::Kernel *Found = nullptr;
  UNWARP_TRY(enterKernel(Kernel, Found));
  UNWARP_TRY(require(Index < Found->ParameterCount));
  size_t End = 0;
  for (const Parameter &Each : std::span(Found->Parameters, Index + 1))
    End = roundUp(End, Each.Alignment) + Each.Size;
  if (Bytes)
    *Bytes = Found->Parameters[Index].Size;
  return answer(Offset, End - Found->Parameters[Index].Size);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, const void *Kernel,
                                                          int Threads, size_t SharedBytes) {
  const unwarp::Kernel *Found = nullptr;
  UNWARP_TRY(enterKernel(Kernel, Found));
  UNWARP_TRY(require(Threads > 0));
  return answer(Blocks, residentBlocks(*Found, Threads, SharedBytes));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *Blocks, const void *Kernel,
                                                                   int Threads, size_t SharedBytes,
                                                                   unsigned Flags) {
  UNWARP_TRY(require(Flags <= cudaOccupancyDisableCachingOverride));
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(Blocks, Kernel, Threads, SharedBytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *SharedBytes, const void *Kernel,
                                                      int Blocks, int Threads) {
  const unwarp::Kernel *Found = nullptr;
  UNWARP_TRY(enterKernel(Kernel, Found));
  UNWARP_TRY(require(Blocks > 0 && Threads > 0 && Blocks <= residentBlocks(*Found, Threads, 0)));
  size_t Share = multiprocessorLimits().shared() / Blocks / 128 * 128 - ReservedBlockShared;
  return answer(SharedBytes, std::min(roomBeside(*Found, Share), dynamicSharedLimit(*Found)));
}
