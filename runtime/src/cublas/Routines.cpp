// The exported routines.
#include "Factors.h"
#include "Vectors.h"

using unwarp::blas::Action, unwarp::blas::Conjugate, unwarp::blas::Format, unwarp::blas::Members;

namespace {

cublasStatus_t multiplyTyped(cublasHandle_t Handle, int M, int N, int K, Format A, Format B,
                             Format C, int ComputeType, const void *Alpha, const void *Beta,
                             int Count, const unwarp::blas::Operands &Data) {
  return Handle
             ? multiply(*Handle, {M, N, K, A, B, C, unwarp::blas::scaleTypeOf(ComputeType, C.Type)},
                        Alpha, Beta, Count, Data)
             : CUBLAS_STATUS_NOT_INITIALIZED;
}

} // namespace

#define UNWARP_CUBLAS_ROUTINE(Name, Function, Parameters, Arguments)                               \
  cublasStatus_t cublas##Name(cublasHandle_t Handle, UNWARP_CUBLAS_LIST Parameters) {              \
    return Handle ? unwarp::blas::Function(*Handle, UNWARP_CUBLAS_LIST Arguments)                  \
                  : CUBLAS_STATUS_NOT_INITIALIZED;                                                 \
  }
#define UNWARP_CUBLAS_V2(Name, ...) UNWARP_CUBLAS_ROUTINE(Name##_v2, __VA_ARGS__)
#include <unwarp/cublas/routines.def>

cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t Handle, cublasOperation_t OpA, cublasOperation_t OpB, int M, int N, int K,
    const void *Alpha, const void *A, cudaDataType TypeA, int Lda, long long StrideA, const void *B,
    cudaDataType TypeB, int Ldb, long long StrideB, const void *Beta, void *C, cudaDataType TypeC,
    int Ldc, long long StrideC, int Count, int ComputeType, cublasGemmAlgo_t /*Algorithm*/) {
  return multiplyTyped(Handle, M, N, K, {TypeA, Lda, OpA}, {TypeB, Ldb, OpB}, {TypeC, Ldc},
                       ComputeType, Alpha, Beta, Count, {{A, StrideA}, {B, StrideB}, {C, StrideC}});
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t Handle, cublasOperation_t OpA,
                                   cublasOperation_t OpB, int M, int N, int K, const void *Alpha,
                                   const void *const A[], cudaDataType TypeA, int Lda,
                                   const void *const B[], cudaDataType TypeB, int Ldb,
                                   const void *Beta, void *const C[], cudaDataType TypeC, int Ldc,
                                   int Count, int ComputeType, cublasGemmAlgo_t /*Algorithm*/) {
  return multiplyTyped(Handle, M, N, K, {TypeA, Lda, OpA}, {TypeB, Ldb, OpB}, {TypeC, Ldc},
                       ComputeType, Alpha, Beta, Count,
                       {Members::listed(A), Members::listed(B), Members::listed(C)});
}

cublasStatus_t cublasGemmEx(cublasHandle_t Handle, cublasOperation_t OpA, cublasOperation_t OpB,
                            int M, int N, int K, const void *Alpha, const void *A,
                            cudaDataType TypeA, int Lda, const void *B, cudaDataType TypeB, int Ldb,
                            const void *Beta, void *C, cudaDataType TypeC, int Ldc, int ComputeType,
                            cublasGemmAlgo_t Algorithm) {
  return cublasGemmStridedBatchedEx(Handle, OpA, OpB, M, N, K, Alpha, A, TypeA, Lda, 0, B, TypeB,
                                    Ldb, 0, Beta, C, TypeC, Ldc, 0, 1, ComputeType, Algorithm);
}

cublasStatus_t cublasSgemmEx(cublasHandle_t Handle, cublasOperation_t OpA, cublasOperation_t OpB,
                             int M, int N, int K, const float *Alpha, const void *A,
                             cudaDataType TypeA, int Lda, const void *B, cudaDataType TypeB,
                             int Ldb, const float *Beta, void *C, cudaDataType TypeC, int Ldc) {
  return cublasGemmEx(Handle, OpA, OpB, M, N, K, Alpha, A, TypeA, Lda, B, TypeB, Ldb, Beta, C,
                      TypeC, Ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}
