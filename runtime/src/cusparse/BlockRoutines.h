// The calls on plain arrays in BSR. Their sizes count blocks.
#pragma once

#include "Formats.h"
#include "ProductRoutines.h"
#include "SolverRoutines.h"

namespace unwarp::sparse::routines {

/// Fills `A` with a general BSR matrix.
inline Status describeBlocks(Sparse &A, Direction Within, int M, int N, int Blocks, Described Shape,
                             Values Elements, const int *Offsets, const int *Minor, int Height,
                             int Width) {
  UNWARP_TRY(describeGeneral(A, M, N, Blocks, Shape, Elements, Offsets, Minor));
  UNWARP_TRY(knownChoice(Within, CUSPARSE_DIRECTION_COLUMN));
  UNWARP_TRY(expect(Height > 0 && Width > 0, "a block is empty"));
  A.Format = CUSPARSE_FORMAT_BSR;
  A.BlockOrder = Within == CUSPARSE_DIRECTION_ROW ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
  A.Rows *= A.BlockRows = Height;
  A.Columns *= A.BlockColumns = Width;
  A.Count *= Index(Height) * Width;
  return Success;
}

// Products

inline Status bsrmm(Context Handle, cudaDataType Type, Direction Within, Operation OpA,
                    Operation OpB, int M, int N, int K, int Blocks, const void *Alpha,
                    Described Shape, const void *Entries, const int *Offsets, const int *Minor,
                    int Side, const void *B, Index Ldb, const void *Beta, void *C, Index Ldc) {
  Sparse A;
  UNWARP_TRY(
      describeBlocks(A, Within, M, K, Blocks, Shape, {Entries, Type}, Offsets, Minor, Side, Side));
  UNWARP_TRY(expect(OpA == AsItIs, "a blocked matrix cannot be transposed"));
  return multiplyColumns(Handle, Type, OpA, OpB, N, Alpha, A, {B, Type}, Ldb, Beta, {C, Type}, Ldc);
}

inline Status bsrmv(Context Handle, cudaDataType Type, Direction Within, Operation Op, int M, int N,
                    int Blocks, const void *Alpha, Described Shape, const void *Entries,
                    const int *Offsets, const int *Minor, int Side, const void *X, const void *Beta,
                    void *Y) {
  return bsrmm(Handle, Type, Within, Op, AsItIs, M, 1, N, Blocks, Alpha, Shape, Entries, Offsets,
               Minor, Side, X, Index(N) * Side, Beta, Y, Index(M) * Side);
}

inline Status bsrxmv(Context Handle, cudaDataType Type, Direction Within, Operation Op, int Count,
                     int M, int N, int Blocks, const void *Alpha, Described Shape,
                     const void *Entries, const int *Chosen, const int *Starts, const int *Ends,
                     const int *Minor, int Side, const void *X, const void *Beta, void *Y) {
  Sparse A;
  UNWARP_TRY(
      describeBlocks(A, Within, M, N, Blocks, Shape, {Entries, Type}, Starts, Minor, Side, Side));
  UNWARP_TRY(expect(Op == AsItIs, "a blocked matrix cannot be transposed"));
  UNWARP_TRY(counts(Count));
  UNWARP_TRY(given(Alpha, Beta));
  return multiplyChosen(Handle, {Handle, Alpha, Type}, A, {Ends, Shape->Base},
                        {Chosen, Shape->Base}, Count, {X, Type}, {Handle, Beta, Type}, {Y, Type});
}

// Triangular solves and incomplete factors. The triangles cut through the diagonal's blocks.

inline Status bsrsvAnalysis(Context Handle, cudaDataType /*Type*/, Direction Within, Operation Op,
                            int M, int Blocks, Described Shape, const void * /*Entries*/,
                            const int *Offsets, const int *Minor, int Side, Pivots *Info,
                            Policy /*Hint*/, void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(checkOperations(Op));
  UNWARP_TRY(describeBlocks(A, Within, M, M, Blocks, Shape, {}, Offsets, Minor, Side, Side));
  return analysePattern(Handle, A, Info);
}

template <class... Params>
Status bsrsmAnalysis(Context Handle, cudaDataType Type, Direction Within, Operation OpA,
                     Operation /*OpB*/, int M, int /*N*/, Params... Rest) {
  return bsrsvAnalysis(Handle, Type, Within, OpA, M, Rest...);
}

inline Status bsrsm(Context Handle, cudaDataType Type, Direction Within, Operation OpA,
                    Operation OpB, int M, int N, int Blocks, const void *Alpha, Described Shape,
                    const void *Entries, const int *Offsets, const int *Minor, int Side,
                    const Pivots *Info, const void *X, Index Ldx, void *Y, Index Ldy,
                    Policy /*Hint*/, void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(checkOperations(OpA));
  UNWARP_TRY(knownChoice(OpB, CUSPARSE_OPERATION_TRANSPOSE));
  UNWARP_TRY(checkAnalysis(Info));
  UNWARP_TRY(given(Alpha));
  UNWARP_TRY(
      describeBlocks(A, Within, M, M, Blocks, Shape, {Entries, Type}, Offsets, Minor, Side, Side));
  const Dense Given = beforeOperation(OpB, {X, Type}, A.Rows, N, Ldx),
              Result = beforeOperation(OpB, {Y, Type}, A.Rows, N, Ldy);
  UNWARP_TRY(checkColumns(Given));
  UNWARP_TRY(checkColumns(Result));
  return solve(Handle, {Handle, Alpha, Type}, applied(OpA, A), applied(OpB, Given),
               applied(OpB, Result), *Info);
}

inline Status bsrsv(Context Handle, cudaDataType Type, Direction Within, Operation Op, int M,
                    int Blocks, const void *Alpha, Described Shape, const void *Entries,
                    const int *Offsets, const int *Minor, int Side, const Pivots *Info,
                    const void *X, void *Y, Policy Hint, void *Buffer) {
  return bsrsm(Handle, Type, Within, Op, AsItIs, M, 1, Blocks, Alpha, Shape, Entries, Offsets,
               Minor, Side, Info, X, Index(M) * Side, Y, Index(M) * Side, Hint, Buffer);
}

inline Status blockFactorAnalysis(Context Handle, cudaDataType /*Type*/, Direction Within, int M,
                                  int Blocks, Described Shape, const void * /*Entries*/,
                                  const int *Offsets, const int *Minor, int Side, Pivots *Info,
                                  Policy /*Hint*/, void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(describeBlocks(A, Within, M, M, Blocks, Shape, {}, Offsets, Minor, Side, Side));
  A.Diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  return analysePattern(Handle, A, Info);
}

template <auto Factor>
Status blockFactor(Context Handle, cudaDataType Type, Direction Within, int M, int Blocks,
                   Described Shape, void *Entries, const int *Offsets, const int *Minor, int Side,
                   const Pivots *Info, Policy /*Hint*/, void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(checkAnalysis(Info));
  UNWARP_TRY(
      describeBlocks(A, Within, M, M, Blocks, Shape, {Entries, Type}, Offsets, Minor, Side, Side));
  A.Fill = CUSPARSE_FILL_MODE_LOWER;
  return Factor(Handle, A, *Info);
}

// Conversions

inline Status countBlocksOf(Context Handle, const Sparse &A, Direction Within, Described Shape,
                            int *Offsets, int Height, int Width, int *Total) {
  Sparse B;
  UNWARP_TRY(describeBlocks(B, Within, 0, 0, 0, Shape, {}, Offsets, nullptr, Height, Width));
  UNWARP_TRY(havePatterns(A));
  UNWARP_TRY(given(Offsets));
  return countBlocks(Handle, A, B, Total);
}

inline Status intoBlocks(Context Handle, const Sparse &A, Direction Within, Described Shape,
                         void *Entries, int *Offsets, int *Minor, int Height, int Width) {
  Sparse B;
  UNWARP_TRY(describeBlocks(B, Within, 0, 0, Uncounted, Shape, {Entries, A.type()}, Offsets, Minor,
                            Height, Width));
  UNWARP_TRY(haveData(A, B));
  UNWARP_TRY(given(Offsets));
  return toBlocks(Handle, A, B);
}

inline Status csr2gebsrNnz(Context Handle, Direction Within, int M, int N, Described ShapeA,
                           const int *OffsetsA, const int *MinorA, Described ShapeB, int *OffsetsB,
                           int Height, int Width, int *Total, void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(describeGeneral(A, M, N, Uncounted, ShapeA, {}, OffsetsA, MinorA));
  return countBlocksOf(Handle, A, Within, ShapeB, OffsetsB, Height, Width, Total);
}

inline Status csr2gebsr(Context Handle, cudaDataType Type, Direction Within, int M, int N,
                        Described ShapeA, const void *EntriesA, const int *OffsetsA,
                        const int *MinorA, Described ShapeB, void *EntriesB, int *OffsetsB,
                        int *MinorB, int Height, int Width, void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(describeGeneral(A, M, N, Uncounted, ShapeA, {EntriesA, Type}, OffsetsA, MinorA));
  return intoBlocks(Handle, A, Within, ShapeB, EntriesB, OffsetsB, MinorB, Height, Width);
}

inline Status csr2bsrNnz(Context Handle, Direction Within, int M, int N, Described ShapeA,
                         const int *OffsetsA, const int *MinorA, int Side, Described ShapeB,
                         int *OffsetsB, int *Total) {
  return csr2gebsrNnz(Handle, Within, M, N, ShapeA, OffsetsA, MinorA, ShapeB, OffsetsB, Side, Side,
                      Total, nullptr);
}

inline Status csr2bsr(Context Handle, cudaDataType Type, Direction Within, int M, int N,
                      Described ShapeA, const void *EntriesA, const int *OffsetsA,
                      const int *MinorA, int Side, Described ShapeB, void *EntriesB, int *OffsetsB,
                      int *MinorB) {
  return csr2gebsr(Handle, Type, Within, M, N, ShapeA, EntriesA, OffsetsA, MinorA, ShapeB, EntriesB,
                   OffsetsB, MinorB, Side, Side, nullptr);
}

inline Status gebsr2gebsrNnz(Context Handle, Direction Within, int M, int N, int Blocks,
                             Described ShapeA, const int *OffsetsA, const int *MinorA, int HeightA,
                             int WidthA, Described ShapeB, int *OffsetsB, int HeightB, int WidthB,
                             int *Total, void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(
      describeBlocks(A, Within, M, N, Blocks, ShapeA, {}, OffsetsA, MinorA, HeightA, WidthA));
  return countBlocksOf(Handle, A, Within, ShapeB, OffsetsB, HeightB, WidthB, Total);
}

inline Status gebsr2gebsr(Context Handle, cudaDataType Type, Direction Within, int M, int N,
                          int Blocks, Described ShapeA, const void *EntriesA, const int *OffsetsA,
                          const int *MinorA, int HeightA, int WidthA, Described ShapeB,
                          void *EntriesB, int *OffsetsB, int *MinorB, int HeightB, int WidthB,
                          void * /*Buffer*/) {
  Sparse A;
  UNWARP_TRY(describeBlocks(A, Within, M, N, Blocks, ShapeA, {EntriesA, Type}, OffsetsA, MinorA,
                            HeightA, WidthA));
  return intoBlocks(Handle, A, Within, ShapeB, EntriesB, OffsetsB, MinorB, HeightB, WidthB);
}

inline Status gebsr2csr(Context Handle, cudaDataType Type, Direction Within, int M, int N,
                        Described ShapeA, const void *EntriesA, const int *OffsetsA,
                        const int *MinorA, int Height, int Width, Described ShapeB, void *EntriesB,
                        int *OffsetsB, int *MinorB) {
  Sparse A, B;
  UNWARP_TRY(describeBlocks(A, Within, M, N, Uncounted, ShapeA, {EntriesA, Type}, OffsetsA, MinorA,
                            Height, Width));
  UNWARP_TRY(describeGeneral(B, M, N, Uncounted, ShapeB, {EntriesB, Type}, OffsetsB, MinorB));
  UNWARP_TRY(haveData(A, B));
  UNWARP_TRY(given(OffsetsB));
  return run(Handle, [=] { compress(A, B); });
}

inline Status bsr2csr(Context Handle, cudaDataType Type, Direction Within, int M, int N,
                      Described ShapeA, const void *EntriesA, const int *OffsetsA,
                      const int *MinorA, int Side, Described ShapeB, void *EntriesB, int *OffsetsB,
                      int *MinorB) {
  return gebsr2csr(Handle, Type, Within, M, N, ShapeA, EntriesA, OffsetsA, MinorA, Side, Side,
                   ShapeB, EntriesB, OffsetsB, MinorB);
}

inline Status gebsr2gebsc(Context Handle, cudaDataType Type, int M, int N, int Blocks,
                          const void *EntriesA, const int *OffsetsA, const int *MinorA, int Height,
                          int Width, void *EntriesB, int *MinorB, int *OffsetsB,
                          cusparseAction_t Action, Base From, void * /*Buffer*/) {
  UNWARP_TRY(knownChoice(Action, CUSPARSE_ACTION_NUMERIC));
  UNWARP_TRY(knownChoice(From, CUSPARSE_INDEX_BASE_ONE));
  UNWARP_TRY(expect(Height > 0 && Width > 0, "a block is empty"));
  const cusparseMatDescr Shape{{}, From};
  Sparse A, B;
  UNWARP_TRY(describe(A, M, N, Blocks, &Shape, {EntriesA, Type}, OffsetsA, MinorA));
  UNWARP_TRY(
      describe(B, N, M, Blocks, &Shape, {Action ? EntriesB : nullptr, Type}, OffsetsB, MinorB));
  UNWARP_TRY(Action ? haveData(A, B) : havePatterns(A, B));
  return OffsetsB ? transposeBlocks(Handle, A, B, Index(Height) * Width) : Success;
}

} // namespace unwarp::sparse::routines
