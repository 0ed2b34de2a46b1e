// The products whose types are arguments, and groups of products.
#pragma once

#include "Product.h"

#include <vector>

namespace unwarp::blas {

inline Status gemmStridedOfType(Handle H, Operation OpA, Operation OpB, int M, int N, int K,
                                const void *Alpha, const void *A, cudaDataType TypeA, int Lda,
                                Index StrideA, const void *B, cudaDataType TypeB, int Ldb,
                                Index StrideB, const void *Beta, void *C, cudaDataType TypeC,
                                int Ldc, Index StrideC, int Count, int ComputeType,
                                cublasGemmAlgo_t) {
  return multiply(H,
                  {M,
                   N,
                   K,
                   {TypeA, Lda, OpA},
                   {TypeB, Ldb, OpB},
                   {TypeC, Ldc},
                   scaleTypeOf(ComputeType, TypeC)},
                  Alpha, Beta, Count, {{A, StrideA}, {B, StrideB}, {C, StrideC}});
}

inline Status gemmBatchedOfType(Handle H, Operation OpA, Operation OpB, int M, int N, int K,
                                const void *Alpha, const void *const A[], cudaDataType TypeA,
                                int Lda, const void *const B[], cudaDataType TypeB, int Ldb,
                                const void *Beta, void *const C[], cudaDataType TypeC, int Ldc,
                                int Count, int ComputeType, cublasGemmAlgo_t) {
  return multiply(H,
                  {M,
                   N,
                   K,
                   {TypeA, Lda, OpA},
                   {TypeB, Ldb, OpB},
                   {TypeC, Ldc},
                   scaleTypeOf(ComputeType, TypeC)},
                  Alpha, Beta, Count, {Members::listed(A), Members::listed(B), Members::listed(C)});
}

inline Status gemmOfType(Handle H, Operation OpA, Operation OpB, int M, int N, int K,
                         const void *Alpha, const void *A, cudaDataType TypeA, int Lda,
                         const void *B, cudaDataType TypeB, int Ldb, const void *Beta, void *C,
                         cudaDataType TypeC, int Ldc, int ComputeType = CUBLAS_COMPUTE_32F,
                         cublasGemmAlgo_t Algorithm = {}) {
  return gemmStridedOfType(H, OpA, OpB, M, N, K, Alpha, A, TypeA, Lda, 0, B, TypeB, Ldb, 0, Beta, C,
                           TypeC, Ldc, 0, 1, ComputeType, Algorithm);
}

/// The lists of matrices are on the device, and all other arrays on the host.
template <class Int, class T>
Status gemmGroupedOfType(Handle H, const Operation OpA[], const Operation OpB[], const Int M[],
                         const Int N[], const Int K[], const void *Alpha, const T *const A[],
                         cudaDataType TypeA, const Int Lda[], const T *const B[],
                         cudaDataType TypeB, const Int Ldb[], const void *Beta, T *const C[],
                         cudaDataType TypeC, const Int Ldc[], Int Groups, const Int Sizes[],
                         int ComputeType) {
  if (Groups < 0 ||
      (Groups && !(OpA && OpB && M && N && K && Alpha && Lda && Ldb && Beta && Ldc && Sizes)))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (!H.usesHostPointers())
    return CUBLAS_STATUS_NOT_SUPPORTED;
  const cudaDataType ScaleType = scaleTypeOf(ComputeType, TypeC);
  std::vector<Product> Shapes;
  for (Int G = 0; G < Groups; ++G) {
    if (!fitInInt(M[G], N[G], K[G], Lda[G], Ldb[G], Ldc[G], Sizes[G]))
      return CUBLAS_STATUS_NOT_SUPPORTED;
    Shapes.push_back({int(M[G]),
                      int(N[G]),
                      int(K[G]),
                      {TypeA, int(Lda[G]), OpA[G]},
                      {TypeB, int(Ldb[G]), OpB[G]},
                      {TypeC, int(Ldc[G])},
                      ScaleType});
    if (!Shapes.back().hasValidShape() || Sizes[G] < 0)
      return CUBLAS_STATUS_INVALID_VALUE;
  }
  for (Index G = 0, First = 0; G < Groups; First += Sizes[G++])
    UNWARP_TRY(multiply(
        H, Shapes[G], Vector(Alpha, 1, ScaleType).after(G).Data,
        Vector(Beta, 1, ScaleType).after(G).Data, int(Sizes[G]),
        {Members::listed(A + First), Members::listed(B + First), Members::listed(C + First)}));
  return CUBLAS_STATUS_SUCCESS;
}

template <class Int, class T>
Status gemmGrouped(Handle H, const Operation OpA[], const Operation OpB[], const Int M[],
                   const Int N[], const Int K[], const T *Alpha, const T *const A[],
                   const Int Lda[], const T *const B[], const Int Ldb[], const T *Beta,
                   T *const C[], const Int Ldc[], Int Groups, const Int Sizes[]) {
  constexpr cudaDataType Type = typeOf<T>();
  return gemmGroupedOfType(H, OpA, OpB, M, N, K, Alpha, A, Type, Lda, B, Type, Ldb, Beta, C, Type,
                           Ldc, Groups, Sizes, Type);
}

/// C = ((A - BiasA) (B - BiasB) + BiasC) Factor / 2^Shift, rounded and clamped to a byte.
inline Status gemmBytes(Handle H, Operation OpA, Operation OpB, Operation OpC, int M, int N, int K,
                        const uint8_t *A, int BiasA, int Lda, const uint8_t *B, int BiasB, int Ldb,
                        uint8_t *C, int BiasC, int Ldc, int Factor, int Shift) {
  const bool Valid = isValid(OpA) && isValid(OpB) && isValid(OpC) && unsigned(Shift) < 32;
  return run(H, Valid && fits(M, K, Lda, OpA) && fits(K, N, Ldb, OpB) && fits(M, N, Ldc, OpC), [=] {
    const auto Place = [](Operation Op, Index Ld, Index Row, Index Column) {
      return Op == CUBLAS_OP_N ? Column * Ld + Row : Row * Ld + Column;
    };
    forColumns(Index(M) * K, N, [=](Index Column) {
      for (Index Row = 0; Row < M; ++Row) {
        int64_t Sum = BiasC;
        for (Index I = 0; I < K; ++I)
          Sum += (A[Place(OpA, Lda, Row, I)] - BiasA) * (B[Place(OpB, Ldb, I, Column)] - BiasB);
        C[Place(OpC, Ldc, Row, Column)] =
            uint8_t(std::clamp<int64_t>((Sum * Factor + (1U << Shift >> 1)) >> Shift, 0, 255));
      }
    });
  });
}

} // namespace unwarp::blas
