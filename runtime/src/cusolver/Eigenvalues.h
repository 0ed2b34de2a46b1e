// Eigenproblems. The Jacobi routines are these too.
#pragma once

#include "Call.h"

namespace unwarp::solver {

template <class T>
Status syevd(Handle H, cusolverEigMode_t Job, Fill Half, int N, T *A, int Lda, RealOf<T> *W,
             int *Info, int Count = 1) {
  useMatrix("A", A, N, N, Lda);
  return runBatch(H, known(Job) && fitsHalf(Half, N, Lda), Info, Count, [=](Index I) {
    return lapack(UNWARP_LAPACK_AS(syevd, heevd), letter(Job), letter(Half), N, A + I * N * Lda,
                  Lda, W + I * N, Workspace<T>(), ifComplex<T>(Workspace<RealOf<T>>()),
                  Workspace<int>());
  });
}

template <class T>
Status sygvd(Handle H, cusolverEigType_t Problem, cusolverEigMode_t Job, Fill Half, int N, T *A,
             int Lda, T *B, int Ldb, RealOf<T> *W, int *Info) {
  useMatrix("B", B, N, N, Ldb);
  useMatrix("A", A, N, N, Lda);
  const bool Known = Problem >= CUSOLVER_EIG_TYPE_1 && Problem <= CUSOLVER_EIG_TYPE_3;
  return run(H, Known && known(Job) && fitsHalf(Half, N, Lda) && UNWARP_FITS(N, N, Ldb), Info, [=] {
    return lapack(UNWARP_LAPACK_AS(sygvd, hegvd), int(Problem), letter(Job), letter(Half), N, A,
                  Lda, B, Ldb, W, Workspace<T>(), ifComplex<T>(Workspace<RealOf<T>>()),
                  Workspace<int>());
  });
}

/// The eigenvalues in (Lowest, Highest], or those at some places, from 1.
struct Selection {
  cusolverEigRange_t Range;
  double Lowest, Highest;
  int FirstPlace, LastPlace;

  bool isValidFor(int N) const {
    if (Range == CUSOLVER_EIG_RANGE_I)
      return FirstPlace >= 1 && std::min(N, FirstPlace) <= LastPlace && LastPlace <= N;
    return Range == CUSOLVER_EIG_RANGE_ALL || (Range == CUSOLVER_EIG_RANGE_V && Lowest < Highest);
  }

  /// Moves the chosen values of a whole spectrum to the front, with their vectors.
  template <class T, class Int>
  Status keep(Handle H, cusolverEigMode_t Job, int N, T *A, Index Lda, RealOf<T> *W,
              Int *Found) const {
    UNWARP_TRY(run(H, true, nullptr, [=, *this] {
      Index First = 0, Last = N;
      if (Range == CUSOLVER_EIG_RANGE_I)
        First = FirstPlace - 1, Last = LastPlace;
      if (Range == CUSOLVER_EIG_RANGE_V)
        First = std::upper_bound(W, W + N, Lowest) - W,
        Last = std::upper_bound(W + First, W + N, Highest) - W;
      for (Index From = First; First > 0 && From < Last; ++From) {
        W[From - First] = W[From];
        if (Job == CUSOLVER_EIG_MODE_VECTOR)
          std::copy_n(A + From * Lda, N, A + (From - First) * Lda);
      }
      *Found = Int(Last - First);
      return 0;
    }));
    return finish(H);
  }
};

template <class T, class Int>
Status syevdx(Handle H, cusolverEigMode_t Job, cusolverEigRange_t Range, Fill Half, int N, T *A,
              int Lda, double Lowest, double Highest, int FirstPlace, int LastPlace, Int *Found,
              RealOf<T> *W, int *Info) {
  const Selection Wanted = {Range, Lowest, Highest, FirstPlace, LastPlace};
  if (!Found || !Wanted.isValidFor(N))
    return CUSOLVER_STATUS_INVALID_VALUE;
  UNWARP_TRY(syevd(H, Job, Half, N, A, Lda, W, Info));
  return Wanted.keep(H, Job, N, A, Lda, W, Found);
}

template <class T>
Status syevdxOfType(Handle H, cusolverEigMode_t Job, cusolverEigRange_t Range, Fill Half, int N,
                    T *A, int Lda, void *Lowest, void *Highest, int FirstPlace, int LastPlace,
                    int64_t *Found, RealOf<T> *W, int *Info) {
  const auto Read = [=](void *Bound) {
    return Bound && Range == CUSOLVER_EIG_RANGE_V ? *static_cast<RealOf<T> *>(Bound) : 0;
  };
  return syevdx(H, Job, Range, Half, N, A, Lda, Read(Lowest), Read(Highest), FirstPlace, LastPlace,
                Found, W, Info);
}

template <class T>
Status sygvdx(Handle H, cusolverEigType_t Problem, cusolverEigMode_t Job, cusolverEigRange_t Range,
              Fill Half, int N, T *A, int Lda, T *B, int Ldb, double Lowest, double Highest,
              int FirstPlace, int LastPlace, int *Found, RealOf<T> *W, int *Info) {
  const Selection Wanted = {Range, Lowest, Highest, FirstPlace, LastPlace};
  if (!Found || !Wanted.isValidFor(N))
    return CUSOLVER_STATUS_INVALID_VALUE;
  UNWARP_TRY(sygvd(H, Problem, Job, Half, N, A, Lda, B, Ldb, W, Info));
  return Wanted.keep(H, Job, N, A, Lda, W, Found);
}

/// A real matrix's eigenvalues are complex numbers, or all real parts and then all imaginary ones.
template <class T>
Status geev(Handle H, cusolverEigMode_t JobLeft, cusolverEigMode_t Job, int N, T *A, int Lda,
            blas::Vector W, void *Vectors, int Ld, int *Info) {
  useMatrix("A", A, N, N, Lda);
  if (JobLeft != CUSOLVER_EIG_MODE_NOVECTOR)
    return CUSOLVER_STATUS_NOT_SUPPORTED;
  constexpr cudaDataType Type = blas::typeOf<T>();
  const bool Suits = W.Type == Type || blas::realTypeOf(W.Type) == Type;
  return run(H, Suits && known(Job) && UNWARP_FITS(N, N, Lda) && (!Job || blas::fits(N, N, Ld)),
             Info, [=] {
               const auto Solve = [&](auto... Values) {
                 return lapack(UNWARP_LAPACK(geev), 'N', letter(Job), N, A, Lda, Values...,
                               static_cast<T *>(nullptr), 1, static_cast<T *>(Vectors),
                               std::max(Ld, 1), Workspace<T>(),
                               ifComplex<T>(std::vector<RealOf<T>>(2 * N)));
               };
               T *Values = static_cast<T *>(W.Data);
               if constexpr (IsComplex<T>) {
                 return Solve(Values);
               } else {
                 const int Outcome = Solve(Values, Values + N);
                 const std::vector<T> Parts(Values, Values + 2 * N);
                 for (int I = 0; W.Type != Type && I < 2 * N; ++I)
                   Values[I] = Parts[I % 2 * N + I / 2];
                 return Outcome;
               }
             });
}

} // namespace unwarp::solver
