// Turns a cuSOLVER call into LAPACK calls in stream order.
#pragma once

#include "cublas/Elements.h"
#include "cublas/Factors.h"
#include "library/CallLog.h"

#include <cusolverDn.h>

#include <string_view>

// NOLINTBEGIN(readability-identifier-naming)
struct cusolverDnContext {
  cudaStream_t Stream = nullptr;
  cusolverDeterministicMode_t DeterministicMode = CUSOLVER_DETERMINISTIC_RESULTS;
  cusolverMathMode_t MathMode = CUSOLVER_DEFAULT_MATH;
  cudaEmulationStrategy_t EmulationStrategy = CUDA_EMULATION_STRATEGY_DEFAULT;
};

struct cusolverDnIRSParams {
  /// No routine takes the first.
  cudaDataType MainType = CUDA_R_8I;
};
// NOLINTEND(readability-identifier-naming)

namespace unwarp::solver {

using blas::copyMatrix, blas::ifComplex, blas::pick, blas::lapack, blas::Workspace;
using blas::Fill, blas::Operation, blas::Side, blas::Index, blas::IsComplex, blas::RealOf;
using Status = cusolverStatus_t;

inline constinit CallLog Log;

/// What a routine needs to know of the call to it.
struct Handle {
  cudaStream_t Stream;
  /// The declarations of its parameters after the handle, in parentheses.
  std::string_view Parameters;

  /// From 1, or 0 if there is no such parameter.
  int placeOf(std::string_view Name) const {
    for (size_t End = 0, Place = 1;
         (End = Parameters.find_first_of(",)", End + 1)) != std::string_view::npos; ++Place)
      if (const size_t Start = Parameters.find_last_of(" *", End) + 1;
          Parameters.substr(Start, End - Start) == Name)
        return int(Place);
    return 0;
  }
};

/// Whether some arguments are valid, and if not, the name of the first that is to blame.
struct Check {
  Check(bool Passed, const char *Culprit = "") : Passed(Passed), Culprit(Culprit) {}
  friend Check operator&&(Check First, Check Second) { return First.Passed ? Second : First; }

  bool Passed;
  const char *Culprit;
};

#define UNWARP_FITS(Rows, Columns, Ld)                                                             \
  (Check(Rows >= 0, #Rows) && Check(Columns >= 0, #Columns) && Check(Ld >= std::max(1, Rows), #Ld))

inline char letter(Fill Half) { return Half == CUBLAS_FILL_MODE_UPPER ? 'U' : 'L'; }
inline char letter(Side Where) { return Where == CUBLAS_SIDE_LEFT ? 'L' : 'R'; }
inline char letter(cusolverEigMode_t Job) { return Job == CUSOLVER_EIG_MODE_VECTOR ? 'V' : 'N'; }

inline Check known(cusolverEigMode_t Job) {
  return {unsigned(Job) <= CUSOLVER_EIG_MODE_VECTOR, "Job"};
}
inline Check known(Fill Half) { return {blas::isValid(Half), "Fill"}; }
inline Check known(Side Where) { return {blas::isValid(Where), "Side"}; }
inline Check known(Operation Op) { return {blas::isValid(Op), "Op"}; }
inline Check known(blas::Diagonal Diag) { return {blas::isValid(Diag), "Diag"}; }
inline Check fitsHalf(Fill Half, int N, int Lda) { return known(Half) && UNWARP_FITS(N, N, Lda); }

/// `Work(Member)` returns that member's outcome, which goes to `Info` unless that is null.
template <class Task> Status runBatch(Handle H, Check Valid, int *Info, int Count, Task Work) {
  if (Valid = Valid && Check(Count >= 0, "Count"); !Valid.Passed) {
    dropOperands();
    if (const int Place = H.placeOf(Valid.Culprit); Place && Info)
      submit("cuSOLVER", H.Stream, [=] { *Info = -Place; });
    return CUSOLVER_STATUS_INVALID_VALUE;
  }
  useVector("info", Info, Count);
  const auto Each = [=](Index Member) {
    const int Outcome = Work(Member);
    if (Info)
      Info[Member] = Outcome;
  };
  return submit("cuSOLVER", H.Stream, [=] { blas::forMembers(Count, Each); })
             ? CUSOLVER_STATUS_SUCCESS
             : CUSOLVER_STATUS_EXECUTION_FAILED;
}

template <class Task> Status run(Handle H, Check Valid, int *Info, Task Work) {
  return runBatch(H, Valid, Info, 1, [=](Index) { return Work(); });
}

/// For the calls that have a result for the host.
inline Status finish(Handle H) {
  return blas::finish({H.Stream}) ? CUSOLVER_STATUS_EXECUTION_FAILED : CUSOLVER_STATUS_SUCCESS;
}

/// A matrix with no gaps between its columns.
template <class T> struct Packed {
  Packed(int Rows, int Columns) : Ld(std::max(Rows, 1)), Items(size_t(Ld) * Columns) {}
  Packed(int Rows, int Columns, const T *From, int FromLd) : Packed(Rows, Columns) {
    copyMatrix(Rows, Columns, From, FromLd, data(), Ld);
  }
  T *data() { return Items.data(); }

  int Ld;
  std::vector<T> Items;
};

} // namespace unwarp::solver
