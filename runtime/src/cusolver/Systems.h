// Cholesky, LU and symmetric indefinite factorizations, and the systems solved with them.
#pragma once

#include "Call.h"

namespace unwarp::solver {

template <class T>
Status potrfBatched(Handle H, Fill Half, int N, T *A[], int Lda, int *Info, int Count) {
  useList("A", A, Count);
  return runBatch(H, fitsHalf(Half, N, Lda), Info, Count, [=](Index I) {
    return lapack(UNWARP_LAPACK(potrf), letter(Half), N, A[I], Lda);
  });
}

/// For the routines that replace one triangle with another.
template <class T, class Function>
Status onTriangle(Handle H, Function Routine, Fill Half, int N, T *A, int Lda, int *Info) {
  useMatrix("A", A, N, N, Lda);
  return run(H, fitsHalf(Half, N, Lda), Info,
             [=] { return lapack(Routine, letter(Half), N, A, Lda); });
}

template <class T> Status potrf(Handle H, Fill Half, int N, T *A, int Lda, int *Info) {
  return onTriangle(H, UNWARP_LAPACK(potrf), Half, N, A, Lda, Info);
}

template <class T> Status potri(Handle H, Fill Half, int N, T *A, int Lda, int *Info) {
  return onTriangle(H, UNWARP_LAPACK(potri), Half, N, A, Lda, Info);
}

template <class T> Status lauum(Handle H, Fill Half, int N, T *A, int Lda, int *Info) {
  return onTriangle(H, UNWARP_LAPACK(lauum), Half, N, A, Lda, Info);
}

template <class T>
Status trtri(Handle H, Fill Half, blas::Diagonal Diag, int N, T *A, int Lda, int *Info) {
  useMatrix("A", A, N, N, Lda);
  return run(H, fitsHalf(Half, N, Lda) && known(Diag), Info, [=] {
    return lapack(UNWARP_LAPACK(trtri), letter(Half), Diag == CUBLAS_DIAG_UNIT ? 'U' : 'N', N, A,
                  Lda);
  });
}

template <class T>
Status potrs(Handle H, Fill Half, int N, int Columns, const T *A, int Lda, T *B, int Ldb,
             int *Info) {
  useMatrix("B", B, N, Columns, Ldb);
  useMatrix("A", A, N, N, Lda);
  return run(H, fitsHalf(Half, N, Lda) && UNWARP_FITS(N, Columns, Ldb), Info, [=] {
    return lapack(UNWARP_LAPACK(potrs), letter(Half), N, Columns, A, Lda, B, Ldb);
  });
}

/// The batch has one `Info`.
template <class T>
Status potrsBatched(Handle H, Fill Half, int N, int Columns, T *A[], int Lda, T *B[], int Ldb,
                    int *Info, int Count) {
  useList("B", B, Count);
  useList("A", A, Count);
  return run(H,
             fitsHalf(Half, N, Lda) && Columns == 1 && UNWARP_FITS(N, Columns, Ldb) && Count >= 0,
             Info, [=] {
               blas::forMembers(Count, [=](Index I) {
                 lapack(UNWARP_LAPACK(potrs), letter(Half), N, Columns, A[I], Lda, B[I], Ldb);
               });
               return 0;
             });
}

/// Null pivots mean no pivoting.
template <class T, class Int>
Status getrf(Handle H, int M, int N, T *A, int Lda, Int *Pivots, int *Info) {
  useMatrix("A", A, M, N, Lda);
  return run(H, UNWARP_FITS(M, N, Lda), Info, [=] {
    std::vector<int> Narrow(Pivots ? std::min(M, N) : 0);
    const int Outcome = blas::factor(M, N, A, Lda, Narrow.empty() ? nullptr : Narrow.data());
    std::ranges::copy(Narrow, Pivots);
    return Outcome;
  });
}

template <class T, class Int>
Status getrs(Handle H, Operation Op, int N, int Columns, const T *A, int Lda, const Int *Pivots,
             T *B, int Ldb, int *Info) {
  useMatrix("A", A, N, N, Lda);
  useMatrix("B", B, N, Columns, Ldb);
  return run(H, known(Op) && UNWARP_FITS(N, N, Lda) && UNWARP_FITS(N, Columns, Ldb), Info, [=] {
    const std::vector<int> Narrow(Pivots, Pivots + (Pivots ? N : 0));
    blas::solve(Op, N, Columns, A, Lda, Pivots ? Narrow.data() : nullptr, B, Ldb);
    return 0;
  });
}

template <class T>
Status laswp(Handle H, int N, T *A, int Lda, int FirstRow, int LastRow, const int *Pivots,
             int Inc) {
  return run(H, N >= 0 && Lda > 0 && FirstRow > 0 && Pivots, nullptr, [=] {
    return lapack(UNWARP_LAPACK(laswp), N, A, Lda, FirstRow, LastRow, Pivots, Inc);
  });
}

template <class T> Status sytrf(Handle H, Fill Half, int N, T *A, int Lda, int *Pivots, int *Info) {
  return run(H, fitsHalf(Half, N, Lda) && Pivots, Info, [=] {
    return lapack(UNWARP_LAPACK(sytrf), letter(Half), N, A, Lda, Pivots, Workspace<T>());
  });
}

template <class T>
Status sytri(Handle H, Fill Half, int N, T *A, int Lda, const int *Pivots, int *Info) {
  useMatrix("A", A, N, N, Lda);
  return run(H, fitsHalf(Half, N, Lda) && Pivots, Info, [=] {
    return lapack(UNWARP_LAPACK(sytri), letter(Half), N, A, Lda, Pivots, std::vector<T>(2 * N));
  });
}

template <class T>
Status sytrs(Handle H, Fill Half, int N, int Columns, const T *A, int Lda, const int64_t *Pivots,
             T *B, int Ldb, int *Info) {
  useMatrix("B", B, N, Columns, Ldb);
  useMatrix("A", A, N, N, Lda);
  return run(H, fitsHalf(Half, N, Lda) && UNWARP_FITS(N, Columns, Ldb) && Pivots, Info, [=] {
    return lapack(UNWARP_LAPACK(sytrs), letter(Half), N, Columns, A, Lda,
                  std::vector<int>(Pivots, Pivots + N), B, Ldb);
  });
}

/// Solves in the data's own precision, which takes no iterations, and leaves A and B alone.
template <class T>
Status gesv(Handle H, int N, int Columns, T *A, int Lda, int *Pivots, T *B, int Ldb, T *X, int Ldx,
            int *Iterations, int *Info) {
  useMatrix("A", A, N, N, Lda);
  useMatrix("B", B, N, Columns, Ldb);
  useMatrix("X", X, N, Columns, Ldx);
  if (Iterations)
    *Iterations = 0;
  return run(H,
             UNWARP_FITS(N, N, Lda) && UNWARP_FITS(N, Columns, Ldb) && UNWARP_FITS(N, Columns, Ldx),
             Info, [=] {
               Packed<T> Factors(N, N, A, Lda);
               std::vector<int> Own(N);
               copyMatrix(N, Columns, B, Ldb, X, Ldx);
               return lapack(UNWARP_LAPACK(gesv), N, Columns, Factors.data(), Factors.Ld,
                             Pivots ? Pivots : Own.data(), X, Ldx);
             });
}

template <class T>
Status gels(Handle H, int M, int N, int Columns, T *A, int Lda, T *B, int Ldb, T *X, int Ldx,
            int *Iterations, int *Info) {
  useMatrix("A", A, M, N, Lda);
  useMatrix("B", B, M, Columns, Ldb);
  useMatrix("X", X, N, Columns, Ldx);
  if (Iterations)
    *Iterations = 0;
  return run(H,
             M >= N && UNWARP_FITS(M, N, Lda) && UNWARP_FITS(M, Columns, Ldb) &&
                 UNWARP_FITS(N, Columns, Ldx),
             Info, [=] {
               Packed<T> Factors(M, N, A, Lda), Sides(M, Columns, B, Ldb);
               const int Outcome = blas::solveLeastSquares(M, N, Columns, Factors.data(),
                                                           Factors.Ld, Sides.data(), Sides.Ld);
               copyMatrix(N, Columns, Sides.data(), Sides.Ld, X, Ldx);
               return Outcome;
             });
}

} // namespace unwarp::solver
