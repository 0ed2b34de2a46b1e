// The driver API is a layer over the runtime's, with stricter entry and its own error codes.
#pragma once

#include "host/Context.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <utility>

namespace unwarp {

CUresult toResult(cudaError_t Error);

/// Runs `Body`, which calls the runtime and returns its status, once cuInit has been called.
template <class Function> CUresult afterInit(Function Body) {
  if (!isInitialized())
    return CUDA_ERROR_NOT_INITIALIZED;
  KeepLastError Quietly;
  bool Outer = std::exchange(ThisThread.InDriverCall, true);
  cudaError_t Status = Body();
  ThisThread.InDriverCall = Outer;
  return toResult(Status);
}

/// The same, if the thread also has a current context.
template <class Function> CUresult inContext(Function Body) {
  return afterInit([&]() -> cudaError_t {
    UNWARP_TRY(require(ThisThread.Current, cudaErrorDeviceUninitialized));
    return Body();
  });
}

/// The same, for a call that needs no context. The runtime would make one current.
template <class Function> CUresult anyContext(Function Body) {
  Context *Before = ThisThread.Current;
  CUresult Status = afterInit(Body);
  ThisThread.Current = Before;
  return Status;
}

inline void *toPointer(CUdeviceptr Address) { return reinterpret_cast<void *>(Address); }

inline CUdeviceptr toAddress(const void *Pointer) { return reinterpret_cast<CUdeviceptr>(Pointer); }

inline CUcontext toHandle(Context *Known) { return reinterpret_cast<CUcontext>(Known); }
/// Fails for a context that was destroyed.
cudaError_t fromHandle(CUcontext Handle, Context *&Found);

cudaError_t describeCopy(const CUDA_MEMCPY3D *Copy, cudaMemcpy3DParms &Params);

} // namespace unwarp
