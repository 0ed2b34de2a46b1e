// The calls on plain arrays that convert, prune and sort.
#pragma once

#include "Formats.h"
#include "PlainArrays.h"

#include <numeric>

namespace unwarp::sparse::routines {

// Conversions

inline Status nnz(Context Handle, cudaDataType Type, Direction Along, int M, int N, Described Shape,
                  const void *Entries, int Lda, int *Counts, int *Total) {
  const Dense A({Entries, Type}, M, N, Lda);
  UNWARP_TRY(knownChoice(Along, CUSPARSE_DIRECTION_COLUMN));
  UNWARP_TRY(given(Shape, Counts, Total));
  UNWARP_TRY(checkGeneral(Shape));
  UNWARP_TRY(checkColumns(A));
  return countNonzeros(Handle, Along == CUSPARSE_DIRECTION_ROW ? A : A.transposed(), Counts, Total);
}

/// Describes a dense matrix, and its CSR or CSC form.
inline Status describePair(Sparse &A, const Dense &B, cusparseFormat_t Format, Described Shape,
                           const void *Entries, const int *Offsets, const int *Minor) {
  UNWARP_TRY(checkColumns(B));
  UNWARP_TRY(
      describeGeneral(A, B.Rows, B.Columns, Uncounted, Shape, {Entries, B.type()}, Offsets, Minor));
  A.Format = Format;
  return Success;
}

template <cusparseFormat_t Format>
Status fromDense(Context Handle, cudaDataType Type, int M, int N, Described Shape, const void *Full,
                 int Ld, const int * /*Counts*/, void *Entries, int *First, int *Second) {
  const Dense A({Full, Type}, M, N, Ld);
  Sparse B;
  if (Format == CUSPARSE_FORMAT_CSC)
    std::swap(First, Second);
  UNWARP_TRY(describePair(B, A, Format, Shape, Entries, First, Second));
  return toSparse(Handle, A, B);
}

template <cusparseFormat_t Format>
Status intoDense(Context Handle, cudaDataType Type, int M, int N, Described Shape,
                 const void *Entries, const int *First, const int *Second, void *Full, int Ld) {
  const Dense B({Full, Type}, M, N, Ld);
  Sparse A;
  if (Format == CUSPARSE_FORMAT_CSC)
    std::swap(First, Second);
  UNWARP_TRY(describePair(A, B, Format, Shape, Entries, First, Second));
  return toDense(Handle, A, B);
}

inline Status csr2csc(Context Handle, cudaDataType Type, int M, int N, int Count,
                      const void *EntriesA, const int *OffsetsA, const int *MinorA, void *EntriesB,
                      int *MinorB, int *OffsetsB, cusparseAction_t Action, Base From) {
  UNWARP_TRY(knownChoice(Action, CUSPARSE_ACTION_NUMERIC));
  UNWARP_TRY(knownChoice(From, CUSPARSE_INDEX_BASE_ONE));
  UNWARP_TRY(supportedTypes(bytesOf(Type)));
  const cusparseMatDescr Shape{{}, From};
  Sparse A, B;
  UNWARP_TRY(describe(A, M, N, Count, &Shape, {EntriesA, Type}, OffsetsA, MinorA));
  UNWARP_TRY(
      describe(B, N, M, Count, &Shape, {Action ? EntriesB : nullptr, Type}, OffsetsB, MinorB));
  UNWARP_TRY(Action ? haveData(A, B) : havePatterns(A, B));
  return OffsetsB ? run(Handle, [=] { compress(A.transposed(), B); }) : Success;
}

inline Status csr2cscEx(Context Handle, int M, int N, int Count, const void *EntriesA,
                        const int *OffsetsA, const int *MinorA, void *EntriesB, int *OffsetsB,
                        int *MinorB, cudaDataType Type, cusparseAction_t Action, Base From,
                        cusparseCsr2CscAlg_t /*Algorithm*/, void * /*Buffer*/) {
  return csr2csc(Handle, Type, M, N, Count, EntriesA, OffsetsA, MinorA, EntriesB, MinorB, OffsetsB,
                 Action, From);
}

inline Status checkRows(const int *Major, int Count, int M, const int *Offsets, Base From) {
  UNWARP_TRY(counts(Count, M));
  UNWARP_TRY(knownChoice(From, CUSPARSE_INDEX_BASE_ONE));
  return haveArrays((Major || !Count) && (Offsets || !M));
}

inline Status coo2csr(Context Handle, const int *Major, int Count, int M, int *Offsets, Base From) {
  UNWARP_TRY(checkRows(Major, Count, M, Offsets, From));
  return Offsets ? run(Handle, [=] { findOffsets({Major, From}, Count, M, {Offsets, From}); })
                 : Success;
}

inline Status csr2coo(Context Handle, const int *Offsets, int Count, int M, int *Major, Base From) {
  UNWARP_TRY(checkRows(Major, Count, M, Offsets, From));
  return run(Handle, [=] {
    parallel::forEach(Count ? M : 0, grainFor(M, Count), [=](Index I) {
      std::fill(Major + (Offsets[I] - From), Major + (Offsets[I + 1] - From), I + From);
    });
  });
}

// Pruning

inline Status pruneInto(Context Handle, const Prunable &A, int M, int N, Scalar Threshold,
                        Described Shape, Values Entries, const int *Offsets, int *Minor) {
  Sparse B;
  UNWARP_TRY(describeGeneral(B, M, N, Uncounted, Shape, Entries, Offsets, Minor));
  return prune(Handle, A, Threshold, B);
}

inline Status pruneDenseNnz(Context Handle, cudaDataType Type, int M, int N, const void *Full,
                            int Ld, const void *Threshold, Described Shape, int *Offsets,
                            int *Total, void * /*Buffer*/) {
  const Dense A({Full, Type}, M, N, Ld);
  UNWARP_TRY(checkColumns(A));
  UNWARP_TRY(given(Threshold, Shape));
  return countKept(Handle, A, {Handle, Threshold, Type}, {Offsets, Shape->Base}, /*AsOffsets=*/true,
                   Total);
}

inline Status pruneDense(Context Handle, cudaDataType Type, int M, int N, const void *Full, int Ld,
                         const void *Threshold, Described Shape, void *Entries, const int *Offsets,
                         int *Minor, void * /*Buffer*/) {
  const Dense A({Full, Type}, M, N, Ld);
  UNWARP_TRY(checkColumns(A));
  UNWARP_TRY(given(Threshold));
  return pruneInto(Handle, A, M, N, {Handle, Threshold, Type}, Shape, {Entries, Type}, Offsets,
                   Minor);
}

inline Status pruneCsrNnz(Context Handle, cudaDataType Type, int M, int N, int Count,
                          Described ShapeA, const void *EntriesA, const int *OffsetsA,
                          const int *MinorA, const void *Threshold, Described ShapeB, int *OffsetsB,
                          int *Total, void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(describeGeneral(A, M, N, Count, ShapeA, {EntriesA, Type}, OffsetsA, MinorA));
  UNWARP_TRY(given(Threshold, ShapeB));
  return countKept(Handle, A, {Handle, Threshold, Type}, {OffsetsB, ShapeB->Base},
                   /*AsOffsets=*/true, Total);
}

inline Status pruneCsr(Context Handle, cudaDataType Type, int M, int N, int Count, Described ShapeA,
                       const void *EntriesA, const int *OffsetsA, const int *MinorA,
                       const void *Threshold, Described ShapeB, void *EntriesB, const int *OffsetsB,
                       int *MinorB, void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(describeGeneral(A, M, N, Count, ShapeA, {EntriesA, Type}, OffsetsA, MinorA));
  UNWARP_TRY(given(Threshold));
  return pruneInto(Handle, A, M, N, {Handle, Threshold, Type}, ShapeB, {EntriesB, Type}, OffsetsB,
                   MinorB);
}

/// Of a complex tolerance, the real part counts.
template <class T> double realPart(cudaDataType Type, T Tolerance) {
  return Values(&Tolerance, Type).load(0).real();
}

template <class T>
Status compressNnz(Context Handle, cudaDataType Type, int M, Described Shape, const void *Entries,
                   const int *Offsets, int *Counts, int *Total, T Tolerance) {
  Sparse A;
  UNWARP_TRY(describeGeneral(A, M, 0, 0, Shape, {Entries, Type}, Offsets, nullptr));
  return countKept(Handle, A, realPart(Type, Tolerance), {Counts, 0}, /*AsOffsets=*/false, Total);
}

template <class T>
Status compressCsr(Context Handle, cudaDataType Type, int M, int N, Described Shape,
                   const void *EntriesA, const int *MinorA, const int *OffsetsA, int Count,
                   const int * /*Counts*/, void *EntriesB, int *MinorB, int *OffsetsB,
                   T Tolerance) {
  Sparse A;
  UNWARP_TRY(describeGeneral(A, M, N, Count, Shape, {EntriesA, Type}, OffsetsA, MinorA));
  return pruneInto(Handle, A, M, N, realPart(Type, Tolerance), Shape, {EntriesB, Type}, OffsetsB,
                   MinorB);
}

// Sorts

inline Status identity(Context Handle, int Count, int *Order) {
  UNWARP_TRY(counts(Count));
  UNWARP_TRY(haveArrays(Order || !Count));
  return run(Handle, [=] { std::iota(Order, Order + Count, 0); });
}

template <bool ByRow>
Status coosort(Context Handle, int M, int N, int Count, int *Rows, int *Columns, int *Order,
               void * /*Buffer*/) {
  UNWARP_TRY(counts(M, N, Count));
  return sortPairs(Handle, Count, ByRow ? Rows : Columns, ByRow ? Columns : Rows, Order);
}

template <bool ByRow>
Status sortMinor(Context Handle, int M, int N, int Count, Described Shape, const int *Offsets,
                 int *Minor, int *Order, void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(describe(A, ByRow ? M : N, ByRow ? N : M, Count, Shape, {}, Offsets, Minor));
  return sortRows(Handle, A, Order);
}

template <bool Undoes>
Status sortEntries(Context Handle, cudaDataType Type, int M, int N, int Count, Described Shape,
                   void *Entries, const int *Offsets, int *Minor, csru2csrInfo *Info,
                   void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(given(Info));
  UNWARP_TRY(describeGeneral(A, M, N, Count, Shape, {Entries, Type}, Offsets, Minor));
  if (Undoes) {
    UNWARP_TRY(expect(Info->Count == Count, "the matrix has not been sorted"));
    return undoSort(Handle, A, Info->Origins);
  }
  *Info = {Count, std::make_shared<int[]>(Count)};
  return sortWithValues(Handle, A, Info->Origins);
}

} // namespace unwarp::sparse::routines
