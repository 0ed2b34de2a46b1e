#include "host/Launch.h"

#include "host/Capture.h"
#include "host/Devices.h"
#include "host/Heap.h"
#include "host/Kernels.h"
#include "host/Streams.h"
#include "support/Arithmetic.h"
#include "support/Format.h"
#include "texture/References.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <unwarp/check_host.h>

#include <cstring>

using namespace unwarp;

namespace {

uint64_t volume(const Extent &Size) { return uint64_t(Size.x) * Size.y * Size.z; }

bool fits(const Extent &Size, const Extent &Limit) {
  // Zero wraps around.
  return Size.x - 1 < Limit.x && Size.y - 1 < Limit.y && Size.z - 1 < Limit.z;
}

/// A launch that old code builds up with cudaConfigureCall and cudaSetupArgument.
struct ConfiguredCall {
  LaunchConfiguration Configuration;
  std::vector<char> Arguments;
};

std::vector<ConfiguredCall> &configuredCalls() {
  thread_local std::vector<ConfiguredCall> Calls;
  return Calls;
}

/// What comes before the bytes of a buffer from cudaGetParameterBuffer.
struct ParameterHeader {
  void *Allocation;
  size_t Bytes;
};

std::string describeShape(const Kernel &Launched, const LaunchConfiguration &Configuration) {
  const auto &[Grid, Block, Shared, Handle] = Configuration;
  return format("kernel '%s' with (%u,%u,%u) blocks of (%u,%u,%u) threads and %zu bytes of dynamic "
                "shared memory; it allows %u threads and %zu bytes",
                Launched.Name, Grid.x, Grid.y, Grid.z, Block.x, Block.y, Block.z, Shared,
                Launched.MaxThreadsPerBlock, size_t(dynamicSharedLimit(Launched)));
}

cudaError_t launchByAddress(const void *Address, const LaunchConfiguration &Configuration,
                            void **Arguments, bool Cooperative) {
  const Kernel *Found = nullptr;
  UNWARP_TRY(resolveKernel(Address, Found));
  return launch(*Found, Configuration, Arguments, Cooperative);
}

} // namespace

LaunchConfiguration unwarp::configurationOf(dim3 Blocks, dim3 Threads, size_t SharedBytes,
                                            cudaStream_t Handle) {
  return {{Blocks.x, Blocks.y, Blocks.z}, {Threads.x, Threads.y, Threads.z}, SharedBytes, Handle};
}

cudaError_t unwarp::checkLaunchAttribute(cudaLaunchAttributeID Id,
                                         const cudaLaunchAttributeValue &Value) {
  const cudaAccessPolicyWindow &Window = Value.accessPolicyWindow;
  switch (Id) {
  case cudaLaunchAttributeAccessPolicyWindow:
    return require(Window.hitRatio >= 0 && Window.hitRatio <= 1 &&
                   Window.num_bytes <= MaxAccessPolicyWindow);
  case cudaLaunchAttributeClusterDimension:
    return require(volume({Value.clusterDim.x, Value.clusterDim.y, Value.clusterDim.z}) <= 1,
                   cudaErrorInvalidClusterSize);
  case cudaLaunchAttributeDeviceUpdatableKernelNode:
    return require(!Value.deviceUpdatableKernelNode.deviceUpdatable, cudaErrorNotSupported);
  default:
    return require(static_cast<unsigned>(Id) <= cudaLaunchAttributeNvlinkUtilCentricScheduling);
  }
}

cudaError_t unwarp::checkLaunch(const Kernel &Launched, const LaunchConfiguration &Configuration,
                                const void *const *Arguments, bool Cooperative) {
  UNWARP_TRY(require(cpuCanRun(Launched.Features), cudaErrorNoKernelImageForDevice));
  uint64_t Threads = volume(Configuration.BlockDim);
  size_t Shared = Configuration.DynamicSharedSize;
  UNWARP_TRY(
      require(fits(Configuration.GridDim, {MaxGridWidth, MaxGridHeight, MaxGridHeight}) &&
              fits(Configuration.BlockDim, {MaxBlockThreads, MaxBlockThreads, MaxBlockDepth}) &&
              Threads <= MaxBlockThreads && Threads <= Launched.MaxThreadsPerBlock));
  UNWARP_TRY(require(!Shared || Shared <= dynamicSharedLimit(Launched)));
  UNWARP_TRY(require(!Launched.NeedsClusters, cudaErrorInvalidClusterSize));
  UNWARP_TRY(require(Arguments || !Launched.ParameterCount));
  return require(!Cooperative || volume(Configuration.GridDim) <=
                                     uint64_t(residentBlocks(Launched, Threads, Shared)) *
                                         multiprocessorCount(),
                 cudaErrorCooperativeLaunchTooLarge);
}

cudaError_t unwarp::launch(const Kernel &Launched, const LaunchConfiguration &Configuration,
                           const void *const *Arguments, bool Cooperative) {
  UNWARP_TRY(enter());
  auto *Handle = static_cast<cudaStream_t>(Configuration.Stream);
  if (cudaError_t Refused = checkLaunch(Launched, Configuration, Arguments, Cooperative)) {
    std::shared_ptr<Stream> Target;
    if (!calledByKernel() && !enterStream(Handle, Target) && Target->IsCapturing)
      refuseUnderCapture(*Target);
    if (check::isOn() && !calledByKernel())
      check::explainError(describeShape(Launched, Configuration));
    return fail(Refused);
  }
  auto Record = [&](unsigned Workers) {
    return KernelWork{{Launched, Configuration, Arguments}, Cooperative, Workers};
  };
  if (calledByKernel())
    return submit(Handle, Record(0));
  UNWARP_TRY(texel::refreshReferences());

  std::shared_ptr<Stream> Target;
  UNWARP_TRY(enterStream(Handle, Target));
  UNWARP_TRY(
      require(Target->Owner.Device == currentContext().Device, cudaErrorInvalidResourceHandle));
  // The usual launch runs here and now, straight from the caller's arguments.
  if (Target->isDefault() && !Target->IsCapturing && !Launched.MayWait && !Cooperative &&
      !check::isOn()) {
    UNWARP_TRY(checkImplicitCapture(*Target));
    if (InlineTurn Turn{*Target}) {
      runKernel(Launched, Configuration, Arguments, Target->site());
      return cudaSuccess;
    }
  }
  return submit(*Target, Record(workerCount()));
}

void unwarp::launchKernel(const Kernel &Launched, const LaunchConfiguration *Configuration,
                          const void *const *Arguments) {
  // Only the last error tells of this failure.
  if (const cudaError_t Error = Configuration ? launch(Launched, *Configuration, Arguments)
                                              : fail(cudaErrorMissingConfiguration))
    check::ignoreError(Error);
}

cudaError_t UnpackedArguments::unpack(const Kernel &Launched, std::span<const char> Buffer) {
  // The caller's buffer need not be aligned.
  constexpr size_t StorageAlignment = 256;
  Storage.resize(Buffer.size() + StorageAlignment);
  char *Start = Storage.data() + -reinterpret_cast<uintptr_t>(Storage.data()) % StorageAlignment;
  std::ranges::copy(Buffer, Start);
  size_t Offset = 0;
  for (const Parameter &Next : std::span(Launched.Parameters, Launched.ParameterCount)) {
    Offset = roundUp(Offset, Next.Alignment);
    UNWARP_TRY(require(Offset + Next.Size <= Buffer.size()));
    Addresses.push_back(Start + Offset);
    Offset += Next.Size;
  }
  return cudaSuccess;
}

cudaError_t UnpackedArguments::unpack(const Kernel &Launched, void *const *Extra) {
  const char *Buffer = nullptr;
  const size_t *Size = nullptr;
  for (; Extra[0] != CU_LAUNCH_PARAM_END; Extra += 2) {
    if (Extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
      Buffer = static_cast<const char *>(Extra[1]);
    else if (Extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE)
      Size = static_cast<const size_t *>(Extra[1]);
    else
      return fail(cudaErrorInvalidValue);
  }
  // Old code passes the address of an int as the size, and drivers have let it.
  uint32_t Bytes = 0;
  if (Buffer && Size)
    std::memcpy(&Bytes, Size, sizeof Bytes);
  UNWARP_TRY(require(Bytes <= MaxArgumentBytes));
  return unpack(Launched, {Buffer, Bytes});
}

cudaError_t cudaLaunchKernel(const void *Kernel, dim3 Blocks, dim3 Threads, void **Arguments,
                             size_t SharedBytes, cudaStream_t Stream) {
  return launchByAddress(Kernel, configurationOf(Blocks, Threads, SharedBytes, Stream), Arguments,
                         /*Cooperative=*/false);
}

cudaError_t cudaLaunchCooperativeKernel(const void *Kernel, dim3 Blocks, dim3 Threads,
                                        void **Arguments, size_t SharedBytes, cudaStream_t Stream) {
  return launchByAddress(Kernel, configurationOf(Blocks, Threads, SharedBytes, Stream), Arguments,
                         /*Cooperative=*/true);
}

cudaError_t unwarp::launch(const Kernel &Launched, const cudaLaunchConfig_t &Config,
                           const void *const *Arguments) {
  UNWARP_TRY(require(Config.attrs || !Config.numAttrs));
  bool Cooperative = false;
  std::vector<cudaEvent_t> Signalled;
  // The attributes that this ignores are hints.
  for (const cudaLaunchAttribute &Attribute : std::span(Config.attrs, Config.numAttrs)) {
    UNWARP_TRY(checkLaunchAttribute(Attribute.id, Attribute.val));
    if (Attribute.id == cudaLaunchAttributeCooperative)
      Cooperative = Attribute.val.cooperative;
    else if (Attribute.id == cudaLaunchAttributeProgrammaticEvent)
      Signalled.push_back(Attribute.val.programmaticEvent.event);
    else if (Attribute.id == cudaLaunchAttributeLaunchCompletionEvent)
      Signalled.push_back(Attribute.val.launchCompletionEvent.event);
  }
  UNWARP_TRY(launch(
      Launched,
      configurationOf(Config.gridDim, Config.blockDim, Config.dynamicSmemBytes, Config.stream),
      Arguments, Cooperative));
  // These may fire as late as the end of the kernel.
  for (cudaEvent_t Each : Signalled)
    UNWARP_TRY(cudaEventRecord(Each, Config.stream));
  return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *Config, const void *Kernel,
                                void **Arguments) {
  const unwarp::Kernel *Found = nullptr;
  UNWARP_TRY(require(Config));
  UNWARP_TRY(resolveKernel(Kernel, Found));
  return launch(*Found, *Config, Arguments);
}

void *cudaGetParameterBuffer(size_t, size_t Bytes) {
  // CUDA gives this alignment, whichever is asked for.
  constexpr size_t Alignment = 64;
  void *Allocation = nullptr;
  if (Bytes > MaxArgumentBytes ||
      cudaMalloc(&Allocation, sizeof(ParameterHeader) + Alignment + Bytes))
    return nullptr;
  char *Earliest = static_cast<char *>(Allocation) + sizeof(ParameterHeader);
  char *Buffer = Earliest + -reinterpret_cast<uintptr_t>(Earliest) % Alignment;
  new (Buffer - sizeof(ParameterHeader)) ParameterHeader{Allocation, Bytes};
  return Buffer;
}

cudaError_t cudaLaunchDevice(void *Kernel, void *Parameters, dim3 Blocks, dim3 Threads,
                             unsigned SharedBytes, cudaStream_t Stream) {
  const ParameterHeader Header =
      Parameters ? static_cast<ParameterHeader *>(Parameters)[-1] : ParameterHeader{};
  const std::unique_ptr<void, decltype(&cudaFree)> Owner(Header.Allocation, cudaFree);
  const unwarp::Kernel *Found = nullptr;
  UnpackedArguments Arguments;
  UNWARP_TRY(resolveKernel(Kernel, Found));
  UNWARP_TRY(Arguments.unpack(*Found, {static_cast<const char *>(Parameters), Header.Bytes}));
  return launch(*Found, configurationOf(Blocks, Threads, SharedBytes, Stream),
                Arguments.addresses());
}

cudaError_t cudaConfigureCall(dim3 Blocks, dim3 Threads, size_t SharedBytes, cudaStream_t Stream) {
  configuredCalls().push_back({configurationOf(Blocks, Threads, SharedBytes, Stream), {}});
  return cudaSuccess;
}

cudaError_t unwarp::storeArgument(std::vector<char> &Buffer, size_t Offset, const void *Value,
                                  size_t Bytes) {
  UNWARP_TRY(require(Value && Bytes <= MaxArgumentBytes && Offset <= MaxArgumentBytes - Bytes));
  Buffer.resize(std::max(Buffer.size(), Offset + Bytes));
  std::copy_n(static_cast<const char *>(Value), Bytes, Buffer.data() + Offset);
  return cudaSuccess;
}

cudaError_t cudaSetupArgument(const void *Argument, size_t Bytes, size_t Offset) {
  UNWARP_TRY(require(!configuredCalls().empty(), cudaErrorMissingConfiguration));
  return storeArgument(configuredCalls().back().Arguments, Offset, Argument, Bytes);
}

cudaError_t cudaLaunch(const void *Kernel) {
  UNWARP_TRY(require(!configuredCalls().empty(), cudaErrorMissingConfiguration));
  ConfiguredCall Call = std::move(configuredCalls().back());
  configuredCalls().pop_back();
  const unwarp::Kernel *Found = nullptr;
  UnpackedArguments Arguments;
  UNWARP_TRY(resolveKernel(Kernel, Found));
  UNWARP_TRY(Arguments.unpack(*Found, Call.Arguments));
  return launch(*Found, Call.Configuration, Arguments.addresses());
}
