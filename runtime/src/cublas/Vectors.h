// BLAS levels 1 and 2.
#pragma once

#include "Call.h"

#include <array>

namespace unwarp::blas {

/// cuBLAS counts from 1, and answers 0 for no elements.
template <class T, class Function>
Status findIndex(Handle H, Function Routine, int N, const T *X, int IncX, int *Result) {
  return runForResult(H, Result, [=] {
    *Result = N > 0 && IncX > 0 ? int(invokeBlas(Routine, N, X, IncX)) + 1 : 0;
  });
}

template <class T> Status iamax(Handle H, int N, const T *X, int IncX, int *Result) {
  return findIndex(H, pick<T>(cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax), N, X, IncX,
                   Result);
}

template <class T> Status iamin(Handle H, int N, const T *X, int IncX, int *Result) {
  return findIndex(H, pick<T>(cblas_isamin, cblas_idamin, cblas_icamin, cblas_izamin), N, X, IncX,
                   Result);
}

template <class T, class Function>
Status measure(Handle H, Function Routine, int N, const T *X, int IncX, RealOf<T> *Result) {
  return runForResult(H, Result,
                      [=] { *Result = N > 0 && IncX > 0 ? invokeBlas(Routine, N, X, IncX) : 0; });
}

template <class T> Status asum(Handle H, int N, const T *X, int IncX, RealOf<T> *Result) {
  return measure(H, pick<T>(cblas_sasum, cblas_dasum, cblas_scasum, cblas_dzasum), N, X, IncX,
                 Result);
}

template <class T> Status nrm2(Handle H, int N, const T *X, int IncX, RealOf<T> *Result) {
  return measure(H, pick<T>(cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2), N, X, IncX,
                 Result);
}

template <Conjugate How, class T>
Status dot(Handle H, int N, const T *X, int IncX, const T *Y, int IncY, T *Result) {
  const auto Routine =
      How == Conjugate::Yes ? UNWARP_CBLAS_AS(dot, dotc_sub) : UNWARP_CBLAS_AS(dot, dotu_sub);
  return runForResult(H, Result, [=] {
    if constexpr (IsComplex<T>)
      invokeBlas(Routine, N, X, IncX, Y, IncY, Result);
    else
      *Result = invokeBlas(Routine, N, X, IncX, Y, IncY);
  });
}

template <class T>
Status axpy(Handle H, int N, const T *Alpha, const T *X, int IncX, T *Y, int IncY) {
  return call(H, true, UNWARP_CBLAS(axpy), N, Scalar(H, Alpha), X, IncX, Y, IncY);
}

template <class T> Status copy(Handle H, int N, const T *X, int IncX, T *Y, int IncY) {
  return call(H, true, UNWARP_CBLAS(copy), N, X, IncX, Y, IncY);
}

template <class T> Status swap(Handle H, int N, T *X, int IncX, T *Y, int IncY) {
  return call(H, true, UNWARP_CBLAS(swap), N, X, IncX, Y, IncY);
}

template <class T, class Factor> Status scal(Handle H, int N, const Factor *Alpha, T *X, int IncX) {
  if constexpr (std::is_same_v<T, Factor>)
    return call(H, true, UNWARP_CBLAS(scal), N, Scalar(H, Alpha), X, IncX);
  else
    return call(H, true, pick<Factor>(cblas_csscal, cblas_zdscal), N, Scalar(H, Alpha), X, IncX);
}

template <class T>
Status rot(Handle H, int N, T *X, int IncX, T *Y, int IncY, const RealOf<T> *Cosine,
           const RealOf<T> *Sine) {
  return call(H, true, pick<T>(cblas_srot, cblas_drot, cblas_csrot, cblas_zdrot), N, X, IncX, Y,
              IncY, Scalar(H, Cosine), Scalar(H, Sine));
}

template <class T> Status rotg(Handle H, T *A, T *B, T *Cosine, T *Sine) {
  return runForResult(H, A && B && Cosine && Sine,
                      [=] { pick<T>(cblas_srotg, cblas_drotg)(A, B, Cosine, Sine); });
}

template <class T> Status rotm(Handle H, int N, T *X, int IncX, T *Y, int IncY, const T *Matrix) {
  const Scalar Entries(H, reinterpret_cast<const std::array<T, 5> *>(Matrix));
  return run(H, Matrix, [=] {
    invokeBlas(pick<T>(cblas_srotm, cblas_drotm), N, X, IncX, Y, IncY, (*Entries).data());
  });
}

template <class T> Status rotmg(Handle H, T *D1, T *D2, T *X1, const T *Y1, T *Matrix) {
  return runForResult(H, D1 && D2 && X1 && Y1 && Matrix,
                      [=] { pick<T>(cblas_srotmg, cblas_drotmg)(D1, D2, X1, *Y1, Matrix); });
}

/// `Operands(I)` gives a member's matrix and two vectors.
template <class T, class Function>
Status gemvEach(Handle H, Operation Op, int M, int N, const T *Alpha, int Lda, int IncX,
                const T *Beta, int IncY, int Count, Function Operands) {
  return runBatch(H, isValid(Op) && fits(M, N, Lda) && IncX && IncY && Alpha && Beta, Count,
                  [=, Scale = Scalar(H, Alpha), Keep = Scalar(H, Beta)](Index I) {
                    const auto [A, X, Y] = Operands(I);
                    invokeBlas(UNWARP_CBLAS(gemv), CblasColMajor, Op, M, N, Scale, A, Lda, X, IncX,
                               Keep, Y, IncY);
                  });
}

template <class T>
Status gemvStrided(Handle H, Operation Op, int M, int N, const T *Alpha, const T *A, int Lda,
                   Index StrideA, const T *X, int IncX, Index StrideX, const T *Beta, T *Y,
                   int IncY, Index StrideY, int Count) {
  return gemvEach(H, Op, M, N, Alpha, Lda, IncX, Beta, IncY, Count, [=](Index I) {
    return std::tuple(A + I * StrideA, X + I * StrideX, Y + I * StrideY);
  });
}

template <class T>
Status gemvBatched(Handle H, Operation Op, int M, int N, const T *Alpha, const T *const A[],
                   int Lda, const T *const X[], int IncX, const T *Beta, T *const Y[], int IncY,
                   int Count) {
  return gemvEach(H, Op, M, N, Alpha, Lda, IncX, Beta, IncY, Count,
                  [=](Index I) { return std::tuple(A[I], X[I], Y[I]); });
}

template <class T>
Status gemv(Handle H, Operation Op, int M, int N, const T *Alpha, const T *A, int Lda, const T *X,
            int IncX, const T *Beta, T *Y, int IncY) {
  return gemvStrided(H, Op, M, N, Alpha, A, Lda, 0, X, IncX, 0, Beta, Y, IncY, 0, 1);
}

inline bool fitsBand(int N, int Below, int Above, int Ld) {
  return N >= 0 && Below >= 0 && Above >= 0 && Ld > Index(Below) + Above;
}

template <class T>
Status gbmv(Handle H, Operation Op, int M, int N, int Below, int Above, const T *Alpha, const T *A,
            int Lda, const T *X, int IncX, const T *Beta, T *Y, int IncY) {
  return call(H, M >= 0 && fitsBand(N, Below, Above, Lda) && IncX && IncY, UNWARP_CBLAS(gbmv),
              CblasColMajor, Op, M, N, Below, Above, Scalar(H, Alpha), A, Lda, X, IncX,
              Scalar(H, Beta), Y, IncY);
}

template <Conjugate How, class T>
Status ger(Handle H, int M, int N, const T *Alpha, const T *X, int IncX, const T *Y, int IncY, T *A,
           int Lda) {
  return call(H, fits(M, N, Lda) && IncX && IncY,
              How == Conjugate::Yes ? UNWARP_CBLAS_AS(ger, gerc) : UNWARP_CBLAS_AS(ger, geru),
              CblasColMajor, M, N, Scalar(H, Alpha), X, IncX, Y, IncY, A, Lda);
}

template <Action Wanted, class T>
Status triangular(Handle H, Fill Half, Operation Op, Diagonal Diag, int N, const T *A, int Lda,
                  T *X, int IncX) {
  return call(H, fits(N, N, Lda) && IncX,
              Wanted == Action::Solve ? UNWARP_CBLAS(trsv) : UNWARP_CBLAS(trmv), CblasColMajor,
              Half, Op, Diag, N, A, Lda, X, IncX);
}

template <Action Wanted, class T>
Status triangularBand(Handle H, Fill Half, Operation Op, Diagonal Diag, int N, int K, const T *A,
                      int Lda, T *X, int IncX) {
  return call(H, fitsBand(N, K, 0, Lda) && IncX,
              Wanted == Action::Solve ? UNWARP_CBLAS(tbsv) : UNWARP_CBLAS(tbmv), CblasColMajor,
              Half, Op, Diag, N, K, A, Lda, X, IncX);
}

template <Action Wanted, class T>
Status triangularPacked(Handle H, Fill Half, Operation Op, Diagonal Diag, int N, const T *A, T *X,
                        int IncX) {
  return call(H, N >= 0 && IncX, Wanted == Action::Solve ? UNWARP_CBLAS(tpsv) : UNWARP_CBLAS(tpmv),
              CblasColMajor, Half, Op, Diag, N, A, X, IncX);
}

// A real Hermitian matrix is a symmetric one.

template <class T>
Status hemv(Handle H, Fill Half, int N, const T *Alpha, const T *A, int Lda, const T *X, int IncX,
            const T *Beta, T *Y, int IncY) {
  return call(H, fits(N, N, Lda) && IncX && IncY, UNWARP_CBLAS_AS(symv, hemv), CblasColMajor, Half,
              N, Scalar(H, Alpha), A, Lda, X, IncX, Scalar(H, Beta), Y, IncY);
}

template <class T>
Status hbmv(Handle H, Fill Half, int N, int K, const T *Alpha, const T *A, int Lda, const T *X,
            int IncX, const T *Beta, T *Y, int IncY) {
  return call(H, fitsBand(N, K, 0, Lda) && IncX && IncY, UNWARP_CBLAS_AS(sbmv, hbmv), CblasColMajor,
              Half, N, K, Scalar(H, Alpha), A, Lda, X, IncX, Scalar(H, Beta), Y, IncY);
}

template <class T>
Status hpmv(Handle H, Fill Half, int N, const T *Alpha, const T *A, const T *X, int IncX,
            const T *Beta, T *Y, int IncY) {
  return call(H, N >= 0 && IncX && IncY, UNWARP_CBLAS_AS(spmv, hpmv), CblasColMajor, Half, N,
              Scalar(H, Alpha), A, X, IncX, Scalar(H, Beta), Y, IncY);
}

template <class T>
Status her(Handle H, Fill Half, int N, const RealOf<T> *Alpha, const T *X, int IncX, T *A,
           int Lda) {
  return call(H, fits(N, N, Lda) && IncX, UNWARP_CBLAS_AS(syr, her), CblasColMajor, Half, N,
              Scalar(H, Alpha), X, IncX, A, Lda);
}

template <class T>
Status hpr(Handle H, Fill Half, int N, const RealOf<T> *Alpha, const T *X, int IncX, T *A) {
  return call(H, N >= 0 && IncX, UNWARP_CBLAS_AS(spr, hpr), CblasColMajor, Half, N,
              Scalar(H, Alpha), X, IncX, A);
}

template <class T>
Status her2(Handle H, Fill Half, int N, const T *Alpha, const T *X, int IncX, const T *Y, int IncY,
            T *A, int Lda) {
  return call(H, fits(N, N, Lda) && IncX && IncY, UNWARP_CBLAS_AS(syr2, her2), CblasColMajor, Half,
              N, Scalar(H, Alpha), X, IncX, Y, IncY, A, Lda);
}

template <class T>
Status hpr2(Handle H, Fill Half, int N, const T *Alpha, const T *X, int IncX, const T *Y, int IncY,
            T *A) {
  return call(H, N >= 0 && IncX && IncY, UNWARP_CBLAS_AS(spr2, hpr2), CblasColMajor, Half, N,
              Scalar(H, Alpha), X, IncX, Y, IncY, A);
}

} // namespace unwarp::blas
