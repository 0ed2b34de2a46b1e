// Singular value decompositions. The Jacobi, polar and approximate routines all divide and conquer.
#pragma once

#include "Call.h"

namespace unwarp::solver {

template <class T>
Status gesvd(Handle H, char JobU, char JobVt, int M, int N, T *A, int Lda, RealOf<T> *S, T *U,
             int Ldu, T *Vt, int Ldvt, int *Info) {
  useMatrix("A", A, M, N, Lda);
  const auto Suits = [](char Job, int Rows, int Ld) {
    return Job == 'N' || Job == 'O' || ((Job == 'A' || Job == 'S') && Ld >= Rows);
  };
  return run(H,
             M >= N && UNWARP_FITS(M, N, Lda) && Suits(JobU, M, Ldu) && Suits(JobVt, N, Ldvt) &&
                 (JobU != 'O' || JobVt != 'O'),
             Info, [=] {
               return lapack(UNWARP_LAPACK(gesvd), JobU, JobVt, M, N, A, Lda, S, U,
                             std::max(Ldu, 1), Vt, std::max(Ldvt, 1), Workspace<T>(),
                             ifComplex<T>(std::vector<RealOf<T>>(5 * N)));
             });
}

/// Where the first `Count` singular vectors of one side go, as columns.
template <class T> struct Basis {
  T *Data;
  int Ld, Count;

  bool isValidFor(int Rows) const { return !Count || blas::fits(Rows, Count, Ld); }
};

/// A = U S V^H, of which the first `Rank` values are kept.
template <class T>
int decompose(int M, int N, const T *A, int Lda, int Rank, RealOf<T> *S, Basis<T> U, Basis<T> V) {
  const int Short = std::min(M, N), Long = std::max(M, N);
  const char Job = U.Count > Short || V.Count > Short ? 'A' : U.Count || V.Count ? 'S' : 'N';
  const auto Computed = [=](int Order) { return Job == 'A' ? Order : Job == 'S' ? Short : 0; };
  Packed<T> Copy(M, N, A, Lda), Left(M, Computed(M)), Right(Computed(N), N);
  std::vector<RealOf<T>> Values(Short);
  const size_t RealWork =
      IsComplex<T> ? Short * (Job == 'N' ? 7 : 5 * size_t(Short) + 2 * size_t(Long) + 7) : 0;
  const int Outcome =
      lapack(UNWARP_LAPACK(gesdd), Job, M, N, Copy.data(), Copy.Ld, Values.data(), Left.data(),
             Left.Ld, Right.data(), Right.Ld, Workspace<T>(),
             ifComplex<T>(std::vector<RealOf<T>>(RealWork)), std::vector<int>(8 * Short));
  // LAPACK takes a NaN for a bad argument, where cuSOLVER fails to converge.
  if (Outcome < 0)
    std::ranges::fill(Values, NAN);
  std::copy_n(Values.begin(), Rank, S);
  copyMatrix(M, U.Count, Left.data(), Left.Ld, U.Data, U.Ld);
  blas::forColumns(N, V.Count, [&](Index Column) {
    for (Index Row = 0; Row < N; ++Row)
      blas::numbers(V.Data)[Column * V.Ld + Row] =
          blas::conjugated(blas::numbers(Right.data())[Row * Right.Ld + Column]);
  });
  return Outcome ? Short + 1 : 0;
}

template <class T>
Status gesvdj(Handle H, cusolverEigMode_t Job, int Thin, int M, int N, T *A, int Lda, RealOf<T> *S,
              T *U, int Ldu, T *V, int Ldv, int *Info, int Count = 1) {
  useMatrix("A", A, M, N, Lda);
  const int Short = std::min(M, N),
            InU = !Job   ? 0
                  : Thin ? Short
                         : M,
            InV = !Job   ? 0
                  : Thin ? Short
                         : N;
  return runBatch(H, known(Job) && UNWARP_FITS(M, N, Lda) && (!Job || (Ldu >= M && Ldv >= N)), Info,
                  Count, [=](Index I) {
                    return decompose<T>(M, N, A + I * N * Lda, Lda, Short, S + I * Short,
                                        {U + I * InU * Ldu, Ldu, InU},
                                        {V + I * InV * Ldv, Ldv, InV});
                  });
}

template <class T>
Status gesvdjBatched(Handle H, cusolverEigMode_t Job, int M, int N, T *A, int Lda, RealOf<T> *S,
                     T *U, int Ldu, T *V, int Ldv, int *Info, int Count) {
  constexpr int LargestOrder = 32;
  return std::max(M, N) > LargestOrder
             ? CUSOLVER_STATUS_INVALID_VALUE
             : gesvdj(H, Job, 0, M, N, A, Lda, S, U, Ldu, V, Ldv, Info, Count);
}

template <class T>
Status gesvdp(Handle H, cusolverEigMode_t Job, int Thin, int M, int N, T *A, int Lda, RealOf<T> *S,
              T *U, int Ldu, T *V, int Ldv, int *Info, double *Perturbation) {
  if (Perturbation)
    *Perturbation = 0;
  return gesvdj(H, Job, Thin, M, N, A, Lda, S, U, Ldu, V, Ldv, Info);
}

template <class T>
Status gesvdr(Handle H, char JobU, char JobV, int M, int N, int Rank, T *A, int Lda, RealOf<T> *S,
              T *U, int Ldu, T *V, int Ldv, int *Info) {
  useMatrix("A", A, M, N, Lda);
  const Basis<T> Left = {U, Ldu, JobU == 'S' ? Rank : 0}, Right = {V, Ldv, JobV == 'S' ? Rank : 0};
  const bool Known = (JobU == 'S' || JobU == 'N') && (JobV == 'S' || JobV == 'N');
  return run(H,
             Known && UNWARP_FITS(M, N, Lda) && Rank >= 0 && Rank <= std::min(M, N) &&
                 Left.isValidFor(M) && Right.isValidFor(N),
             Info, [=] { return decompose(M, N, A, Lda, Rank, S, Left, Right); });
}

/// The norm of S - U^H A V.
template <class T>
double misfit(int M, int N, const T *A, int Lda, const RealOf<T> *S, Basis<T> U, Basis<T> V) {
  const int Rank = U.Count;
  Packed<T> Image(M, Rank), Core(Rank, Rank);
  const auto Multiply = [Zero = T()](CBLAS_TRANSPOSE Op, int Height, int Width, int Depth,
                                     const T *Left, int LeftLd, const T *Right, int RightLd,
                                     Packed<T> &To) {
    blas::invokeBlas(UNWARP_CBLAS(gemm), CblasColMajor, Op, CblasNoTrans, Height, Width, Depth,
                     blas::scalarArgument(blas::One<T>), Left, LeftLd, Right, RightLd,
                     blas::scalarArgument(Zero), To.data(), To.Ld);
  };
  Multiply(CblasNoTrans, M, Rank, N, A, Lda, V.Data, V.Ld, Image);
  Multiply(CblasConjTrans, Rank, Rank, M, U.Data, U.Ld, Image.data(), Image.Ld, Core);
  double Norm = 0;
  for (Index I = 0; I < Index(Rank) * Rank; ++I)
    Norm = std::hypot(
        Norm, std::abs(blas::numbers(Core.data())[I] - (I % (Rank + 1) ? 0 : S[I / Rank % Rank])));
  return Norm;
}

template <class T>
Status gesvda(Handle H, cusolverEigMode_t Job, int Rank, int M, int N, const T *A, int Lda,
              Index StrideA, RealOf<T> *S, Index StrideS, T *U, int Ldu, Index StrideU, T *V,
              int Ldv, Index StrideV, int *Info, double *Misfits, int Count) {
  useMatrix("A", A, M, N, Lda);
  const int Wanted = Job ? Rank : 0;
  const Check Valid = known(Job) && UNWARP_FITS(M, N, Lda) && M >= N && N >= Rank && Rank > 0 &&
                      (!Job || (Ldu >= M && Ldv >= N));
  UNWARP_TRY(runBatch(H, Valid, Info, Count, [=](Index I) {
    const Basis<T> Left = {U + I * StrideU, Ldu, Wanted}, Right = {V + I * StrideV, Ldv, Wanted};
    const int Outcome = decompose(M, N, A + I * StrideA, Lda, Rank, S + I * StrideS, Left, Right);
    if (Misfits)
      Misfits[I] = Wanted ? misfit(M, N, A + I * StrideA, Lda, S + I * StrideS, Left, Right) : 0;
    return Outcome;
  }));
  return Misfits ? finish(H) : CUSOLVER_STATUS_SUCCESS;
}

} // namespace unwarp::solver
