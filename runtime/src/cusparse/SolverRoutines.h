// The calls on plain arrays that solve and factor.
#pragma once

#include "PlainArrays.h"

namespace unwarp::sparse::routines {

// Triangular solves and incomplete factors

inline Status checkAnalysis(const Pivots *Info) {
  UNWARP_TRY(given(Info));
  return expect(Info->IsAnalysed, "the analysis has to come first");
}

inline Status zeroPivot(Context Handle, const Pivots *Info, int *Position) {
  UNWARP_TRY(checkAnalysis(Info));
  UNWARP_TRY(given(Position));
  UNWARP_TRY(
      runAndWait(Handle, [Position, FirstZero = Info->FirstZero] { *Position = *FirstZero; }));
  return *Info->FirstZero < 0 ? Success : CUSPARSE_STATUS_ZERO_PIVOT;
}

inline Status analysePattern(Context Handle, const Sparse &A, Pivots *Info) {
  UNWARP_TRY(given(Info));
  UNWARP_TRY(havePatterns(A));
  Info->IsAnalysed = true;
  Info->Count = A.Count;
  return run(Handle, [A, FirstZero = Info->FirstZero] {
    *FirstZero = findZeroPivot(A, /*ValuesCount=*/false);
  });
}

inline Status csrsvAnalysis(Context Handle, cudaDataType /*Type*/, Operation Op, int M, int Count,
                            Described Shape, const void * /*Entries*/, const int *Offsets,
                            const int *Minor, Pivots *Info, Policy /*Hint*/ = {},
                            void * /*Buffer*/ = nullptr) {
  Sparse A;
  UNWARP_TRY(checkOperations(Op));
  UNWARP_TRY(describe(A, M, M, Count, Shape, {}, Offsets, Minor));
  return analysePattern(Handle, A, Info);
}

inline Status solveColumns(Context Handle, Operation Op, const void *Alpha, Described Shape,
                           const void *Entries, const int *Offsets, const int *Minor,
                           const Pivots *Info, const Dense &X, const Dense &Y) {
  Sparse A;
  UNWARP_TRY(checkOperations(Op));
  UNWARP_TRY(checkAnalysis(Info));
  UNWARP_TRY(given(Alpha));
  UNWARP_TRY(describe(A, X.Rows, X.Rows, Info->Count, Shape, {Entries, X.type()}, Offsets, Minor));
  return solve(Handle, {Handle, Alpha, X.type()}, applied(Op, A), X, Y, *Info);
}

inline Status csrsm(Context Handle, cudaDataType Type, Operation Op, int M, int N,
                    const void *Alpha, Described Shape, const void *Entries, const int *Offsets,
                    const int *Minor, const Pivots *Info, const void *X, int Ldx, void *Y,
                    int Ldy) {
  const Dense Given({X, Type}, M, N, Ldx), Result({Y, Type}, M, N, Ldy);
  UNWARP_TRY(checkColumns(Given));
  UNWARP_TRY(checkColumns(Result));
  return solveColumns(Handle, Op, Alpha, Shape, Entries, Offsets, Minor, Info, Given, Result);
}

inline Status csrsv(Context Handle, cudaDataType Type, Operation Op, int M, const void *Alpha,
                    Described Shape, const void *Entries, const int *Offsets, const int *Minor,
                    const Pivots *Info, const void *X, void *Y, Policy /*Hint*/ = {},
                    void * /*Buffer*/ = nullptr) {
  return csrsm(Handle, Type, Op, M, 1, Alpha, Shape, Entries, Offsets, Minor, Info, X, M, Y, M);
}

template <class... Params>
Status csrsv2(Context Handle, cudaDataType Type, Operation Op, int M, int /*Count*/,
              Params... Rest) {
  return csrsv(Handle, Type, Op, M, Rest...);
}

inline Status csrsm2Analysis(Context Handle, cudaDataType Type, int /*Algorithm*/, Operation OpA,
                             Operation /*OpB*/, int M, int /*N*/, int Count, const void * /*Alpha*/,
                             Described Shape, const void *Entries, const int *Offsets,
                             const int *Minor, const void * /*B*/, int /*Ldb*/, Pivots *Info,
                             Policy /*Hint*/, void * /*Buffer*/) {
  return csrsvAnalysis(Handle, Type, OpA, M, Count, Shape, Entries, Offsets, Minor, Info);
}

inline Status csrsm2(Context Handle, cudaDataType Type, int /*Algorithm*/, Operation OpA,
                     Operation OpB, int M, int N, int /*Count*/, const void *Alpha, Described Shape,
                     const void *Entries, const int *Offsets, const int *Minor, void *B, int Ldb,
                     const Pivots *Info, Policy /*Hint*/, void * /*Buffer*/) {
  const Dense Stored = beforeOperation(OpB, {B, Type}, M, N, Ldb), Sides = applied(OpB, Stored);
  UNWARP_TRY(knownChoice(OpB, CUSPARSE_OPERATION_TRANSPOSE));
  UNWARP_TRY(checkColumns(Stored));
  return solveColumns(Handle, OpA, Alpha, Shape, Entries, Offsets, Minor, Info, Sides, Sides);
}

inline Status numericBoost(Context Handle, cudaDataType Type, Pivots *Info, int Enabled,
                           const double *Tolerance, const void *Replacement) {
  UNWARP_TRY(given(Info));
  Info->Boosted.reset();
  if (!Enabled)
    return Success;
  UNWARP_TRY(given(Tolerance, Replacement));
  Info->Boosted = {{Handle, Tolerance, CUDA_R_64F}, {Handle, Replacement, Type}};
  return Success;
}

template <class Size>
Status factorBufferSize(Context /*Handle*/, cudaDataType /*Type*/, int M, int Count,
                        Described Shape, const void * /*Entries*/, const int * /*Offsets*/,
                        const int * /*Minor*/, const Pivots *Info, Size *Bytes) {
  UNWARP_TRY(given(Shape, Info));
  UNWARP_TRY(counts(M, Count));
  UNWARP_TRY(checkGeneral(Shape));
  return giveBufferSize(Bytes);
}

inline Status factorAnalysis(Context Handle, cudaDataType /*Type*/, int M, int Count,
                             Described Shape, const void * /*Entries*/, const int *Offsets,
                             const int *Minor, Pivots *Info, Policy /*Hint*/, void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(describeGeneral(A, M, M, Count, Shape, {}, Offsets, Minor));
  A.Diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  return analysePattern(Handle, A, Info);
}

template <auto Factor>
Status factor(Context Handle, cudaDataType Type, int M, int Count, Described Shape, void *Entries,
              const int *Offsets, const int *Minor, const Pivots *Info, Policy /*Hint*/,
              void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(checkAnalysis(Info));
  UNWARP_TRY(describeGeneral(A, M, M, Count, Shape, {Entries, Type}, Offsets, Minor));
  A.Fill = CUSPARSE_FILL_MODE_LOWER;
  return Factor(Handle, A, *Info);
}

template <auto Factor>
Status oldFactor(Context Handle, cudaDataType Type, Operation Op, int M, Described Shape,
                 void *Entries, const int *Offsets, const int *Minor, const Pivots *Info) {
  Sparse A;
  UNWARP_TRY(checkAnalysis(Info));
  UNWARP_TRY(supported(Op == AsItIs, "a transpose cannot be factored"));
  UNWARP_TRY(describe(A, M, M, Info->Count, Shape, {Entries, Type}, Offsets, Minor));
  return Factor(Handle, A, *Info);
}

// Banded systems

inline Status gtsv(Context Handle, cudaDataType Type, int M, int N, const void *Below,
                   const void *Diagonal, const void *Above, void *B, int Ldb,
                   void * /*Buffer*/ = nullptr) {
  const Dense Sides({B, Type}, M, N, Ldb);
  UNWARP_TRY(checkColumns(Sides));
  return solveBands(Handle, {{Below, Diagonal, Above}}, Sides);
}

inline Status gtsvStrided(Context Handle, cudaDataType Type, int M, const void *Below,
                          const void *Diagonal, const void *Above, void *X, int Count, int Stride,
                          void * /*Buffer*/ = nullptr) {
  UNWARP_TRY(expect(Stride >= M, "the members of the batch overlap"));
  return solveBands(Handle, {{Below, Diagonal, Above}, Count, 1, Stride}, {{X, Type}, M});
}

template <class... Params>
Status interleavedBufferSize(Context Handle, cudaDataType /*Type*/, int Algorithm, Params... Rest) {
  UNWARP_TRY(knownChoice(Algorithm, 2));
  return bufferSize(Handle, Rest...);
}

inline Status solveInterleaved(Context Handle, int M, std::vector<const void *> Diagonals, Values X,
                               int Count) {
  Dense Side(X, M);
  Side.RowStep = Count;
  return solveBands(Handle, {std::move(Diagonals), Count, Count, 1}, Side);
}

inline Status gtsvInterleaved(Context Handle, cudaDataType Type, int Algorithm, int M, void *Below,
                              void *Diagonal, void *Above, void *X, int Count, void * /*Buffer*/) {
  UNWARP_TRY(knownChoice(Algorithm, 2));
  return solveInterleaved(Handle, M, {Below, Diagonal, Above}, {X, Type}, Count);
}

inline Status gpsvInterleaved(Context Handle, cudaDataType Type, int Algorithm, int M, void *Lowest,
                              void *Below, void *Diagonal, void *Above, void *Highest, void *X,
                              int Count, void * /*Buffer*/) {
  UNWARP_TRY(knownChoice(Algorithm, 0));
  return solveInterleaved(Handle, M, {Lowest, Below, Diagonal, Above, Highest}, {X, Type}, Count);
}

} // namespace unwarp::sparse::routines
