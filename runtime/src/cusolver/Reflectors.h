// QR, the reductions to two and three diagonals, and the unitary matrices that they leave.
#pragma once

#include "Call.h"

namespace unwarp::solver {

/// The one transpose that a unitary matrix of this type has.
template <class T> char transposeLetter(Operation Op) {
  return Op == CUBLAS_OP_N ? 'N' : IsComplex<T> ? 'C' : 'T';
}

template <class T> Check knownForUnitary(Operation Op) {
  return {Op == CUBLAS_OP_N || Op == (IsComplex<T> ? CUBLAS_OP_C : CUBLAS_OP_T), "Op"};
}

template <class T> Status geqrf(Handle H, int M, int N, T *A, int Lda, T *Tau, int *Info) {
  return run(H, UNWARP_FITS(M, N, Lda), Info,
             [=] { return lapack(UNWARP_LAPACK(geqrf), M, N, A, Lda, Tau, Workspace<T>()); });
}

template <class T>
Status orgqr(Handle H, int M, int N, int K, T *A, int Lda, const T *Tau, int *Info) {
  useMatrix("A", A, M, N, Lda);
  return run(H, UNWARP_FITS(M, N, Lda) && M >= N && N >= K && K >= 0, Info, [=] {
    return lapack(UNWARP_LAPACK_AS(orgqr, ungqr), M, N, K, A, Lda, Tau, Workspace<T>());
  });
}

template <class T>
Status ormqr(Handle H, Side Where, Operation Op, int M, int N, int K, const T *A, int Lda,
             const T *Tau, T *C, int Ldc, int *Info) {
  useMatrix("C", C, M, N, Ldc);
  const int Order = Where == CUBLAS_SIDE_LEFT ? M : N;
  return run(H,
             known(Where) && knownForUnitary<T>(Op) && K <= Order && UNWARP_FITS(Order, K, Lda) &&
                 UNWARP_FITS(M, N, Ldc),
             Info, [=] {
               return lapack(UNWARP_LAPACK_AS(ormqr, unmqr), letter(Where), transposeLetter<T>(Op),
                             M, N, K, A, Lda, Tau, C, Ldc, Workspace<T>());
             });
}

template <class T>
Status larft(Handle H, cusolverDirectMode_t Direction, cusolverStorevMode_t Storage, int N, int K,
             const T *V, int Ldv, const T *Tau, T *Block, int Ld) {
  useMatrix("V", V, N, K, Ldv);
  if (Storage != CUBLAS_STOREV_COLUMNWISE)
    return CUSOLVER_STATUS_NOT_SUPPORTED;
  return run(H, K <= N && UNWARP_FITS(N, K, Ldv) && UNWARP_FITS(K, K, Ld), nullptr, [=] {
    return lapack(UNWARP_LAPACK(larft), Direction == CUBLAS_DIRECT_FORWARD ? 'F' : 'B', 'C', N, K,
                  V, Ldv, Tau, Block, Ld);
  });
}

template <class T>
Status gebrd(Handle H, int M, int N, T *A, int Lda, RealOf<T> *D, RealOf<T> *E, T *TauQ, T *TauP,
             int *Info) {
  useMatrix("A", A, M, N, Lda);
  if (M >= 0 && M < N)
    return CUSOLVER_STATUS_NOT_SUPPORTED;
  return run(H, UNWARP_FITS(M, N, Lda), Info, [=] {
    return lapack(UNWARP_LAPACK(gebrd), M, N, A, Lda, D, E, TauQ, TauP, Workspace<T>());
  });
}

template <class T>
Status orgbr(Handle H, Side Where, int M, int N, int K, T *A, int Lda, const T *Tau, int *Info) {
  useMatrix("A", A, M, N, Lda);
  const auto [Long, Short] = Where == CUBLAS_SIDE_LEFT ? std::pair(M, N) : std::pair(N, M);
  return run(H,
             known(Where) && UNWARP_FITS(M, N, Lda) && K >= 0 && Long >= Short &&
                 Short >= std::min(Long, K),
             Info, [=] {
               return lapack(UNWARP_LAPACK_AS(orgbr, ungbr), Where == CUBLAS_SIDE_LEFT ? 'Q' : 'P',
                             M, N, K, A, Lda, Tau, Workspace<T>());
             });
}

template <class T>
Status sytrd(Handle H, Fill Half, int N, T *A, int Lda, RealOf<T> *D, RealOf<T> *E, T *Tau,
             int *Info) {
  useMatrix("A", A, N, N, Lda);
  return run(H, fitsHalf(Half, N, Lda), Info, [=] {
    return lapack(UNWARP_LAPACK_AS(sytrd, hetrd), letter(Half), N, A, Lda, D, E, Tau,
                  Workspace<T>());
  });
}

template <class T>
Status orgtr(Handle H, Fill Half, int N, T *A, int Lda, const T *Tau, int *Info) {
  useMatrix("A", A, N, N, Lda);
  return run(H, fitsHalf(Half, N, Lda), Info, [=] {
    return lapack(UNWARP_LAPACK_AS(orgtr, ungtr), letter(Half), N, A, Lda, Tau, Workspace<T>());
  });
}

template <class T>
Status ormtr(Handle H, Side Where, Fill Half, Operation Op, int M, int N, T *A, int Lda, T *Tau,
             T *C, int Ldc, int *Info) {
  useMatrix("C", C, M, N, Ldc);
  return run(H,
             known(Where) && knownForUnitary<T>(Op) &&
                 fitsHalf(Half, Where == CUBLAS_SIDE_LEFT ? M : N, Lda) && UNWARP_FITS(M, N, Ldc),
             Info, [=] {
               return lapack(UNWARP_LAPACK_AS(ormtr, unmtr), letter(Where), letter(Half),
                             transposeLetter<T>(Op), M, N, A, Lda, Tau, C, Ldc, Workspace<T>());
             });
}

} // namespace unwarp::solver
