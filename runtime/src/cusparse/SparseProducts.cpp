// Products and sums of sparse matrices. An entry that cancels to zero stays in the result.
#include "Formats.h"
#include "Operations.h"

#include <utility>

// NOLINTNEXTLINE(readability-identifier-naming)
struct cusparseSpGEMMDescr {
  int64_t Products = 0;
  /// A B, or only its pattern where that is to be reused. Work in the stream shares it.
  std::shared_ptr<unwarp::sparse::Csr> Result;
};

namespace unwarp::sparse {
namespace {

Csr productPattern(const Csr &A, const Csr &B) {
  return {A.Rows, B.Columns, [&](Index I, std::vector<Index> &Columns) {
            for (Index K = A.Major[I]; K < A.Major[I + 1]; ++K)
              for (Index L = B.Major[A.Minor[K]], Last = B.Major[A.Minor[K] + 1]; L < Last; ++L)
                Columns.push_back(B.Minor[L]);
          }};
}

/// C = alpha A B + beta C, where C has the product's pattern.
void fillProduct(Scalar Alpha, const Csr &A, const Csr &B, Scalar Beta, const Sparse &C) {
  computingIn(C.type(), [&]<class T> {
    const Staged<T> Left(A.values()), Right(B.values());
    const Update<T> Store{Alpha.get<T>(), Beta.get<T>(), C.Elements};
    forLargeRanges(A.Rows, [&](Index First, Index End) {
      std::vector<T> Sums(B.Columns);
      for (Index I = First; I < End; ++I) {
        for (Index K = A.Major[I]; K < A.Major[I + 1]; ++K)
          for (Index L = B.Major[A.Minor[K]], Last = B.Major[A.Minor[K] + 1]; L < Last; ++L)
            Sums[B.Minor[L]] += Left.row()[K] * Right.row()[L];
        for (Index K = C.Major[I]; K < C.Major[I + 1]; ++K)
          Store(K, std::exchange(Sums[C.Minor[K]], T()));
      }
    });
  });
}

/// Calls `Visit(Column, InA, InB)` along two sorted rows, with -1 for a missing entry. Like
/// cuSPARSE, it compares columns as they are stored, whatever their bases.
template <class Function>
void mergeRows(const Sparse &A, const Sparse &B, Index Row, Function Visit) {
  const Index EndOfA = A.Major[Row + 1], EndOfB = B.Major[Row + 1];
  for (Index K = A.Major[Row], L = B.Major[Row]; K < EndOfA || L < EndOfB;) {
    const Index OfA = K < EndOfA ? A.Minor[K] + A.Minor.Base : INT64_MAX;
    const Index OfB = L < EndOfB ? B.Minor[L] + B.Minor.Base : INT64_MAX;
    Visit(std::min(OfA, OfB), OfA <= OfB ? K++ : -1, OfB <= OfA ? L++ : -1);
  }
}

Status checkFactors(UNWARP_CUSPARSE_REUSE) {
  UNWARP_TRY(given(Handle, A, B, C, Plan));
  UNWARP_TRY(knownChoice(Algorithm, CUSPARSE_SPGEMM_ALG3));
  UNWARP_TRY(supported(!OpA && !OpB, "SpGEMM transposes neither operand"));
  for (const Sparse *Operand : {A, B, cusparseConstSpMatDescr_t(C)}) {
    UNWARP_TRY(supportedFormat(Operand->Format == CUSPARSE_FORMAT_CSR));
    UNWARP_TRY(checkIndices(Operand->Minor));
    UNWARP_TRY(supportedTypes(Operand->type() == C->type()));
  }
  return sizesAgree(A->Rows == C->Rows && A->Columns == B->Rows && B->Columns == C->Columns);
}

Status checkSpGEMM(UNWARP_CUSPARSE_SPGEMM) {
  UNWARP_TRY(checkFactors(Handle, OpA, OpB, A, B, C, Algorithm, Plan));
  UNWARP_TRY(given(Alpha, Beta));
  return supportedTypes(Type == C->type() && Type != CUDA_R_8I && Type != CUDA_R_32I);
}

/// Computes the plan's result, and tells C its size.
Status computeResult(Context Handle, const Sparse &A, const Sparse &B, bool WithValues, Sparse &C,
                     cusparseSpGEMMDescr &Plan) {
  const auto Result = std::make_shared<Csr>();
  UNWARP_TRY(runAndWait(Handle, [=] {
    const Csr Left(A), Right(B);
    *Result = productPattern(Left, Right);
    if (WithValues) {
      Result->allocateValues(A.type());
      fillProduct(1, Left, Right, 0, *Result);
    }
  }));
  UNWARP_TRY(expect(C.Major.isWide() || Result->Count < INT_MAX,
                    "the product is too large for 32-bit indices",
                    CUSPARSE_STATUS_INSUFFICIENT_RESOURCES));
  C.Count = Result->Count;
  Plan.Result = Result;
  return Success;
}

Status checkResult(const Sparse &C, const cusparseSpGEMMDescr &Plan) {
  UNWARP_TRY(expect(Plan.Result != nullptr, "the product has not been computed"));
  UNWARP_TRY(sizesAgree(C.Rows == Plan.Result->Rows && C.Count == Plan.Result->Count));
  return haveArrays(C.Major.Data && (C.Minor.Data || !C.Count));
}

} // namespace

Status countProduct(Context Handle, const Sparse &A, const Sparse &B, Indices Offsets, int *Total) {
  UNWARP_TRY(havePatterns(A, B));
  return runForResult(Handle, [=] {
    const Csr Pattern = productPattern(Csr(A), Csr(B));
    Pattern.writeOffsets(Offsets);
    if (Total)
      *Total = Pattern.Count;
  });
}

Status multiplySparse(Context Handle, const Sparse &A, const Sparse &B, const Sparse &C) {
  UNWARP_TRY(haveData(A, B));
  return run(Handle, [=] {
    const Csr Left(A), Right(B);
    productPattern(Left, Right).writeColumns(C.Minor);
    fillProduct(1, Left, Right, 0, C);
  });
}

Status countSum(Context Handle, const Sparse &A, const Sparse &B, Indices Offsets, int *Total) {
  UNWARP_TRY(havePatterns(A, B));
  return runForResult(Handle, [=] {
    parallel::forEach(A.Rows, grainFor(A.Rows, A.Count + B.Count), [=](Index I) {
      Index Length = 0;
      mergeRows(A, B, I, [&](Index, Index, Index) { ++Length; });
      Offsets.set(I + 1, Length);
    });
    const Index Count = sumLengths(Offsets, A.Rows);
    if (Total)
      *Total = Count;
  });
}

Status add(Context Handle, Scalar Alpha, const Sparse &A, Scalar Beta, const Sparse &B,
           const Sparse &C) {
  UNWARP_TRY(haveData(A, B));
  return run(Handle, [=] {
    computingIn(C.type(), [&]<class T> {
      const T OfA = Alpha.get<T>(), OfB = Beta.get<T>();
      parallel::forEach(A.Rows, grainFor(A.Rows, A.Count + B.Count), [=](Index I) {
        Index At = C.Major[I];
        mergeRows(A, B, I, [&](Index Column, Index K, Index L) {
          C.Minor.set(At, Column - C.Minor.Base);
          C.Elements.set<T>(At++, (K < 0 ? T() : OfA * A.Elements.get<T>(K)) +
                                      (L < 0 ? T() : OfB * B.Elements.get<T>(L)));
        });
      });
    });
  });
}

} // namespace unwarp::sparse

using namespace unwarp::sparse;

Status cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *Plan) { return create(Plan); }
Status cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t Plan) { return destroy(Plan); }

Status cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t Plan, int64_t *Count) {
  UNWARP_TRY(given(Plan));
  return give(Count, Plan->Products);
}

Status cusparseSpGEMM_workEstimation(UNWARP_CUSPARSE_SPGEMM, size_t *Bytes, void *Buffer) {
  UNWARP_TRY(checkSpGEMM(Handle, OpA, OpB, Alpha, A, B, Beta, C, Type, Algorithm, Plan));
  return cusparseSpGEMMreuse_workEstimation(Handle, OpA, OpB, A, B, C, Algorithm, Plan, Bytes,
                                            Buffer);
}

Status cusparseSpGEMM_estimateMemory(UNWARP_CUSPARSE_SPGEMM, float /*Fraction*/, size_t *Bytes,
                                     void *Buffer, size_t *ComputeBytes) {
  UNWARP_TRY(checkSpGEMM(Handle, OpA, OpB, Alpha, A, B, Beta, C, Type, Algorithm, Plan));
  return giveBufferSize(Buffer ? ComputeBytes : Bytes);
}

Status cusparseSpGEMM_compute(UNWARP_CUSPARSE_SPGEMM, size_t *Bytes, void *Buffer) {
  UNWARP_TRY(checkSpGEMM(Handle, OpA, OpB, Alpha, A, B, Beta, C, Type, Algorithm, Plan));
  if (!Buffer)
    return giveBufferSize(Bytes);
  UNWARP_TRY(haveData(*A, *B));
  return computeResult(*Handle, *A, *B, /*WithValues=*/true, *C, *Plan);
}

Status cusparseSpGEMM_copy(UNWARP_CUSPARSE_SPGEMM) {
  UNWARP_TRY(checkSpGEMM(Handle, OpA, OpB, Alpha, A, B, Beta, C, Type, Algorithm, Plan));
  UNWARP_TRY(checkResult(*C, *Plan));
  UNWARP_TRY(haveData(*C, *Plan->Result));
  const Scalar Scale(*Handle, Alpha, Type), Kept(*Handle, Beta, Type);
  return run(*Handle, [=, To = *C, Result = Plan->Result] {
    Result->writeOffsets(To.Major);
    Result->writeColumns(To.Minor);
    computingIn(Type, [&]<class T> {
      const Update<T> Store{Scale.get<T>(), Kept.get<T>(), To.Elements};
      unwarp::parallel::forEach(
          To.Count, 16384, [=, From = Result->Elements](Index K) { Store(K, From.get<T>(K)); });
    });
  });
}

Status cusparseSpGEMMreuse_workEstimation(UNWARP_CUSPARSE_REUSE, size_t *Bytes, void *Buffer) {
  UNWARP_TRY(checkFactors(Handle, OpA, OpB, A, B, C, Algorithm, Plan));
  if (!Buffer)
    return giveBufferSize(Bytes);
  UNWARP_TRY(havePatterns(*A, *B));
  return runAndWait(*Handle, [=] {
    Plan->Products = 0;
    for (Index K = 0; K < A->Count && B->Count; ++K)
      Plan->Products += B->Major[A->Minor[K] + 1] - B->Major[A->Minor[K]];
  });
}

Status cusparseSpGEMMreuse_nnz(UNWARP_CUSPARSE_REUSE, size_t *Bytes2, void *Buffer2, size_t *Bytes3,
                               void *Buffer3, size_t *Bytes4, void *Buffer4) {
  UNWARP_TRY(checkFactors(Handle, OpA, OpB, A, B, C, Algorithm, Plan));
  if (!Buffer2 || !Buffer3 || !Buffer4) {
    for (size_t *Bytes : {Bytes2, Bytes3, Bytes4})
      UNWARP_TRY(giveBufferSize(Bytes));
    return Success;
  }
  UNWARP_TRY(havePatterns(*A, *B));
  return computeResult(*Handle, *A, *B, /*WithValues=*/false, *C, *Plan);
}

Status cusparseSpGEMMreuse_copy(UNWARP_CUSPARSE_REUSE, size_t *Bytes, void *Buffer) {
  UNWARP_TRY(checkFactors(Handle, OpA, OpB, A, B, C, Algorithm, Plan));
  if (!Buffer)
    return giveBufferSize(Bytes);
  UNWARP_TRY(checkResult(*C, *Plan));
  return run(*Handle, [To = *C, Result = Plan->Result] {
    Result->writeOffsets(To.Major);
    Result->writeColumns(To.Minor);
  });
}

Status cusparseSpGEMMreuse_compute(UNWARP_CUSPARSE_SPGEMM) {
  UNWARP_TRY(checkSpGEMM(Handle, OpA, OpB, Alpha, A, B, Beta, C, Type, Algorithm, Plan));
  UNWARP_TRY(checkResult(*C, *Plan));
  UNWARP_TRY(haveData(*A, *B, *C));
  const Scalar Scale(*Handle, Alpha, Type), Kept(*Handle, Beta, Type);
  return run(*Handle, [=, Left = *A, Right = *B, To = *C] {
    fillProduct(Scale, Csr(Left), Csr(Right), Kept, To);
  });
}
