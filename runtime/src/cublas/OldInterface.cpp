// The interface of cublas.h, over one handle for the whole process.
#include "Call.h"

#include <cublas.h>

#include <atomic>
#include <string_view>

namespace {

constinit cublasContext SharedHandle;
constinit std::atomic<cublasStatus> LastFailure = CUBLAS_STATUS_SUCCESS;

cublasStatus record(cublasStatus Status) {
  if (Status != CUBLAS_STATUS_SUCCESS)
    LastFailure = Status;
  return Status;
}

/// The letter's place in `Letters`. An unknown one gives the next value, which routines refuse.
template <class Enum> Enum byLetter(std::string_view Letters, char Letter) {
  return Enum(std::min(Letters.size(), Letters.find(char(Letter & ~('a' - 'A')))));
}

auto operation(char Letter) { return byLetter<cublasOperation_t>("NTC", Letter); }
auto fillMode(char Letter) { return byLetter<cublasFillMode_t>("LU", Letter); }
auto sideMode(char Letter) { return byLetter<cublasSideMode_t>("LR", Letter); }
auto diagonal(char Letter) { return byLetter<cublasDiagType_t>("NU", Letter); }

} // namespace

// The handle needs no setting up.
cublasStatus cublasInit() { return CUBLAS_STATUS_SUCCESS; }

cublasStatus cublasShutdown() { return cublasSetKernelStream(nullptr); }
cublasStatus cublasGetVersion(int *Version) { return cublasGetVersion_v2(&SharedHandle, Version); }
cublasStatus cublasGetError() { return LastFailure.exchange(CUBLAS_STATUS_SUCCESS); }
cublasStatus cublasSetKernelStream(cudaStream_t Stream) {
  return cublasSetStream_v2(&SharedHandle, Stream);
}

cublasStatus cublasAlloc(int Count, int Size, void **Memory) {
  if (Count <= 0 || Size <= 0)
    return record(CUBLAS_STATUS_INVALID_VALUE);
  return record(cudaMalloc(Memory, size_t(Count) * Size) ? CUBLAS_STATUS_ALLOC_FAILED
                                                         : CUBLAS_STATUS_SUCCESS);
}

cublasStatus cublasFree(void *Memory) {
  return record(cudaFree(Memory) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS);
}

#define UNWARP_CUBLAS_OLD(Name, Parameters, Arguments)                                             \
  void cublas##Name Parameters {                                                                   \
    record(cublas##Name##_v2(&SharedHandle, UNWARP_CUBLAS_LIST Arguments));                        \
  }
#define UNWARP_CUBLAS_OLD_VALUE(Name, Result, Parameters, Arguments)                               \
  Result cublas##Name Parameters {                                                                 \
    Result Value{};                                                                                \
    record(cublas##Name##_v2(&SharedHandle, UNWARP_CUBLAS_LIST Arguments, &Value));                \
    return Value;                                                                                  \
  }
#include <unwarp/cublas/old_routines.def>
