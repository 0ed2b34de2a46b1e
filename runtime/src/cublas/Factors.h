// Batches of LU and QR factorizations, and what is solved with them. Null pivots mean no pivoting.
#pragma once

#include "Lapack.h"

namespace unwarp::blas {

/// The first zero on the diagonal, from 1, or else 0.
template <class T> int findZeroPivot(int N, const T *A, Index Lda) {
  for (int I = 0; I < N; ++I)
    if (numbers(A)[I * Lda + I] == Number<T>())
      return I + 1;
  return 0;
}

template <class T> int factor(int M, int N, T *Matrix, int Lda, int *Pivots) {
  if (Pivots)
    return lapack(UNWARP_LAPACK(getrf), M, N, Matrix, Lda, Pivots);
  // LAPACK always pivots.
  Number<T> *A = numbers(Matrix);
  for (Index K = 0; K < std::min(M, N); ++K) {
    Number<T> *Lower = A + K * Lda;
    if (Lower[K] == Number<T>())
      continue;
    for (Index Row = K + 1; Row < M; ++Row)
      Lower[Row] /= Lower[K];
    for (Number<T> *Column = Lower + Lda; Column < A + Index(N) * Lda; Column += Lda)
      for (Index Row = K + 1; Row < M; ++Row)
        Column[Row] -= Lower[Row] * Column[K];
  }
  return findZeroPivot(std::min(M, N), Matrix, Lda);
}

template <class T>
void solve(Operation Op, int N, int Columns, const T *A, int Lda, const int *Pivots, T *B,
           int Ldb) {
  const auto Triangle = [&](Fill Half) {
    invokeBlas(UNWARP_CBLAS(trsm), CblasColMajor, CblasLeft, Half, Op,
               Half == CUBLAS_FILL_MODE_LOWER ? CblasUnit : CblasNonUnit, N, Columns,
               scalarArgument(One<T>), A, Lda, B, Ldb);
  };
  const auto Interchange = [&](int Row) {
    invokeBlas(UNWARP_CBLAS(swap), Columns, B + Row, Ldb, B + Pivots[Row] - 1, Ldb);
  };
  const bool Plain = Op == CUBLAS_OP_N;
  for (int Row = 0; Pivots && Plain && Row < N; ++Row)
    Interchange(Row);
  Triangle(Plain ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER);
  Triangle(Plain ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER);
  for (int Row = N - 1; Pivots && !Plain && Row >= 0; --Row)
    Interchange(Row);
}

template <class T> int invert(int N, const T *A, int Lda, const int *Pivots, T *C, int Ldc) {
  for (Index Column = 0; Column < N; ++Column) {
    std::fill_n(C + Column * Ldc, N, T{});
    C[Column * Ldc + Column] = One<T>;
  }
  solve(CUBLAS_OP_N, N, N, A, Lda, Pivots, C, Ldc);
  return findZeroPivot(N, A, Lda);
}

template <class Int> Int *pivotsOf(Int *All, int N, Index Member) {
  return All ? All + Member * N : nullptr;
}

template <class T>
Status getrfBatched(Handle H, int N, T *const A[], int Lda, int *Pivots, int *Info, int Count) {
  useList("A", A, Count);
  useVector("pivots", Pivots, Index(N) * Count);
  useVector("info", Info, Count);
  return runBatch(H, fits(N, N, Lda), Count, [=](Index I) {
    const int Outcome = factor(N, N, A[I], Lda, pivotsOf(Pivots, N, I));
    if (Info)
      Info[I] = Outcome;
  });
}

/// `Info` is on the host, and names a bad parameter by its place.
template <class T>
Status getrsBatched(Handle H, Operation Op, int N, int Columns, const T *const A[], int Lda,
                    const int *Pivots, T *const B[], int Ldb, int *Info, int Count) {
  useList("A", A, Count);
  useList("B", B, Count);
  if (!Info)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Info = !isValid(Op)             ? -1
          : N < 0                  ? -2
          : Columns < 0            ? -3
          : !fits(N, N, Lda)       ? -5
          : !fits(N, Columns, Ldb) ? -8
                                   : 0;
  return runBatch(H, *Info == 0, Count, [=](Index I) {
    solve(Op, N, Columns, A[I], Lda, pivotsOf(Pivots, N, I), B[I], Ldb);
  });
}

template <class T>
Status getriBatched(Handle H, int N, const T *const A[], int Lda, const int *Pivots, T *const C[],
                    int Ldc, int *Info, int Count) {
  useList("A", A, Count);
  useList("C", C, Count);
  return runBatch(H, fits(N, N, Lda) && fits(N, N, Ldc) && Info, Count, [=](Index I) {
    Info[I] = invert(N, A[I], Lda, pivotsOf(Pivots, N, I), C[I], Ldc);
  });
}

template <class T>
Status matinvBatched(Handle H, int N, const T *const A[], int Lda, T *const C[], int Ldc, int *Info,
                     int Count) {
  useList("A", A, Count);
  useList("C", C, Count);
  return runBatch(H, N <= 32 && fits(N, N, Lda) && fits(N, N, Ldc) && Info, N ? Count : 0,
                  [=](Index I) {
                    std::vector<T> Factors(N * N);
                    std::vector<int> Pivots(N);
                    copyMatrix(N, N, A[I], Lda, Factors.data(), N);
                    factor(N, N, Factors.data(), N, Pivots.data());
                    Info[I] = invert(N, Factors.data(), N, Pivots.data(), C[I], Ldc);
                  });
}

template <class T>
Status geqrfBatched(Handle H, int M, int N, T *const A[], int Lda, T *const Tau[], int *Info,
                    int Count) {
  useList("A", A, Count);
  if (!Info)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Info = M < 0 ? -1 : N < 0 ? -2 : !fits(M, N, Lda) ? -4 : Count < 0 ? -7 : 0;
  return runBatch(H, *Info == 0, Count, [=](Index I) {
    lapack(UNWARP_LAPACK(geqrf), M, N, A[I], Lda, Tau[I], Workspace<T>());
  });
}

/// Leaves the factors in A, and the solutions at the top of C. Returns R's first zero.
template <class T> int solveLeastSquares(int M, int N, int Columns, T *A, int Lda, T *C, int Ldc) {
  std::vector<T> Tau(N);
  lapack(UNWARP_LAPACK(geqrf), M, N, A, Lda, Tau.data(), Workspace<T>());
  lapack(UNWARP_LAPACK_AS(ormqr, unmqr), 'L', IsComplex<T> ? 'C' : 'T', M, Columns, N, A, Lda,
         Tau.data(), C, Ldc, Workspace<T>());
  invokeBlas(UNWARP_CBLAS(trsm), CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit,
             N, Columns, scalarArgument(One<T>), A, Lda, C, Ldc);
  return findZeroPivot(N, A, Lda);
}

template <class T>
Status gelsBatched(Handle H, Operation Op, int M, int N, int Columns, T *const A[], int Lda,
                   T *const C[], int Ldc, int *Info, int *Singular, int Count) {
  useList("A", A, Count);
  useList("C", C, Count);
  if (!Info)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Info = !isValid(Op)             ? -1
          : M < 0                  ? -2
          : N < 0                  ? -3
          : Columns < 0            ? -4
          : !fits(M, N, Lda)       ? -6
          : !fits(M, Columns, Ldc) ? -8
                                   : 0;
  if (*Info == 0 && (Op != CUBLAS_OP_N || M < N))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return runBatch(H, *Info == 0, Count, [=](Index I) {
    const int Outcome = solveLeastSquares(M, N, Columns, A[I], Lda, C[I], Ldc);
    if (Singular)
      Singular[I] = Outcome;
  });
}

} // namespace unwarp::blas
