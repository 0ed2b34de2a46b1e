// What the calls on plain arrays share: they describe their operands for an operation.
#pragma once

#include "Operations.h"

#include <tuple>

// NOLINTBEGIN(readability-identifier-naming)
struct csrilu02Info : unwarp::sparse::Pivots {};
struct csric02Info : unwarp::sparse::Pivots {};
struct csrsv2Info : unwarp::sparse::Pivots {};
struct csrsm2Info : unwarp::sparse::Pivots {};
struct bsrilu02Info : unwarp::sparse::Pivots {};
struct bsric02Info : unwarp::sparse::Pivots {};
struct bsrsv2Info : unwarp::sparse::Pivots {};
struct bsrsm2Info : unwarp::sparse::Pivots {};
struct cusparseSolveAnalysisInfo : unwarp::sparse::Pivots {};
struct csru2csrInfo {
  int Count = 0;
  std::shared_ptr<int[]> Origins;
};
// NOLINTEND(readability-identifier-naming)

namespace unwarp::sparse::routines {

using Base = cusparseIndexBase_t;
using Described = const cusparseMatDescr *;
using Direction = cusparseDirection_t;
using Policy = cusparseSolvePolicy_t;

inline constexpr Operation AsItIs = CUSPARSE_OPERATION_NON_TRANSPOSE;
/// For the number of entries, where a call does not give it.
inline constexpr int Uncounted = INT_MAX;

/// Fills `A` with a general CSR matrix.
inline Status describe(Sparse &A, int M, int N, int Count, Described Shape, Values Elements,
                       const int *Offsets, const int *Minor) {
  UNWARP_TRY(given(Shape));
  UNWARP_TRY(counts(M, N, Count));
  UNWARP_TRY(haveArrays(Offsets || !M));
  A = {CUSPARSE_FORMAT_CSR,
       M,
       N,
       Count == Uncounted && !Minor ? 0 : Count,
       {Offsets, Shape->Base},
       {Minor, Shape->Base},
       Elements};
  A.Fill = Shape->Fill;
  A.Diagonal = Shape->Diagonal;
  return Success;
}

inline Status checkGeneral(Described Shape) {
  return expect(!Shape || Shape->Kind == CUSPARSE_MATRIX_TYPE_GENERAL,
                "the matrix type has to be general", CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
}

/// The same, for the calls that take no other type of matrix.
inline Status describeGeneral(Sparse &A, int M, int N, int Count, Described Shape, Values Elements,
                              const int *Offsets, const int *Minor) {
  UNWARP_TRY(checkGeneral(Shape));
  return describe(A, M, N, Count, Shape, Elements, Offsets, Minor);
}

inline Status checkColumns(const Dense &A) {
  UNWARP_TRY(counts(A.Rows, A.Columns));
  return expect(A.ColumnStep >= A.Rows, "the leading dimension is too small");
}

inline Status checkOperations(Operation OpA, Operation OpB = AsItIs) {
  return knownChoice(std::max<unsigned>(OpA, OpB), CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
}

/// The stored form of a matrix that is `Rows` by `Columns` after `Op`.
inline Dense beforeOperation(Operation Op, Values Elements, Index Rows, Index Columns, Index Ld) {
  return Op == AsItIs ? Dense(Elements, Rows, Columns, Ld) : Dense(Elements, Columns, Rows, Ld);
}

/// The size is the last parameter.
template <class... Params> Status bufferSize(Context /*Handle*/, Params... All) {
  return giveBufferSize(std::get<sizeof...(All) - 1>(std::tie(All...)));
}

} // namespace unwarp::sparse::routines
