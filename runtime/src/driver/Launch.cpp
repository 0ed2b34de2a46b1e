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

} // namespace

CUresult cuLaunchKernel(CUfunction Function, unsigned BlocksX, unsigned BlocksY, unsigned BlocksZ,
                        unsigned ThreadsX, unsigned ThreadsY, unsigned ThreadsZ,
                        unsigned SharedBytes, CUstream Stream, void **Arguments, void **Extra) {
  LaunchConfiguration Configuration = {
      {BlocksX, BlocksY, BlocksZ}, {ThreadsX, ThreadsY, ThreadsZ}, SharedBytes, Stream};
  return withFunction(Function, [&](const unwarp::Function &Found) {
    if (!Extra)
      return launch(*Found.Described, Configuration, Arguments);
    UnpackedArguments Unpacked;
    UNWARP_TRY(require(!Arguments));
    UNWARP_TRY(Unpacked.unpack(*Found.Described, Extra));
    return launch(*Found.Described, Configuration, Unpacked.addresses());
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
  return inContext([&] {
    cudaFuncAttributes All;
    UNWARP_TRY(cudaFuncGetAttributes(&All, Function));
    std::array InOrder = {All.maxThreadsPerBlock,
                          static_cast<int>(All.sharedSizeBytes),
                          static_cast<int>(All.constSizeBytes),
                          static_cast<int>(All.localSizeBytes),
                          All.numRegs,
                          All.ptxVersion,
                          All.binaryVersion,
                          All.cacheModeCA,
                          All.maxDynamicSharedSizeBytes,
                          All.preferredShmemCarveout};
    UNWARP_TRY(require(static_cast<unsigned>(Attribute) < InOrder.size()));
    return answer(Value, InOrder[Attribute]);
  });
}

CUresult cuFuncSetAttribute(CUfunction Function, CUfunction_attribute Attribute, int Value) {
  return inContext([&] {
    return cudaFuncSetAttribute(Function, static_cast<cudaFuncAttribute>(Attribute), Value);
  });
}

CUresult cuFuncSetCacheConfig(CUfunction Function, CUfunc_cache Config) {
  return inContext(
      [&] { return cudaFuncSetCacheConfig(Function, static_cast<cudaFuncCache>(Config)); });
}

CUresult cuFuncGetName(const char **Name, CUfunction Function) {
  return inContext([&] { return cudaFuncGetName(Name, Function); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, CUfunction Function, int Threads,
                                                     size_t SharedBytes) {
  return inContext([&] {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(Blocks, Function, Threads, SharedBytes);
  });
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
