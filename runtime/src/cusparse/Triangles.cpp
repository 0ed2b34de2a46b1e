// Triangular solves: SpSV and SpSM. Right sides share the cores, and each is solved on one.
#include "Formats.h"
#include "Operations.h"

namespace unwarp::sparse {

/// As in cuSPARSE, an analysis copies the values, and later changes to them have to be announced.
struct Analysis {
  /// Op(A), in the program's arrays.
  Sparse Source;
  struct Copy {
    Csr Triangle;
    /// Replaces the triangle's own, unless it is empty.
    std::vector<AnyNumber> Diagonal;
  };
  /// Work in the stream shares it.
  std::shared_ptr<Copy> Copied;
};

namespace {

template <class T>
void substitute(const Sparse &A, const T *Entries, const std::vector<AnyNumber> &Diagonal, T Alpha,
                T *X) {
  const bool IsLower = A.Fill == CUSPARSE_FILL_MODE_LOWER;
  for (Index Step = 0; Step < A.Rows; ++Step) {
    const Index I = IsLower ? Step : A.Rows - 1 - Step;
    T Rest = Alpha * X[I], Pivot = 0;
    for (Index K = A.Major[I], Last = A.Major[I + 1]; K < Last; ++K) {
      const Index J = A.Minor[K];
      if (J == I)
        Pivot += Entries[K];
      else if ((J < I) == IsLower)
        Rest -= Entries[K] * X[J];
    }
    if (!Diagonal.empty())
      Pivot = narrowed<T>(A.IsConjugated ? std::conj(Diagonal[I]) : Diagonal[I]);
    X[I] = A.Diagonal == CUSPARSE_DIAG_TYPE_UNIT ? Rest : quotient(Rest, Pivot);
  }
}

void solveNow(Scalar Alpha, const Csr &A, const std::vector<AnyNumber> &Diagonal, const Dense &X,
              const Dense &Y) {
  computingIn(A.type(), [&]<class T> {
    const Staged<T> Entries(A.values()), Sides(X.transposed(), /*MustCopy=*/true);
    parallel::forEach(X.Columns, grainFor(X.Columns, X.Columns * A.Count), [&](Index J) {
      substitute(A, Entries.row(), Diagonal, Alpha.get<T>(), Sides.row(J));
    });
    copyMatrix({{Sides.row(), TypeOf<T>}, X.Rows, X.Columns, X.Rows}, Y);
  });
}

Status checkSystem(const cusparseContext *Handle, Operation OpA, Operation OpB, const void *Alpha,
                   const Sparse *A, const Dense *B, const Dense *C, cudaDataType Type,
                   unsigned Algorithm, const Analysis *Plan) {
  UNWARP_TRY(given(Handle, Alpha, A, Plan));
  UNWARP_TRY(knownChoice(Algorithm, 0));
  UNWARP_TRY(checkOperation(OpA, A->type()));
  UNWARP_TRY(checkOperation(OpB, A->type()));
  UNWARP_TRY(expect(A->Rows == A->Columns, "the matrix is not square"));
  UNWARP_TRY(supportedFormat(A->Format == CUSPARSE_FORMAT_CSR || A->Format == CUSPARSE_FORMAT_COO ||
                             A->Format == CUSPARSE_FORMAT_SLICED_ELLPACK));
  UNWARP_TRY(checkIndices(A->Minor));
  UNWARP_TRY(supportedTypes(isPlain(Type) && A->type() == Type));
  // Only the solve itself needs the dense operands.
  if (!B || !C)
    return Success;
  const Dense Sides = applied(OpB, *B);
  UNWARP_TRY(
      sizesAgree(Sides.Rows == A->Rows && C->Rows == A->Rows && Sides.Columns == C->Columns));
  return supportedTypes(B->type() == Type && C->type() == Type);
}

Status copyTriangle(Context Handle, const Analysis &Plan) {
  UNWARP_TRY(haveData(Plan.Source));
  return run(Handle, [Plan] { *Plan.Copied = {Csr(Plan.Source), {}}; });
}

Status analyse(Context Handle, Operation Op, const Sparse &A, Analysis &Plan) {
  UNWARP_TRY(haveData(A));
  Plan.Source = applied(Op, A);
  Plan.Source.Kind = CUSPARSE_MATRIX_TYPE_TRIANGULAR;
  Plan.Copied = std::make_shared<Analysis::Copy>();
  return copyTriangle(Handle, Plan);
}

Status checkAnalysed(const Analysis &Plan) {
  return expect(Plan.Copied != nullptr, "the analysis has to come first",
                CUSPARSE_STATUS_NOT_INITIALIZED);
}

Status solveAnalysed(Context Handle, const void *Alpha, const Analysis &Plan, const Dense &X,
                     const Dense &Y) {
  UNWARP_TRY(checkAnalysed(Plan));
  UNWARP_TRY(sizesAgree(Plan.Source.Rows == Y.Rows));
  UNWARP_TRY(haveData(X, Y));
  use("X", Operand::Read, X);
  use("Y", Operand::Written, Y);
  return run(Handle, [=, Scale = Scalar(Handle, Alpha, Y.type()), Copied = Plan.Copied] {
    solveNow(Scale, Copied->Triangle, Copied->Diagonal, X, Y);
  });
}

Status updateMatrix(const cusparseContext *Handle, Analysis *Plan, void *Newer, unsigned Part) {
  UNWARP_TRY(given(Handle, Plan, Newer));
  UNWARP_TRY(knownChoice(Part, CUSPARSE_SPSV_UPDATE_DIAGONAL));
  UNWARP_TRY(checkAnalysed(*Plan));
  if (Part == CUSPARSE_SPSV_UPDATE_GENERAL) {
    Plan->Source.Elements.Data = Newer;
    return copyTriangle(*Handle, *Plan);
  }
  return run(*Handle, [Given = Dense({Newer, Plan->Source.type()}, Plan->Source.Rows),
                       Copied = Plan->Copied] {
    Copied->Diagonal.resize(Given.Rows);
    copyMatrix(Given, {{Copied->Diagonal.data(), CUDA_C_64F}, Given.Rows});
  });
}

} // namespace

Status solve(Context Handle, Scalar Alpha, const Sparse &A, const Dense &X, const Dense &Y,
             const Pivots &Info) {
  UNWARP_TRY(haveData(A, X, Y));
  use("A", Operand::Read, A);
  use("X", Operand::Read, X);
  use("Y", Operand::Written, Y);
  return run(Handle, [=, FirstZero = Info.FirstZero] {
    *FirstZero = findZeroPivot(A, /*ValuesCount=*/true);
    solveNow(Alpha, Csr(A), {}, X, Y);
  });
}

} // namespace unwarp::sparse

using namespace unwarp::sparse;

// NOLINTBEGIN(readability-identifier-naming)
struct cusparseSpSVDescr : Analysis {};
struct cusparseSpSMDescr : Analysis {};
// NOLINTEND(readability-identifier-naming)

#define UNWARP_SOLVER(Name, Parameters, OpA, OpB, B, C)                                            \
  Status cusparse##Name##_createDescr(cusparse##Name##Descr_t *Plan) { return create(Plan); }      \
  Status cusparse##Name##_destroyDescr(cusparse##Name##Descr_t Plan) { return destroy(Plan); }     \
  Status cusparse##Name##_bufferSize(Parameters, size_t *Bytes) {                                  \
    UNWARP_TRY(checkSystem(Handle, OpA, OpB, Alpha, A, B, C, Type, Algorithm, Plan));              \
    return giveBufferSize(Bytes);                                                                  \
  }                                                                                                \
  Status cusparse##Name##_analysis(Parameters, void * /*Buffer*/) {                                \
    UNWARP_TRY(checkSystem(Handle, OpA, OpB, Alpha, A, B, C, Type, Algorithm, Plan));              \
    return analyse(*Handle, OpA, *A, *Plan);                                                       \
  }                                                                                                \
  Status cusparse##Name##_solve(Parameters) {                                                      \
    UNWARP_TRY(given(B, C));                                                                       \
    UNWARP_TRY(checkSystem(Handle, OpA, OpB, Alpha, A, B, C, Type, Algorithm, Plan));              \
    return solveAnalysed(*Handle, Alpha, *Plan, applied<Dense>(OpB, *B), *C);                      \
  }                                                                                                \
  Status cusparse##Name##_updateMatrix(cusparseHandle_t Handle, cusparse##Name##Descr_t Plan,      \
                                       void *Values, cusparse##Name##Update_t Part) {              \
    return updateMatrix(Handle, Plan, Values, Part);                                               \
  }
UNWARP_SOLVER(SpSV, UNWARP_CUSPARSE_SPSV, Op, CUSPARSE_OPERATION_NON_TRANSPOSE, X, Y)
UNWARP_SOLVER(SpSM, UNWARP_CUSPARSE_SPSM, OpA, OpB, B, C)
