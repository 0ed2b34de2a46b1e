// The calls on plain arrays that multiply and add.
#pragma once

#include "PlainArrays.h"

namespace unwarp::sparse::routines {

// Vectors

inline Status axpyi(Context Handle, cudaDataType Type, int Count, const void *Alpha, const void *X,
                    const int *Places, void *Y, Base From) {
  UNWARP_TRY(counts(Count));
  UNWARP_TRY(given(Alpha));
  return axpby(Handle, {Handle, Alpha, Type}, {0, Count, {Places, From}, {X, Type}}, 1,
               {{Y, Type}, 0});
}

template <bool Conjugates>
Status doti(Context Handle, cudaDataType Type, int Count, const void *X, const int *Places,
            const void *Y, void *Result, Base From) {
  UNWARP_TRY(counts(Count));
  return dot(Handle, Conjugates, {0, Count, {Places, From}, {X, Type}}, {Y, Type}, {Result, Type});
}

template <bool Clears>
Status gthr(Context Handle, cudaDataType Type, int Count, const void *Y, void *X, const int *Places,
            Base From) {
  UNWARP_TRY(counts(Count));
  return gather(Handle, {Y, Type}, {0, Count, {Places, From}, {X, Type}}, Clears);
}

inline Status sctr(Context Handle, cudaDataType Type, int Count, const void *X, const int *Places,
                   void *Y, Base From) {
  UNWARP_TRY(counts(Count));
  return scatter(Handle, {0, Count, {Places, From}, {X, Type}}, {Y, Type});
}

inline Status roti(Context Handle, cudaDataType Type, int Count, void *X, const int *Places,
                   void *Y, const void *Cosine, const void *Sine, Base From) {
  UNWARP_TRY(counts(Count));
  UNWARP_TRY(given(Cosine, Sine));
  return rotate(Handle, {Handle, Cosine, Type}, {Handle, Sine, Type},
                {0, Count, {Places, From}, {X, Type}}, {Y, Type});
}

inline Status gemvi(Context Handle, cudaDataType Type, Operation Op, int M, int N,
                    const void *Alpha, const void *Full, int Ld, int Count, const void *X,
                    const int *Places, const void *Beta, void *Y, Base From, void * /*Buffer*/) {
  const Dense A({Full, Type}, M, N, Ld);
  UNWARP_TRY(checkOperations(Op));
  UNWARP_TRY(checkColumns(A));
  UNWARP_TRY(counts(Count));
  UNWARP_TRY(given(Alpha, Beta));
  return multiplyVector(Handle, {Handle, Alpha, Type}, applied(Op, A),
                        {0, Count, {Places, From}, {X, Type}}, {Handle, Beta, Type}, {Y, Type});
}

// Products and sums

inline Status multiplyColumns(Context Handle, cudaDataType Type, Operation OpA, Operation OpB,
                              int N, const void *Alpha, const Sparse &A, Values B, Index Ldb,
                              const void *Beta, Values C, Index Ldc) {
  UNWARP_TRY(checkOperations(OpA, OpB));
  UNWARP_TRY(given(Alpha, Beta));
  UNWARP_TRY(expect(A.Kind == CUSPARSE_MATRIX_TYPE_GENERAL || A.Rows == A.Columns,
                    "the matrix is not square"));
  const Matrix Left = A.sizeAfter(OpA);
  const Dense Right = beforeOperation(OpB, B, Left.Columns, N, Ldb), Result(C, Left.Rows, N, Ldc);
  UNWARP_TRY(checkColumns(Right));
  UNWARP_TRY(checkColumns(Result));
  return multiply(Handle, Type, OpA, {Handle, Alpha, Type}, A, applied(OpB, Right),
                  {Handle, Beta, Type}, Result);
}

inline Status csrmm2(Context Handle, cudaDataType Type, Operation OpA, Operation OpB, int M, int N,
                     int K, int Count, const void *Alpha, Described Shape, const void *Entries,
                     const int *Offsets, const int *Minor, const void *B, int Ldb, const void *Beta,
                     void *C, int Ldc) {
  Sparse A;
  UNWARP_TRY(describe(A, M, K, Count, Shape, {Entries, Type}, Offsets, Minor));
  A.Kind = Shape->Kind;
  UNWARP_TRY(expect(A.Kind != CUSPARSE_MATRIX_TYPE_TRIANGULAR, "products take no triangular type",
                    CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED));
  return multiplyColumns(Handle, Type, OpA, OpB, N, Alpha, A, {B, Type}, Ldb, Beta, {C, Type}, Ldc);
}

template <class... Params>
Status csrmm(Context Handle, cudaDataType Type, Operation Op, Params... Rest) {
  return csrmm2(Handle, Type, Op, AsItIs, Rest...);
}

inline Status csrmv(Context Handle, cudaDataType Type, Operation Op, int M, int N, int Count,
                    const void *Alpha, Described Shape, const void *Entries, const int *Offsets,
                    const int *Minor, const void *X, const void *Beta, void *Y) {
  return csrmm2(Handle, Type, Op, AsItIs, M, 1, N, Count, Alpha, Shape, Entries, Offsets, Minor, X,
                INT_MAX, Beta, Y, INT_MAX);
}

inline Status csrmvEx(Context Handle, cusparseAlgMode_t /*Algorithm*/, Operation Op, int M, int N,
                      int Count, const void *Alpha, cudaDataType AlphaType, Described Shape,
                      const void *Entries, cudaDataType TypeA, const int *Offsets, const int *Minor,
                      const void *X, cudaDataType TypeX, const void *Beta, cudaDataType BetaType,
                      void *Y, cudaDataType TypeY, cudaDataType Type, void * /*Buffer*/) {
  UNWARP_TRY(supportedTypes(isPlain(Type) && AlphaType == Type && BetaType == Type));
  for (cudaDataType Stored : {TypeA, TypeX, TypeY})
    UNWARP_TRY(supportedTypes(bytesOf(Stored) && isComplex(Stored) == isComplex(Type)));
  Sparse A;
  UNWARP_TRY(describeGeneral(A, M, N, Count, Shape, {Entries, TypeA}, Offsets, Minor));
  return multiplyColumns(Handle, Type, Op, AsItIs, 1, Alpha, A, {X, TypeX}, INT_MAX, Beta,
                         {Y, TypeY}, INT_MAX);
}

inline Status csrgeamNnz(Context Handle, int M, int N, Described ShapeA, int CountA,
                         const int *OffsetsA, const int *MinorA, Described ShapeB, int CountB,
                         const int *OffsetsB, const int *MinorB, Described ShapeC, int *OffsetsC,
                         int *Total, void * /*Buffer*/ = nullptr) {
  Sparse A, B;
  UNWARP_TRY(describeGeneral(A, M, N, CountA, ShapeA, {}, OffsetsA, MinorA));
  UNWARP_TRY(describeGeneral(B, M, N, CountB, ShapeB, {}, OffsetsB, MinorB));
  UNWARP_TRY(given(ShapeC, OffsetsC));
  return countSum(Handle, A, B, {OffsetsC, ShapeC->Base}, Total);
}

inline Status csrgeam(Context Handle, cudaDataType Type, int M, int N, const void *Alpha,
                      Described ShapeA, int CountA, const void *EntriesA, const int *OffsetsA,
                      const int *MinorA, const void *Beta, Described ShapeB, int CountB,
                      const void *EntriesB, const int *OffsetsB, const int *MinorB,
                      Described ShapeC, void *EntriesC, int *OffsetsC, int *MinorC,
                      void * /*Buffer*/ = nullptr) {
  Sparse A, B, C;
  UNWARP_TRY(describeGeneral(A, M, N, CountA, ShapeA, {EntriesA, Type}, OffsetsA, MinorA));
  UNWARP_TRY(describeGeneral(B, M, N, CountB, ShapeB, {EntriesB, Type}, OffsetsB, MinorB));
  UNWARP_TRY(
      describeGeneral(C, M, N, CountA || CountB, ShapeC, {EntriesC, Type}, OffsetsC, MinorC));
  UNWARP_TRY(haveData(C));
  UNWARP_TRY(given(Alpha, Beta));
  return add(Handle, {Handle, Alpha, Type}, A, {Handle, Beta, Type}, B, C);
}

/// Fills `A` with Op of a CSR matrix, which is M by N afterwards.
inline Status describeFactor(Sparse &A, Operation Op, int M, int N, int Count, Described Shape,
                             Values Elements, const int *Offsets, const int *Minor) {
  UNWARP_TRY(checkOperations(Op));
  UNWARP_TRY(describeGeneral(A, Op ? N : M, Op ? M : N, Count, Shape, Elements, Offsets, Minor));
  A = applied(Op, A);
  return Success;
}

inline Status csrgemmNnz(Context Handle, Operation OpA, Operation OpB, int M, int N, int K,
                         Described ShapeA, int CountA, const int *OffsetsA, const int *MinorA,
                         Described ShapeB, int CountB, const int *OffsetsB, const int *MinorB,
                         Described ShapeC, int *OffsetsC, int *Total) {
  Sparse A, B;
  UNWARP_TRY(describeFactor(A, OpA, M, K, CountA, ShapeA, {}, OffsetsA, MinorA));
  UNWARP_TRY(describeFactor(B, OpB, K, N, CountB, ShapeB, {}, OffsetsB, MinorB));
  UNWARP_TRY(given(ShapeC, OffsetsC));
  return countProduct(Handle, A, B, {OffsetsC, ShapeC->Base}, Total);
}

inline Status csrgemm(Context Handle, cudaDataType Type, Operation OpA, Operation OpB, int M, int N,
                      int K, Described ShapeA, int CountA, const void *EntriesA,
                      const int *OffsetsA, const int *MinorA, Described ShapeB, int CountB,
                      const void *EntriesB, const int *OffsetsB, const int *MinorB,
                      Described ShapeC, void *EntriesC, const int *OffsetsC, int *MinorC) {
  Sparse A, B, C;
  UNWARP_TRY(describeFactor(A, OpA, M, K, CountA, ShapeA, {EntriesA, Type}, OffsetsA, MinorA));
  UNWARP_TRY(describeFactor(B, OpB, K, N, CountB, ShapeB, {EntriesB, Type}, OffsetsB, MinorB));
  UNWARP_TRY(describeGeneral(C, M, N, Uncounted, ShapeC, {EntriesC, Type}, OffsetsC, MinorC));
  return multiplySparse(Handle, A, B, C);
}

} // namespace unwarp::sparse::routines
