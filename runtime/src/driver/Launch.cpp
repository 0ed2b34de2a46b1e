// The driver API's launches, old and new, and its questions about kernels.

#include "host/Launch.h"
#include "driver/Call.h"
#include "host/Kernels.h"

#include <cuda_runtime.h>

using namespace unwarp;

namespace {

template <class User> CUresult withFunction(CUfunction Handle, User Use) {
  return inContext([&] {
    Function *Found = findFunction(Handle);
    UNWARP_TRY(require(Found, cudaErrorInvalidResourceHandle));
    return Use(*Found);
  });
}

CUresult setParameter(CUfunction Handle, int Offset, const void *Value, size_t Bytes) {
  return withFunction(Handle, [&](Function &Found) {
    return storeArgument(Found.Arguments, static_cast<size_t>(Offset), Value, Bytes);
  });
}

cudaError_t readAttribute(int *Value, CUfunction_attribute Attribute, const void *Handle) {
  cudaFuncAttributes All;
  UNWARP_TRY(cudaFuncGetAttributes(&All, Handle));
  std::array InOrder = {All.maxThreadsPerBlock,
                        static_cast<int>(All.sharedSizeBytes),
                        static_cast<int>(All.constSizeBytes),
                        static_cast<int>(All.localSizeBytes),
                        All.numRegs,
                        All.ptxVersion,
                        All.binaryVersion,
                        All.cacheModeCA,
                        All.maxDynamicSharedSizeBytes,
                        All.preferredShmemCarveout,
                        All.clusterDimMustBeSet,
                        All.requiredClusterWidth,
                        All.requiredClusterHeight,
                        All.requiredClusterDepth,
                        All.nonPortableClusterSizeAllowed,
                        All.clusterSchedulingPolicyPreference};
  UNWARP_TRY(require(static_cast<unsigned>(Attribute) < InOrder.size()));
  return answer(Value, InOrder[Attribute]);
}

} // namespace

CUresult cuLaunchKernel(CUfunction Function, unsigned BlocksX, unsigned BlocksY, unsigned BlocksZ,
                        unsigned ThreadsX, unsigned ThreadsY, unsigned ThreadsZ,
                        unsigned SharedBytes, CUstream Stream, void **Arguments, void **Extra) {
  CUlaunchConfig Config = {BlocksX,  BlocksY,     BlocksZ, ThreadsX, ThreadsY,
                           ThreadsZ, SharedBytes, Stream,  nullptr,  0};
  return cuLaunchKernelEx(&Config, Function, Arguments, Extra);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *Config, CUfunction Function, void **Arguments,
                          void **Extra) {
  static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));
  return withFunction(Function, [&](const unwarp::Function &Found) {
    UNWARP_TRY(require(Config && !(Arguments && Extra)));
    UnpackedArguments Unpacked;
    if (Extra)
      UNWARP_TRY(Unpacked.unpack(*Found.Described, Extra));
    return launch(*Found.Described,
                  cudaLaunchConfig_t{{Config->gridDimX, Config->gridDimY, Config->gridDimZ},
                                     {Config->blockDimX, Config->blockDimY, Config->blockDimZ},
                                     Config->sharedMemBytes,
                                     Config->hStream,
                                     reinterpret_cast<cudaLaunchAttribute *>(Config->attrs),
                                     Config->numAttrs},
                  Extra ? Unpacked.addresses() : Arguments);
  });
}

CUresult cuLaunchCooperativeKernel(CUfunction Function, unsigned BlocksX, unsigned BlocksY,
                                   unsigned BlocksZ, unsigned ThreadsX, unsigned ThreadsY,
                                   unsigned ThreadsZ, unsigned SharedBytes, CUstream Stream,
                                   void **Arguments) {
  return inContext([&] {
    return cudaLaunchCooperativeKernel(Function, {BlocksX, BlocksY, BlocksZ},
                                       {ThreadsX, ThreadsY, ThreadsZ}, Arguments, SharedBytes,
                                       Stream);
  });
}

CUresult cuFuncGetAttribute(int *Value, CUfunction_attribute Attribute, CUfunction Function) {
  return inContext([&] { return readAttribute(Value, Attribute, Function); });
}

// A module's kernels are loaded with it.
CUresult cuFuncIsLoaded(CUfunctionLoadingState *State, CUfunction Function) {
  return withFunction(Function, [&](const unwarp::Function &) {
    return answer(State, CU_FUNCTION_LOADING_STATE_LOADED);
  });
}

CUresult cuFuncLoad(CUfunction Function) {
  CUfunctionLoadingState State = {};
  return cuFuncIsLoaded(&State, Function);
}

CUresult cuKernelGetAttribute(int *Value, CUfunction_attribute Attribute, CUkernel Kernel,
                              CUdevice Device) {
  return afterInit(
      [&] { return withDevice(Device, [&] { return readAttribute(Value, Attribute, Kernel); }); });
}

CUresult cuKernelSetAttribute(CUfunction_attribute Attribute, int Value, CUkernel Kernel,
                              CUdevice Device) {
  return afterInit([&] {
    return cudaKernelSetAttributeForDevice(Kernel, static_cast<cudaFuncAttribute>(Attribute), Value,
                                           Device);
  });
}

CUresult cuKernelSetCacheConfig(CUkernel Kernel, CUfunc_cache Config, CUdevice Device) {
  return afterInit([&] {
    return withDevice(
        Device, [&] { return cudaFuncSetCacheConfig(Kernel, static_cast<cudaFuncCache>(Config)); });
  });
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *Blocks, int *Threads, CUfunction Function,
                                                   CUoccupancyB2DSize SharedBytesFor,
                                                   size_t SharedBytes, int Limit, unsigned Flags) {
  return Flags > CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE
             ? CUDA_ERROR_INVALID_VALUE
             : cuOccupancyMaxPotentialBlockSize(Blocks, Threads, Function, SharedBytesFor,
                                                SharedBytes, Limit);
}

CUresult cuOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads, CUfunction Function,
                                          CUoccupancyB2DSize SharedBytesFor, size_t SharedBytes,
                                          int Limit) {
  auto Needed = [=](int Count) { return SharedBytesFor ? SharedBytesFor(Count) : SharedBytes; };
  return inContext([&] {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(Blocks, Threads, Function, Needed, Limit);
  });
}

CUresult cuFuncSetBlockShape(CUfunction Function, int ThreadsX, int ThreadsY, int ThreadsZ) {
  return withFunction(Function, [&](unwarp::Function &Found) {
    UNWARP_TRY(require(ThreadsX > 0 && ThreadsY > 0 && ThreadsZ > 0));
    Found.BlockDim = {static_cast<unsigned>(ThreadsX), static_cast<unsigned>(ThreadsY),
                      static_cast<unsigned>(ThreadsZ)};
    return cudaSuccess;
  });
}

CUresult cuFuncSetSharedSize(CUfunction Function, unsigned Bytes) {
  return withFunction(
      Function, [&](unwarp::Function &Found) { return answer(&Found.DynamicSharedSize, Bytes); });
}

CUresult cuParamSetSize(CUfunction Function, unsigned Bytes) {
  return withFunction(Function, [&](unwarp::Function &Found) {
    UNWARP_TRY(require(Bytes <= MaxArgumentBytes));
    Found.Arguments.resize(std::max<size_t>(Found.Arguments.size(), Bytes));
    return cudaSuccess;
  });
}

CUresult cuParamSeti(CUfunction Function, int Offset, unsigned Value) {
  return setParameter(Function, Offset, &Value, sizeof Value);
}

CUresult cuParamSetf(CUfunction Function, int Offset, float Value) {
  return setParameter(Function, Offset, &Value, sizeof Value);
}

CUresult cuParamSetv(CUfunction Function, int Offset, void *Value, unsigned Bytes) {
  return setParameter(Function, Offset, Value, Bytes);
}

CUresult cuLaunch(CUfunction Function) { return cuLaunchGrid(Function, 1, 1); }

CUresult cuLaunchGrid(CUfunction Function, int BlocksX, int BlocksY) {
  return cuLaunchGridAsync(Function, BlocksX, BlocksY, nullptr);
}

CUresult cuLaunchGridAsync(CUfunction Function, int BlocksX, int BlocksY, CUstream Stream) {
  return withFunction(Function, [&](const unwarp::Function &Found) {
    Extent Blocks = {static_cast<unsigned>(BlocksX), static_cast<unsigned>(BlocksY), 1};
    UnpackedArguments Unpacked;
    UNWARP_TRY(Unpacked.unpack(*Found.Described, Found.Arguments));
    return launch(*Found.Described, {Blocks, Found.BlockDim, Found.DynamicSharedSize, Stream},
                  Unpacked.addresses());
  });
}
