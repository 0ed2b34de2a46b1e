// cuBLASXt, over the 64-bit routines: the one device can reach the host's memory.
#include "Call.h"

#include <cublasXt.h>

// NOLINTNEXTLINE(readability-identifier-naming)
struct cublasXtContext {
  cublasContext Plain{.TakesHostMemory = true};
  int BlockDim = 1024;
  cublasXtPinnedMemMode_t Pinning = CUBLASXT_PINNING_DISABLED;
};

using unwarp::blas::getSetting, unwarp::blas::setSetting;

cublasStatus_t cublasXtCreate(cublasXtHandle_t *Handle) {
  return unwarp::blas::createObject(Handle, {});
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t Handle) {
  if (!Handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  delete Handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t Handle, int Count, int Devices[]) {
  if (!Handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  return Count > 0 && Devices && std::count(Devices, Devices + Count, 0) == Count
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t Handle, int Size) {
  return setSetting(Handle, &cublasXtContext::BlockDim, Size, Size > 0);
}
cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t Handle, int *Size) {
  return getSetting(Handle, &cublasXtContext::BlockDim, Size);
}
cublasStatus_t cublasXtSetPinningMemMode(cublasXtHandle_t Handle, cublasXtPinnedMemMode_t Mode) {
  return setSetting(Handle, &cublasXtContext::Pinning, Mode, unsigned(Mode) <= 1);
}
cublasStatus_t cublasXtGetPinningMemMode(cublasXtHandle_t Handle, cublasXtPinnedMemMode_t *Mode) {
  return getSetting(Handle, &cublasXtContext::Pinning, Mode);
}

#define UNWARP_CUBLAS_XT(Name, Parameters, Arguments)                                              \
  cublasStatus_t cublasXt##Name(cublasXtHandle_t Handle, UNWARP_CUBLAS_LIST Parameters) {          \
    UNWARP_TRY(                                                                                    \
        cublas##Name##_64(Handle ? &Handle->Plain : nullptr, UNWARP_CUBLAS_LIST Arguments));       \
    return unwarp::blas::finish(Handle->Plain);                                                    \
  }
#include <unwarp/cublas/xt_routines.def>
