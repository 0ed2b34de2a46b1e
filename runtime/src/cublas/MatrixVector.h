// BLAS level 2.
#pragma once

#include "Elements.h"

#include <vector>

namespace unwarp::blas {

/// For half and bfloat16, in single precision.
inline void gemvWidened(Operation Op, int M, int N, float Alpha, const void *A,
                        const Format &Layout, Vector X, float Beta, Vector Y) {
  const auto [Inputs, Outputs] = Op == CUBLAS_OP_N ? std::pair(N, M) : std::pair(M, N);
  Widened<float> Wide(A, Layout, M, N);
  std::vector<float> Factors(Inputs), Sums(Outputs);
  if (Alpha != 0) {
    Wide.read(A, Layout);
    X.ofLength(Inputs).read(Inputs, Factors.data());
  }
  Y.ofLength(Outputs).read(Outputs, Sums.data());
  invokeBlas(cblas_sgemv, CblasColMajor, Op, M, N, Alpha, Wide.data(), Wide.ld(), Factors.data(), 1,
             Beta, Sums.data(), 1);
  Y.ofLength(Outputs).write(Outputs, Sums.data());
}

/// `Operands(I)` gives a member's matrix and two vectors.
template <class T, class Factor, class Function>
Status gemvEach(Handle H, Operation Op, int M, int N, const Factor *Alpha, int Lda, int IncX,
                const Factor *Beta, int IncY, int Count, Function Operands) {
  return runBatch(H, isValid(Op) && fits(M, N, Lda) && IncX && IncY && Alpha && Beta, Count,
                  [=, Scale = Scalar(H, Alpha), Keep = Scalar(H, Beta)](Index I) {
                    const auto [A, X, Y] = Operands(I);
                    if constexpr (std::is_same_v<T, Factor>)
                      invokeBlas(UNWARP_CBLAS(gemv), CblasColMajor, Op, M, N, Scale, A, Lda, X,
                                 IncX, Keep, Y, IncY);
                    else
                      gemvWidened(Op, M, N, *Scale, A, {typeOf<T>(), Lda}, {X, IncX}, *Keep,
                                  {Y, IncY});
                  });
}

template <class T, class Factor, class Out>
Status gemvStrided(Handle H, Operation Op, int M, int N, const Factor *Alpha, const T *A, int Lda,
                   Index StrideA, const T *X, int IncX, Index StrideX, const Factor *Beta, Out *Y,
                   int IncY, Index StrideY, int Count) {
  for (Index I = 0; I < Count && M > 0 && N > 0; I = nextChecked(I, Count)) {
    useMatrix("A", A + I * StrideA, M, N, Lda);
    useVector("x", X + I * StrideX, Op == CUBLAS_OP_N ? N : M, IncX);
    useVector("y", Y + I * StrideY, Op == CUBLAS_OP_N ? M : N, IncY);
  }
  return gemvEach<T>(H, Op, M, N, Alpha, Lda, IncX, Beta, IncY, Count, [=](Index I) {
    return std::tuple(A + I * StrideA, X + I * StrideX, Y + I * StrideY);
  });
}

template <class T, class Factor, class Out>
Status gemvBatched(Handle H, Operation Op, int M, int N, const Factor *Alpha, const T *const A[],
                   int Lda, const T *const X[], int IncX, const Factor *Beta, Out *const Y[],
                   int IncY, int Count) {
  useList("A", A, Count);
  useList("x", X, Count);
  useList("y", Y, Count);
  return gemvEach<T>(H, Op, M, N, Alpha, Lda, IncX, Beta, IncY, Count,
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
  useRuns("A", Operand::Touched, A, sizeof(T), 1, N, Lda);
  useVector("x", X, Op == CUBLAS_OP_N ? N : M, IncX);
  useVector("y", Y, Op == CUBLAS_OP_N ? M : N, IncY);
  return call(H, M >= 0 && fitsBand(N, Below, Above, Lda) && IncX && IncY, UNWARP_CBLAS(gbmv),
              CblasColMajor, Op, M, N, Below, Above, Scalar(H, Alpha), A, Lda, X, IncX,
              Scalar(H, Beta), Y, IncY);
}

template <Conjugate How, class T>
Status ger(Handle H, int M, int N, const T *Alpha, const T *X, int IncX, const T *Y, int IncY, T *A,
           int Lda) {
  useVector("x", X, M, IncX);
  useVector("y", Y, N, IncY);
  useMatrix("A", A, M, N, Lda);
  return call(H, fits(M, N, Lda) && IncX && IncY,
              How == Conjugate::Yes ? UNWARP_CBLAS_AS(ger, gerc) : UNWARP_CBLAS_AS(ger, geru),
              CblasColMajor, M, N, Scalar(H, Alpha), X, IncX, Y, IncY, A, Lda);
}

template <Action Wanted, class T>
Status triangular(Handle H, Fill Half, Operation Op, Diagonal Diag, int N, const T *A, int Lda,
                  T *X, int IncX) {
  useMatrix("A", A, N, N, Lda);
  useVector("x", X, N, IncX);
  return call(H, fits(N, N, Lda) && IncX,
              Wanted == Action::Solve ? UNWARP_CBLAS(trsv) : UNWARP_CBLAS(trmv), CblasColMajor,
              Half, Op, Diag, N, A, Lda, X, IncX);
}

template <Action Wanted, class T>
Status triangularBand(Handle H, Fill Half, Operation Op, Diagonal Diag, int N, int K, const T *A,
                      int Lda, T *X, int IncX) {
  useRuns("A", Operand::Touched, A, sizeof(T), 1, N, Lda);
  useVector("x", X, N, IncX);
  return call(H, fitsBand(N, K, 0, Lda) && IncX,
              Wanted == Action::Solve ? UNWARP_CBLAS(tbsv) : UNWARP_CBLAS(tbmv), CblasColMajor,
              Half, Op, Diag, N, K, A, Lda, X, IncX);
}

template <Action Wanted, class T>
Status triangularPacked(Handle H, Fill Half, Operation Op, Diagonal Diag, int N, const T *A, T *X,
                        int IncX) {
  useVector("A", A, Index(N) * (N + 1) / 2);
  useVector("x", X, N, IncX);
  return call(H, N >= 0 && IncX, Wanted == Action::Solve ? UNWARP_CBLAS(tpsv) : UNWARP_CBLAS(tpmv),
              CblasColMajor, Half, Op, Diag, N, A, X, IncX);
}

// A real Hermitian matrix is a symmetric one.

template <class T>
Status hemv(Handle H, Fill Half, int N, const T *Alpha, const T *A, int Lda, const T *X, int IncX,
            const T *Beta, T *Y, int IncY) {
  useMatrix("A", A, N, N, Lda);
  useVector("x", X, N, IncX);
  useVector("y", Y, N, IncY);
  return call(H, fits(N, N, Lda) && IncX && IncY, UNWARP_CBLAS_AS(symv, hemv), CblasColMajor, Half,
              N, Scalar(H, Alpha), A, Lda, X, IncX, Scalar(H, Beta), Y, IncY);
}

template <class T>
Status hbmv(Handle H, Fill Half, int N, int K, const T *Alpha, const T *A, int Lda, const T *X,
            int IncX, const T *Beta, T *Y, int IncY) {
  useRuns("A", Operand::Touched, A, sizeof(T), 1, N, Lda);
  useVector("x", X, N, IncX);
  useVector("y", Y, N, IncY);
  return call(H, fitsBand(N, K, 0, Lda) && IncX && IncY, UNWARP_CBLAS_AS(sbmv, hbmv), CblasColMajor,
              Half, N, K, Scalar(H, Alpha), A, Lda, X, IncX, Scalar(H, Beta), Y, IncY);
}

template <class T>
Status hpmv(Handle H, Fill Half, int N, const T *Alpha, const T *A, const T *X, int IncX,
            const T *Beta, T *Y, int IncY) {
  useVector("A", A, Index(N) * (N + 1) / 2);
  useVector("x", X, N, IncX);
  useVector("y", Y, N, IncY);
  return call(H, N >= 0 && IncX && IncY, UNWARP_CBLAS_AS(spmv, hpmv), CblasColMajor, Half, N,
              Scalar(H, Alpha), A, X, IncX, Scalar(H, Beta), Y, IncY);
}

template <class T>
Status her(Handle H, Fill Half, int N, const RealOf<T> *Alpha, const T *X, int IncX, T *A,
           int Lda) {
  useVector("x", X, N, IncX);
  useMatrix("A", A, N, N, Lda);
  return call(H, fits(N, N, Lda) && IncX, UNWARP_CBLAS_AS(syr, her), CblasColMajor, Half, N,
              Scalar(H, Alpha), X, IncX, A, Lda);
}

template <class T>
Status hpr(Handle H, Fill Half, int N, const RealOf<T> *Alpha, const T *X, int IncX, T *A) {
  useVector("x", X, N, IncX);
  useVector("A", A, Index(N) * (N + 1) / 2);
  return call(H, N >= 0 && IncX, UNWARP_CBLAS_AS(spr, hpr), CblasColMajor, Half, N,
              Scalar(H, Alpha), X, IncX, A);
}

template <class T>
Status her2(Handle H, Fill Half, int N, const T *Alpha, const T *X, int IncX, const T *Y, int IncY,
            T *A, int Lda) {
  useVector("x", X, N, IncX);
  useVector("y", Y, N, IncY);
  useMatrix("A", A, N, N, Lda);
  return call(H, fits(N, N, Lda) && IncX && IncY, UNWARP_CBLAS_AS(syr2, her2), CblasColMajor, Half,
              N, Scalar(H, Alpha), X, IncX, Y, IncY, A, Lda);
}

template <class T>
Status hpr2(Handle H, Fill Half, int N, const T *Alpha, const T *X, int IncX, const T *Y, int IncY,
            T *A) {
  useVector("x", X, N, IncX);
  useVector("y", Y, N, IncY);
  useVector("A", A, Index(N) * (N + 1) / 2);
  return call(H, N >= 0 && IncX && IncY, UNWARP_CBLAS_AS(spr2, hpr2), CblasColMajor, Half, N,
              Scalar(H, Alpha), X, IncX, Y, IncY, A);
}

} // namespace unwarp::blas
