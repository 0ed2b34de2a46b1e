// Products with dense operands: SpMV, SpMM and SDDMM.
#include "Formats.h"
#include "Operations.h"

#include <algorithm>

namespace unwarp::sparse {
namespace {

/// Sums `Term(K)` over a range. Four sums hide the latency of the additions.
template <class T, class Function> T sumOf(Index First, Index Last, Function Term) {
  T Sums[4] = {};
  for (; First + 4 <= Last; First += 4)
    for (int Lane = 0; Lane < 4; ++Lane)
      Sums[Lane] += Term(First + Lane);
  for (; First < Last; ++First)
    Sums[0] += Term(First);
  return (Sums[0] + Sums[1]) + (Sums[2] + Sums[3]);
}

template <class T, class Int>
void rowsTimesVector(const Sparse &A, const T *Entries, const T *X, Update<T> Store, Index Step) {
  const Int *Offsets = static_cast<Int *>(A.Major.Data);
  // Shifted so that indices can be used as they are stored.
  const Int *Columns = static_cast<Int *>(A.Minor.Data) - A.Major.Base;
  Entries -= A.Major.Base;
  X -= A.Minor.Base;
  parallel::forEach(A.Rows, grainFor(A.Rows, A.Count), [=](Index I) {
    Store(I * Step, sumOf<T>(Offsets[I], Offsets[I + 1],
                             [=](Index K) { return Entries[K] * X[Columns[K]]; }));
  });
}

/// Multiplies by the transpose. Each part of the rows has sums of its own, and the number of parts
/// depends only on the matrix, so that rounding does not depend on the number of cores.
template <class T>
void columnsTimesVector(const Sparse &A, const T *Entries, const T *X, Update<T> Store,
                        Index Step) {
  const Index Size = A.Columns, Parts = std::clamp<Index>(A.Count / (2 * Size + 16384), 1, 16);
  const auto All = std::make_unique_for_overwrite<T[]>(Parts * Size);
  parallel::forEach(Parts, 1, [=, Sums = All.get()](Index Part) {
    T *Own = Sums + Part * Size;
    std::fill_n(Own, Size, T());
    for (Index I = A.Rows * Part / Parts, End = A.Rows * (Part + 1) / Parts; I < End; ++I) {
      const T Factor = X[I];
      for (Index K = A.Major[I], Last = A.Major[I + 1]; K < Last; ++K)
        Own[A.Minor[K]] += Entries[K] * Factor;
    }
  });
  parallel::forEach(Size, grainFor(Size, Size * Parts), [=, Sums = All.get()](Index J) {
    T Sum = Sums[J];
    for (Index Part = 1; Part < Parts; ++Part)
      Sum += Sums[Part * Size + J];
    Store(J * Step, Sum);
  });
}

template <class T>
void rowsTimesMatrix(const Sparse &A, const T *Entries, const Staged<T> &B, Update<T> Store,
                     const Dense &C) {
  constexpr Index Width = 256;
  parallel::forEach(A.Rows, grainFor(A.Rows, (A.Count / 4 + A.Rows) * C.Columns), [=, &B](Index I) {
    // Not an array of T, whose complex form would be cleared whole for each row.
    alignas(64) char Room[Width * sizeof(T)];
    T *__restrict Sums = reinterpret_cast<T *>(Room);
    for (Index Left = 0; Left < C.Columns; Left += Width) {
      const Index Count = std::min(Width, C.Columns - Left);
      std::uninitialized_fill_n(Sums, Count, T());
      for (Index K = A.Major[I], Last = A.Major[I + 1]; K < Last; ++K) {
        const T Factor = Entries[K], *Row = B.row(A.Minor[K]) + Left;
        for (Index J = 0; J < Count; ++J)
          Sums[J] += Factor * Row[J];
      }
      for (Index J = 0; J < Count; ++J)
        Store(C.at(I, Left + J), Sums[J]);
    }
  });
}

template <class T>
void multiplyOne(Operation Op, const Sparse &Stored, const Dense &B, Update<T> Store,
                 const Dense &C) {
  // For one column, it does not pay to sort the entries by row.
  const bool ByColumns = C.Columns == 1 && (Op != CUSPARSE_OPERATION_NON_TRANSPOSE) !=
                                               (Stored.Format == CUSPARSE_FORMAT_CSC);
  const Csr A(ByColumns ? applied(Op, Stored).transposed() : applied(Op, Stored));
  const Staged<T> Entries(A.values()), Right(C.Columns == 1 ? B.transposed() : B);
  if (C.Columns != 1)
    rowsTimesMatrix(A, Entries.row(), Right, Store, C);
  else if (ByColumns)
    columnsTimesVector(A, Entries.row(), Right.row(), Store, C.RowStep);
  else if (A.Minor.isWide())
    rowsTimesVector<T, int64_t>(A, Entries.row(), Right.row(), Store, C.RowStep);
  else
    rowsTimesVector<T, int32_t>(A, Entries.row(), Right.row(), Store, C.RowStep);
}

/// Computes A B only where C has entries. CSR is the case of blocks of one element.
template <class T>
void sampleProduct(const Dense &A, const Dense &B, Update<T> Store, const Sparse &C) {
  const Staged<T> Rows(A), Columns(B.transposed());
  const Dense Block = C.block();
  parallel::forEach(C.Count ? C.Rows : 0, grainFor(C.Rows, C.Count * A.Columns), [&](Index I) {
    for (Index K = C.Major[I / Block.Rows], Last = C.Major[I / Block.Rows + 1]; K < Last; ++K)
      for (Index J = 0; J < Block.Columns; ++J) {
        const T *Row = Rows.row(I), *Column = Columns.row(C.Minor[K] * Block.Columns + J);
        Store(K * Block.Rows * Block.Columns + Block.at(I % Block.Rows, J),
              sumOf<T>(0, A.Columns, [=](Index At) { return Row[At] * Column[At]; }));
      }
  });
}

struct Types {
  cudaDataType A, B, C, Compute;

  bool operator==(const Types &) const = default;
  bool isUniform() const { return A == B && B == C && C == Compute; }
};

constexpr Types MixedTypes[] = {{CUDA_R_8I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I},
                                {CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},
                                {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
                                {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
                                {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
                                {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F},
                                {CUDA_C_16F, CUDA_C_16F, CUDA_C_16F, CUDA_C_32F},
                                {CUDA_C_16BF, CUDA_C_16BF, CUDA_C_16BF, CUDA_C_32F},
                                {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
                                {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F}};

bool canMultiply(Types Used) {
  return (Used.isUniform() && isPlain(Used.A)) || std::ranges::count(MixedTypes, Used);
}

bool suits(cusparseSpMVAlg_t Algorithm, cusparseFormat_t Format) {
  switch (Algorithm) {
  case CUSPARSE_SPMV_CSR_ALG1:
  case CUSPARSE_SPMV_CSR_ALG2:
    return Format == CUSPARSE_FORMAT_CSR || Format == CUSPARSE_FORMAT_CSC;
  case CUSPARSE_SPMV_COO_ALG1:
  case CUSPARSE_SPMV_COO_ALG2:
    return Format == CUSPARSE_FORMAT_COO;
  case CUSPARSE_SPMV_BSR_ALG1:
    return Format == CUSPARSE_FORMAT_BSR;
  case CUSPARSE_SPMV_SELL_ALG1:
    return Format == CUSPARSE_FORMAT_SLICED_ELLPACK;
  default:
    return Algorithm == CUSPARSE_SPMV_ALG_DEFAULT;
  }
}

bool suits(cusparseSpMMAlg_t Algorithm, cusparseFormat_t Format) {
  switch (Algorithm) {
  case CUSPARSE_SPMM_CSR_ALG1:
  case CUSPARSE_SPMM_CSR_ALG2:
  case CUSPARSE_SPMM_CSR_ALG3:
    return suits(CUSPARSE_SPMV_CSR_ALG1, Format);
  case CUSPARSE_SPMM_COO_ALG1:
  case CUSPARSE_SPMM_COO_ALG2:
  case CUSPARSE_SPMM_COO_ALG3:
  case CUSPARSE_SPMM_COO_ALG4:
    return Format == CUSPARSE_FORMAT_COO;
  case CUSPARSE_SPMM_BSR_ALG1:
    return Format == CUSPARSE_FORMAT_BSR;
  case CUSPARSE_SPMM_BLOCKED_ELL_ALG1:
    return Format == CUSPARSE_FORMAT_BLOCKED_ELL;
  default:
    return Algorithm == CUSPARSE_SPMM_ALG_DEFAULT;
  }
}

Status checkProduct(Operation OpA, Operation OpB, const Matrix &A, const Matrix &B,
                    const Matrix &C) {
  UNWARP_TRY(checkOperation(OpA, A.type()));
  UNWARP_TRY(checkOperation(OpB, B.type()));
  const Matrix Left = A.sizeAfter(OpA), Right = B.sizeAfter(OpB);
  return sizesAgree(Left.Rows == C.Rows && Left.Columns == Right.Rows &&
                    Right.Columns == C.Columns);
}

Status checkFactor(Operation Op, const Sparse &A, bool AlgorithmSuits) {
  UNWARP_TRY(expect(AlgorithmSuits, "the algorithm does not suit the format"));
  UNWARP_TRY(supportedFormat(A.isUnblocked() || A.Format == CUSPARSE_FORMAT_SLICED_ELLPACK ||
                             Op == CUSPARSE_OPERATION_NON_TRANSPOSE));
  return checkIndices(A.Minor);
}

Status checkSpMV(UNWARP_CUSPARSE_SPMV) {
  UNWARP_TRY(given(Handle, Alpha, A, X, Beta, Y));
  UNWARP_TRY(checkProduct(Op, CUSPARSE_OPERATION_NON_TRANSPOSE, *A, *X, *Y));
  UNWARP_TRY(checkFactor(Op, *A, suits(Algorithm, A->Format)));
  UNWARP_TRY(supportedFormat(A->Format != CUSPARSE_FORMAT_BLOCKED_ELL));
  const Types Used{A->type(), X->type(), Y->type(), Type};
  return supportedTypes(canMultiply(Used) ||
                        Used == Types{CUDA_R_32F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F});
}

Status checkSpMM(UNWARP_CUSPARSE_SPMM) {
  UNWARP_TRY(given(Handle, Alpha, A, B, Beta, C));
  UNWARP_TRY(checkProduct(OpA, OpB, *A, *B, *C));
  UNWARP_TRY(checkFactor(OpA, *A, suits(Algorithm, A->Format)));
  UNWARP_TRY(supportedFormat(A->BlockOrder == CUSPARSE_ORDER_ROW &&
                             A->Format != CUSPARSE_FORMAT_SLICED_ELLPACK));
  UNWARP_TRY(expect(A->Batch == C->Batch && B->Batch == C->Batch, "the batches differ in size"));
  const Types Used{A->type(), B->type(), C->type(), Type};
  return supportedTypes(canMultiply(Used) || (A->Format == CUSPARSE_FORMAT_BLOCKED_ELL &&
                                              Used.isUniform() && Type == CUDA_R_16F));
}

Status checkSDDMM(UNWARP_CUSPARSE_SDDMM) {
  UNWARP_TRY(given(Handle, Alpha, A, B, Beta, C));
  UNWARP_TRY(knownChoice(Algorithm, CUSPARSE_SDDMM_ALG_DEFAULT));
  UNWARP_TRY(checkProduct(OpA, OpB, *A, *B, *C));
  const bool HasBlocks = C->Format == CUSPARSE_FORMAT_BSR;
  UNWARP_TRY(supportedFormat(C->Format == CUSPARSE_FORMAT_CSR || HasBlocks));
  UNWARP_TRY(checkIndices(C->Minor));
  for (int Batch : {A->Batch, B->Batch})
    UNWARP_TRY(expect(Batch == 1 || Batch == C->Batch, "the batches differ in size"));
  const Types Used{A->type(), B->type(), C->type(), Type};
  return supportedTypes(canMultiply(Used) && (Used.isUniform() || Used.A == CUDA_R_16F ||
                                              (HasBlocks && Used.A == CUDA_R_16BF)));
}

} // namespace

Status multiply(Context Handle, cudaDataType Type, Operation Op, Scalar Alpha, const Sparse &A,
                const Dense &B, Scalar Beta, const Dense &C) {
  UNWARP_TRY(haveData(A, B, C));
  use("A", Operand::Read, A);
  use("B", Operand::Read, B);
  use("C", Operand::Written, C);
  return run(Handle, [=] {
    computingIn(Type, [&]<class T> {
      for (int Which = 0; Which < C.Batch; ++Which)
        multiplyOne<T>(Op, A.member(Which), B.member(Which),
                       {Alpha.get<T>(), Beta.get<T>(), C.member(Which).Elements}, C);
    });
  });
}

Status multiplyChosen(Context Handle, Scalar Alpha, const Sparse &A, Indices Ends, Indices Chosen,
                      Index Count, Values X, Scalar Beta, Values Y) {
  if (Count == 0)
    return Success;
  UNWARP_TRY(haveData(A));
  UNWARP_TRY(given(Ends.Data, Chosen.Data, X.Data, Y.Data));
  return run(Handle, [=] {
    computingIn(A.type(), [&]<class T> {
      const Update<T> Store{Alpha.get<T>(), Beta.get<T>(), Y};
      const Dense Block = A.block();
      const Index Side = Block.Rows;
      parallel::forEach(Count * Side, grainFor(Count * Side, A.Count), [=](Index At) {
        const Index Row = Chosen[At / Side], I = At % Side;
        T Sum = 0;
        for (Index K = A.Major[Row]; K < Ends[Row]; ++K)
          for (Index J = 0; J < Side; ++J)
            Sum += A.Elements.get<T>(K * Side * Side + Block.at(I, J)) *
                   X.get<T>(A.Minor[K] * Side + J);
        Store(Row * Side + I, Sum);
      });
    });
  });
}

} // namespace unwarp::sparse

using namespace unwarp::sparse;

// Preprocessing is a hint.
#define UNWARP_PREPARATIONS(Name, Parameters, ...)                                                 \
  Status cusparse##Name##_bufferSize(Parameters, size_t *Bytes) {                                  \
    UNWARP_TRY(check##Name(__VA_ARGS__));                                                          \
    return giveBufferSize(Bytes);                                                                  \
  }                                                                                                \
  Status cusparse##Name##_preprocess(Parameters, void * /*Buffer*/) {                              \
    return check##Name(__VA_ARGS__);                                                               \
  }
UNWARP_PREPARATIONS(SpMV, UNWARP_CUSPARSE_SPMV, Handle, Op, Alpha, A, X, Beta, Y, Type, Algorithm)
UNWARP_PREPARATIONS(SpMM, UNWARP_CUSPARSE_SPMM, Handle, OpA, OpB, Alpha, A, B, Beta, C, Type,
                    Algorithm)
UNWARP_PREPARATIONS(SDDMM, UNWARP_CUSPARSE_SDDMM, Handle, OpA, OpB, Alpha, A, B, Beta, C, Type,
                    Algorithm)

Status cusparseSpMV(UNWARP_CUSPARSE_SPMV, void * /*Buffer*/) {
  UNWARP_TRY(checkSpMV(Handle, Op, Alpha, A, X, Beta, Y, Type, Algorithm));
  return multiply(*Handle, Type, Op, {*Handle, Alpha, Type}, *A, *X, {*Handle, Beta, Type}, *Y);
}

Status cusparseSpMM(UNWARP_CUSPARSE_SPMM, void * /*Buffer*/) {
  UNWARP_TRY(checkSpMM(Handle, OpA, OpB, Alpha, A, B, Beta, C, Type, Algorithm));
  return multiply(*Handle, Type, OpA, {*Handle, Alpha, Type}, *A, applied<Dense>(OpB, *B),
                  {*Handle, Beta, Type}, *C);
}

Status cusparseSDDMM(UNWARP_CUSPARSE_SDDMM, void * /*Buffer*/) {
  UNWARP_TRY(checkSDDMM(Handle, OpA, OpB, Alpha, A, B, Beta, C, Type, Algorithm));
  UNWARP_TRY(haveData(*A, *B, *C));
  use("A", unwarp::Operand::Read, *A);
  use("B", unwarp::Operand::Read, *B);
  use("C", unwarp::Operand::Touched, *C);
  const Dense Left = applied<Dense>(OpA, *A), Right = applied<Dense>(OpB, *B);
  const Scalar Scale(*Handle, Alpha, Type), Kept(*Handle, Beta, Type);
  return run(*Handle, [=, All = *C] {
    computingIn(Type, [&]<class T> {
      for (int Which = 0; Which < All.Batch; ++Which) {
        const Sparse Result = All.member(Which);
        sampleProduct<T>(Left.member(Which), Right.member(Which),
                         {Scale.get<T>(), Kept.get<T>(), Result.Elements}, Result);
      }
    });
  });
}
