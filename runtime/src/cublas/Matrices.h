// BLAS level 3, and cuBLAS's sums and scalings of matrices.
#pragma once

#include "Product.h"

namespace unwarp::blas {

template <class T>
Product productOf(Operation OpA, Operation OpB, int M, int N, int K, int Lda, int Ldb, int Ldc) {
  constexpr cudaDataType Type = typeOf<T>();
  return {M, N, K, {Type, Lda, OpA}, {Type, Ldb, OpB}, {Type, Ldc}, Type};
}

template <class T>
Status gemmBatched(Handle H, Operation OpA, Operation OpB, int M, int N, int K, const T *Alpha,
                   const T *const A[], int Lda, const T *const B[], int Ldb, const T *Beta,
                   T *const C[], int Ldc, int Count) {
  return multiply(H, productOf<T>(OpA, OpB, M, N, K, Lda, Ldb, Ldc), Alpha, Beta, Count,
                  {Members::listed(A), Members::listed(B), Members::listed(C)});
}

template <class T>
Status gemmStrided(Handle H, Operation OpA, Operation OpB, int M, int N, int K, const T *Alpha,
                   const T *A, int Lda, Index StrideA, const T *B, int Ldb, Index StrideB,
                   const T *Beta, T *C, int Ldc, Index StrideC, int Count) {
  return multiply(H, productOf<T>(OpA, OpB, M, N, K, Lda, Ldb, Ldc), Alpha, Beta, Count,
                  {{A, StrideA}, {B, StrideB}, {C, StrideC}});
}

template <class T>
Status gemm(Handle H, Operation OpA, Operation OpB, int M, int N, int K, const T *Alpha, const T *A,
            int Lda, const T *B, int Ldb, const T *Beta, T *C, int Ldc) {
  return gemmStrided(H, OpA, OpB, M, N, K, Alpha, A, Lda, 0, B, Ldb, 0, Beta, C, Ldc, 0, 1);
}

/// A square matrix on one side of an M by N one.
inline bool fitsBeside(Side Where, int M, int N, int Lda, int Ldb) {
  const int Order = Where == CUBLAS_SIDE_LEFT ? M : N;
  return fits(Order, Order, Lda) && fits(M, N, Ldb);
}

template <Conjugate How, class T>
Status symm(Handle H, Side Where, Fill Half, int M, int N, const T *Alpha, const T *A, int Lda,
            const T *B, int Ldb, const T *Beta, T *C, int Ldc) {
  const int Order = Where == CUBLAS_SIDE_LEFT ? M : N;
  useMatrix("A", A, Order, Order, Lda);
  useMatrix("B", B, M, N, Ldb);
  useMatrix("C", C, M, N, Ldc);
  return call(H, fitsBeside(Where, M, N, Lda, Ldb) && fits(M, N, Ldc),
              How == Conjugate::Yes ? UNWARP_CBLAS_AS(symm, hemm) : UNWARP_CBLAS(symm),
              CblasColMajor, Where, Half, M, N, Scalar(H, Alpha), A, Lda, B, Ldb, Scalar(H, Beta),
              C, Ldc);
}

/// CBLAS wants the one transpose that suits the kind of update.
template <Conjugate How> Operation suitable(Operation Op) {
  return Op == CUBLAS_OP_N || !isValid(Op) ? Op : How == Conjugate::Yes ? CUBLAS_OP_C : CUBLAS_OP_T;
}

template <Conjugate How, class T, class Factor>
Status syrk(Handle H, Fill Half, Operation Op, int N, int K, const Factor *Alpha, const T *A,
            int Lda, const Factor *Beta, T *C, int Ldc) {
  useMatrix("A", A, N, K, Lda, Op);
  useMatrix("C", C, N, N, Ldc);
  const auto Routine =
      std::get<int(How)>(std::tuple(UNWARP_CBLAS(syrk), UNWARP_CBLAS_AS(syrk, herk)));
  return call(H, fits(N, K, Lda, Op) && fits(N, N, Ldc), Routine, CblasColMajor, Half,
              suitable<How>(Op), N, K, Scalar(H, Alpha), A, Lda, Scalar(H, Beta), C, Ldc);
}

template <Conjugate How, class T, class Factor>
Status syr2k(Handle H, Fill Half, Operation Op, int N, int K, const T *Alpha, const T *A, int Lda,
             const T *B, int Ldb, const Factor *Beta, T *C, int Ldc) {
  useMatrix("A", A, N, K, Lda, Op);
  useMatrix("B", B, N, K, Ldb, Op);
  useMatrix("C", C, N, N, Ldc);
  const auto Routine =
      std::get<int(How)>(std::tuple(UNWARP_CBLAS(syr2k), UNWARP_CBLAS_AS(syr2k, her2k)));
  return call(H, fits(N, K, Lda, Op) && fits(N, K, Ldb, Op) && fits(N, N, Ldc), Routine,
              CblasColMajor, Half, suitable<How>(Op), N, K, Scalar(H, Alpha), A, Lda, B, Ldb,
              Scalar(H, Beta), C, Ldc);
}

/// Unlike BLAS's, this one leaves B alone and writes to C.
template <class T>
Status trmm(Handle H, Side Where, Fill Half, Operation Op, Diagonal Diag, int M, int N,
            const T *Alpha, const T *A, int Lda, const T *B, int Ldb, T *C, int Ldc) {
  const int Order = Where == CUBLAS_SIDE_LEFT ? M : N;
  useMatrix("A", A, Order, Order, Lda);
  useMatrix("B", B, M, N, Ldb);
  useMatrix("C", C, M, N, Ldc);
  const bool Valid = isValid(Where) && isValid(Half) && isValid(Op) && isValid(Diag) && Alpha;
  return run(H, Valid && fitsBeside(Where, M, N, Lda, Ldb) && fits(M, N, Ldc),
             [=, Scale = Scalar(H, Alpha)] {
               copyMatrix(M, N, B, Ldb, C, Ldc);
               invokeBlas(UNWARP_CBLAS(trmm), CblasColMajor, Where, Half, Op, Diag, M, N, Scale, A,
                          Lda, C, Ldc);
             });
}

template <class T>
Status trsm(Handle H, Side Where, Fill Half, Operation Op, Diagonal Diag, int M, int N,
            const T *Alpha, const T *A, int Lda, T *B, int Ldb) {
  const int Order = Where == CUBLAS_SIDE_LEFT ? M : N;
  useMatrix("A", A, Order, Order, Lda);
  useMatrix("B", B, M, N, Ldb);
  return call(H, fitsBeside(Where, M, N, Lda, Ldb), UNWARP_CBLAS(trsm), CblasColMajor, Where, Half,
              Op, Diag, M, N, Scalar(H, Alpha), A, Lda, B, Ldb);
}

template <class T>
Status trsmBatched(Handle H, Side Where, Fill Half, Operation Op, Diagonal Diag, int M, int N,
                   const T *Alpha, const T *const A[], int Lda, T *const B[], int Ldb, int Count) {
  useList("A", A, Count);
  useList("B", B, Count);
  const bool Valid = isValid(Where) && isValid(Half) && isValid(Op) && isValid(Diag) && Alpha;
  return runBatch(H, Valid && fitsBeside(Where, M, N, Lda, Ldb), Count,
                  [=, Scale = Scalar(H, Alpha)](Index I) {
                    invokeBlas(UNWARP_CBLAS(trsm), CblasColMajor, Where, Half, Op, Diag, M, N,
                               Scale, A[I], Lda, B[I], Ldb);
                  });
}

/// An element of `Scale * Op(Matrix)`. A matrix whose scale is zero is not read, and may be null.
template <class T>
Number<T> term(const T &Scale, const T *Matrix, Index Ld, Operation Op, Index Row, Index Column) {
  if (isZero(Scale))
    return {};
  const Number<T> Element =
      numbers(Matrix)[Op == CUBLAS_OP_N ? Column * Ld + Row : Row * Ld + Column];
  return *numbers(&Scale) * (Op == CUBLAS_OP_C ? conjugated(Element) : Element);
}

template <class T>
Status geam(Handle H, Operation OpA, Operation OpB, int M, int N, const T *Alpha, const T *A,
            int Lda, const T *Beta, const T *B, int Ldb, T *C, int Ldc) {
  const auto IsRead = [&](const T *Scale) {
    return Scale && H.usesHostPointers() && !isZero(*Scale);
  };
  useMatrix("A", IsRead(Alpha) ? A : nullptr, M, N, Lda, OpA);
  useMatrix("B", IsRead(Beta) ? B : nullptr, M, N, Ldb, OpB);
  useMatrix("C", C, M, N, Ldc);
  const bool Safe = (A != C || (OpA == CUBLAS_OP_N && Lda == Ldc)) &&
                    (B != C || (OpB == CUBLAS_OP_N && Ldb == Ldc));
  const bool Valid = isValid(OpA) && isValid(OpB) && Alpha && Beta && fits(M, N, Lda, OpA) &&
                     fits(M, N, Ldb, OpB) && fits(M, N, Ldc);
  return run(H, Valid && Safe, [=, ScaleA = Scalar(H, Alpha), ScaleB = Scalar(H, Beta)] {
    // In tiles, so that a transposed operand's cache lines are used more than once.
    constexpr Index Tile = 32;
    parallel::Tiles{N, Tile}.each(
        [=, First = *ScaleA, Second = *ScaleB](Index, Index Left, Index Right) {
          for (Index Top = 0; Top < M; Top += Tile)
            for (Index Column = Left; Column < Right; ++Column)
              for (Index Row = Top; Row < std::min<Index>(Top + Tile, M); ++Row)
                numbers(C)[Column * Ldc + Row] =
                    term(First, A, Lda, OpA, Row, Column) + term(Second, B, Ldb, OpB, Row, Column);
        });
  });
}

template <class T>
Status dgmm(Handle H, Side Where, int M, int N, const T *A, int Lda, const T *X, int IncX, T *C,
            int Ldc) {
  useMatrix("A", A, M, N, Lda);
  useVector("x", X, Where == CUBLAS_SIDE_LEFT ? M : N, IncX);
  useMatrix("C", C, M, N, Ldc);
  return run(H, isValid(Where) && fits(M, N, Lda) && fits(M, N, Ldc), [=] {
    const bool Left = Where == CUBLAS_SIDE_LEFT;
    const auto *Factors = numbers(X) + (IncX < 0 ? Index(1 - (Left ? M : N)) * IncX : 0);
    forColumns(M, N, [=](Index Column) {
      for (Index Row = 0; Row < M; ++Row)
        numbers(C)[Column * Ldc + Row] =
            numbers(A)[Column * Lda + Row] * Factors[(Left ? Row : Column) * IncX];
    });
  });
}

} // namespace unwarp::blas
