// cuBLAS's handles, statuses and copies.
#include "Call.h"

#include <utility>

namespace {

/// Without a stream, the copy is done when the call returns.
cublasStatus_t copyColumns(int64_t Rows, int64_t Columns, int64_t Size, const void *From,
                           int64_t FromStep, void *To, int64_t ToStep, const cudaStream_t *Stream) {
  if (Rows < 0 || Columns < 0 || Size <= 0 || FromStep <= 0 || ToStep <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  size_t Width = size_t(Rows) * Size, Height = Columns, FromPitch = size_t(FromStep) * Size,
         ToPitch = size_t(ToStep) * Size;
  if (Width == 0 || Height == 0)
    return CUBLAS_STATUS_SUCCESS;
  if (FromPitch == Width && ToPitch == Width)
    FromPitch = ToPitch = Width *= std::exchange(Height, 1);
  const unwarp::KeepLastError Keep;
  const cudaError_t Error =
      Stream ? cudaMemcpy2DAsync(To, ToPitch, From, FromPitch, Width, Height, cudaMemcpyDefault,
                                 *Stream)
             : cudaMemcpy2D(To, ToPitch, From, FromPitch, Width, Height, cudaMemcpyDefault);
  return Error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

struct StatusText {
  cublasStatus_t Status;
  const char *Name, *Meaning;
};

const StatusText &describe(cublasStatus_t Status) {
#define UNWARP_STATUS(Name, Meaning)                                                               \
  {                                                                                                \
    CUBLAS_STATUS_##Name, "CUBLAS_STATUS_" #Name, Meaning                                          \
  }
  static constexpr StatusText Table[] = {
      UNWARP_STATUS(SUCCESS, "success"),
      UNWARP_STATUS(NOT_INITIALIZED, "the handle was not created"),
      UNWARP_STATUS(ALLOC_FAILED, "out of memory"),
      UNWARP_STATUS(INVALID_VALUE, "an argument is out of range"),
      UNWARP_STATUS(ARCH_MISMATCH, "the device lacks a feature"),
      UNWARP_STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
      UNWARP_STATUS(EXECUTION_FAILED, "the device could not run the routine"),
      UNWARP_STATUS(INTERNAL_ERROR, "internal error"),
      UNWARP_STATUS(NOT_SUPPORTED, "this combination of arguments is not supported"),
      UNWARP_STATUS(LICENSE_ERROR, "a licence is missing"),
      {{}, "<unknown>", "<unknown>"}};
#undef UNWARP_STATUS
  return *std::ranges::find(Table, std::end(Table) - 1, Status, &StatusText::Status);
}

} // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t *Handle) {
  return unwarp::blas::createObject(Handle, {});
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t Handle) {
  if (!Handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  // Programs may count on the wait, which cuBLAS documents.
  const unwarp::KeepLastError Keep;
  cudaDeviceSynchronize();
  delete Handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t /*Handle*/, int *Version) {
  if (!Version)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType Type, int *Value) {
  return unwarp::versionPart(Type, {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}, Value)
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_INVALID_VALUE;
}

const char *cublasGetStatusName(cublasStatus_t Status) { return describe(Status).Name; }
const char *cublasGetStatusString(cublasStatus_t Status) { return describe(Status).Meaning; }

size_t cublasGetCudartVersion() { return CUDART_VERSION; }

#define UNWARP_CUBLAS_SETTING(Name, Suffix, Kind, Initial, Valid)                                  \
  cublasStatus_t cublasSet##Name##Suffix(cublasHandle_t Handle, Kind Value) {                      \
    return unwarp::blas::setSetting(Handle, &cublasContext::Name, Value, Valid);                   \
  }                                                                                                \
  cublasStatus_t cublasGet##Name##Suffix(cublasHandle_t Handle, Kind *Value) {                     \
    return unwarp::blas::getSetting(Handle, &cublasContext::Name, Value);                          \
  }
#include <unwarp/cublas/settings.def>

// A hint: OpenBLAS has buffers of its own.
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t Handle, void * /*Workspace*/,
                                     size_t /*Bytes*/) {
  return Handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

#define UNWARP_COPIES(Verb, Suffix, Int)                                                           \
  cublasStatus_t cublas##Verb##Vector##Suffix(Int Count, Int Size, const void *From, Int FromStep, \
                                              void *To, Int ToStep) {                              \
    return copyColumns(1, Count, Size, From, FromStep, To, ToStep, nullptr);                       \
  }                                                                                                \
  cublasStatus_t cublas##Verb##VectorAsync##Suffix(Int Count, Int Size, const void *From,          \
                                                   Int FromStep, void *To, Int ToStep,             \
                                                   cudaStream_t Stream) {                          \
    return copyColumns(1, Count, Size, From, FromStep, To, ToStep, &Stream);                       \
  }                                                                                                \
  cublasStatus_t cublas##Verb##Matrix##Suffix(Int Rows, Int Columns, Int Size, const void *From,   \
                                              Int FromStep, void *To, Int ToStep) {                \
    return copyColumns(Rows, Columns, Size, From, FromStep, To, ToStep, nullptr);                  \
  }                                                                                                \
  cublasStatus_t cublas##Verb##MatrixAsync##Suffix(Int Rows, Int Columns, Int Size,                \
                                                   const void *From, Int FromStep, void *To,       \
                                                   Int ToStep, cudaStream_t Stream) {              \
    return copyColumns(Rows, Columns, Size, From, FromStep, To, ToStep, &Stream);                  \
  }
UNWARP_COPIES(Set, , int)
UNWARP_COPIES(Get, , int)
UNWARP_COPIES(Set, _64, int64_t)
UNWARP_COPIES(Get, _64, int64_t)
