// cuBLASLt's product and transform.
#include "LtDescriptors.h"
#include "Matrices.h"

#include "library/CallLog.h"

namespace unwarp::blas {
namespace {

constinit CallLog LtLog;

const LtLayout &layoutOf(cublasLtMatrixLayout_t Object) { return *contentsOf<LtLayout>(Object); }

bool isTiled(const LtLayout &Matrix) { return Matrix.Order > CUBLASLT_ORDER_ROW; }

/// Whether a matrix can be used in a batch of `Count`.
Status checkLayout(cublasLtMatrixLayout_t Object, int Count) {
  if (!Object)
    return CUBLAS_STATUS_INVALID_VALUE;
  const LtLayout &Matrix = layoutOf(Object);
  if (std::max({Matrix.Rows, Matrix.Columns, uint64_t(Matrix.Ld)}) > INT32_MAX ||
      unsigned(Matrix.Order) > CUBLASLT_ORDER_COL32_2R_4R4 || Matrix.PlaneOffset ||
      !sizeOf(Matrix.Type))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  const uint64_t Least[] = {Matrix.Rows, Matrix.Columns, 32 * Matrix.Rows,
                            (Matrix.Rows + 7) / 8 * 256, (Matrix.Rows + 31) / 32 * 1024};
  return (Matrix.Count == Count || Matrix.Count == 1) &&
                 uint64_t(Matrix.Ld) >= std::max<uint64_t>(1, Least[Matrix.Order])
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_INVALID_VALUE;
}

std::pair<int, int> sizesOf(const LtLayout &Matrix, Operation Op = CUBLAS_OP_N) {
  return Op == CUBLAS_OP_N ? std::pair(int(Matrix.Rows), int(Matrix.Columns))
                           : std::pair(int(Matrix.Columns), int(Matrix.Rows));
}

Format formatOf(const LtLayout &Matrix, Operation Op = CUBLAS_OP_N) {
  return {Matrix.Type, int(Matrix.Ld), Op, Matrix.Order};
}

Members membersOf(const void *Data, cublasLtMatrixLayout_t Object) {
  return {Data, layoutOf(Object).Stride,
          layoutOf(Object).BatchMode == CUBLASLT_BATCH_MODE_POINTER_ARRAY};
}

/// Spares a copy where it can: a matrix by rows is the transpose of one by columns.
void readByColumns(Format &Matrix) {
  if (Matrix.Order == CUBLASLT_ORDER_ROW && Matrix.Op != CUBLAS_OP_C)
    Matrix = {Matrix.Type, Matrix.Ld, Matrix.Op == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N};
}

Format transposed(Format Matrix) {
  if (Matrix.Order <= CUBLASLT_ORDER_ROW)
    Matrix.Order = Matrix.Order == CUBLASLT_ORDER_ROW ? CUBLASLT_ORDER_COL : CUBLASLT_ORDER_ROW;
  return Matrix;
}

bool hasRowScales(const LtProduct &Wanted) {
  return Wanted.PointerMode > CUBLASLT_POINTER_MODE_DEVICE;
}

bool isSupported(const LtProduct &Wanted, const Product &Shape, const LtLayout &D) {
  const bool OfBytes = Shape.A.Type == CUDA_R_8I && Shape.B.Type == CUDA_R_8I;
  const bool ToBytes = OfBytes && D.Type == CUDA_R_8I && Shape.ScaleType == CUDA_R_32F;
  const bool AnyTiled = isTiled(D) || std::max(Shape.A.Order, Shape.B.Order) > CUBLASLT_ORDER_ROW;
  const bool CanFinish = D.Order != CUBLASLT_ORDER_ROW &&
                         (Shape.ScaleType == CUDA_R_32F || Shape.ScaleType == CUDA_R_16F);
  return (ToBytes || Shape.hasSupportedTypes()) && Shape.C.Type == D.Type &&
         Shape.C.Order == D.Order && Wanted.OpC == CUBLAS_OP_N &&
         Wanted.Half == CUBLAS_FILL_MODE_FULL &&
         (!AnyTiled || (OfBytes && D.Order != CUBLASLT_ORDER_ROW)) &&
         (CanFinish || Wanted.After.Kind == CUBLASLT_EPILOGUE_DEFAULT) &&
         (!hasRowScales(Wanted) ||
          (CanFinish && ToBytes &&
           (AnyTiled ||
            Wanted.PointerMode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST)));
}

Status describeProduct(cublasLtHandle_t H, cublasLtMatmulDesc_t Description,
                       cublasLtMatrixLayout_t A, cublasLtMatrixLayout_t B, cublasLtMatrixLayout_t C,
                       cublasLtMatrixLayout_t D, Product &Shape) {
  if (!H)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!Description || !D)
    return CUBLAS_STATUS_INVALID_VALUE;
  for (cublasLtMatrixLayout_t Matrix : {A, B, C, D})
    UNWARP_TRY(checkLayout(Matrix, layoutOf(D).Count));
  const LtProduct &Wanted = *contentsOf<LtProduct>(Description);
  const auto [M, K] = sizesOf(layoutOf(A), Wanted.OpA);
  const auto [Depth, N] = sizesOf(layoutOf(B), Wanted.OpB);
  Shape = {M,
           N,
           K,
           formatOf(layoutOf(A), Wanted.OpA),
           formatOf(layoutOf(B), Wanted.OpB),
           formatOf(layoutOf(C)),
           Wanted.ScaleType};
  if (Depth != K || sizesOf(layoutOf(D)) != std::pair(M, N) || !isValid(Wanted.OpA) ||
      !isValid(Wanted.OpB) ||
      unsigned(Wanted.PointerMode) > CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (std::ranges::any_of(Wanted.Scales, std::identity()))
    return CUBLAS_STATUS_INVALID_VALUE;
  return isSupported(Wanted, Shape, layoutOf(D)) ? CUBLAS_STATUS_SUCCESS
                                                 : CUBLAS_STATUS_NOT_SUPPORTED;
}

/// An operand of a transform.
template <class T> struct Term {
  ConvertedScalar<T> Scale;
  Members Data;
  Format Layout;

  void addTo(Widened<T> &Sum, int M, int N, Index Member) const {
    const T Factor = *Scale;
    if (isZero(Factor))
      return;
    const void *Stored = Data.at(Member, Layout.Type);
    Widened<T> Wide(Stored, Layout, M, N);
    Wide.read(Stored, Layout);
    forColumns(M, N, [&](Index Column) {
      for (Index Row = 0; Row < M; ++Row)
        Sum(Row, Column) += term(Factor, Wide.data(), Wide.ld(), Layout.Op, Row, Column);
    });
  }
};

} // namespace
} // namespace unwarp::blas

using namespace unwarp::blas;

UNWARP_LOGGER_CALLS(cublasLtLogger, LtLog, cublasStatus_t, CUBLAS_STATUS_INVALID_VALUE)

// There is one algorithm, and it needs no workspace.
cublasStatus_t cublasLtMatmulAlgoCheck(
    cublasLtHandle_t Handle, cublasLtMatmulDesc_t Description, cublasLtMatrixLayout_t LayoutA,
    cublasLtMatrixLayout_t LayoutB, cublasLtMatrixLayout_t LayoutC, cublasLtMatrixLayout_t LayoutD,
    const cublasLtMatmulAlgo_t *Algorithm, cublasLtMatmulHeuristicResult_t *Result) {
  Product Shape{};
  UNWARP_TRY(describeProduct(Handle, Description, LayoutA, LayoutB, LayoutC, LayoutD, Shape));
  if (!Algorithm || !Result)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Result = {*Algorithm, 0, CUBLAS_STATUS_SUCCESS, 1, {}};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t Handle, cublasLtMatmulDesc_t Description,
                               cublasLtMatrixLayout_t LayoutA, cublasLtMatrixLayout_t LayoutB,
                               cublasLtMatrixLayout_t LayoutC, cublasLtMatrixLayout_t LayoutD,
                               cublasLtMatmulPreference_t /*Preference*/, int Wanted,
                               cublasLtMatmulHeuristicResult_t Results[], int *Found) {
  LtLog.record(__func__);
  if (Wanted < 1 || !Found)
    return CUBLAS_STATUS_INVALID_VALUE;
  cublasLtMatmulAlgo_t Only = {};
  std::construct_at(contentsOf<LtAlgorithm>(&Only));
  const cublasStatus_t Outcome = cublasLtMatmulAlgoCheck(Handle, Description, LayoutA, LayoutB,
                                                         LayoutC, LayoutD, &Only, Results);
  *Found = Outcome == CUBLAS_STATUS_SUCCESS;
  return Outcome;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t Handle, cublasLtMatmulDesc_t Description,
                              const void *Alpha, const void *A, cublasLtMatrixLayout_t LayoutA,
                              const void *B, cublasLtMatrixLayout_t LayoutB, const void *Beta,
                              const void *C, cublasLtMatrixLayout_t LayoutC, void *D,
                              cublasLtMatrixLayout_t LayoutD,
                              const cublasLtMatmulAlgo_t * /*Algorithm*/, void * /*Workspace*/,
                              size_t /*WorkspaceBytes*/, cudaStream_t Stream) {
  LtLog.record(__func__);
  Product Shape{};
  UNWARP_TRY(describeProduct(Handle, Description, LayoutA, LayoutB, LayoutC, LayoutD, Shape));
  const LtProduct &Wanted = *contentsOf<LtProduct>(Description);
  const cublasLtPointerMode_t Mode = Wanted.PointerMode;
  if (!Wanted.After.isValidFor(Shape) || !Alpha ||
      (!Beta && Mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO))
    return CUBLAS_STATUS_INVALID_VALUE;

  Operands Data = {membersOf(A, LayoutA),
                   membersOf(B, LayoutB),
                   membersOf(C, LayoutC),
                   {{membersOf(D, LayoutD), formatOf(layoutOf(LayoutD))}}};
  if (Format &Result = Data.D->second; Result.Order == CUBLASLT_ORDER_ROW) {
    // The transposed product has its result by columns.
    Shape = {Shape.N,
             Shape.M,
             Shape.K,
             transposed(Shape.B),
             transposed(Shape.A),
             transposed(Shape.C),
             Shape.ScaleType};
    Result = transposed(Result);
    std::swap(Data.A, Data.B);
  }
  readByColumns(Shape.A);
  readByColumns(Shape.B);
  Data.Finish = makeEpilogue(Wanted.After, Shape, Data, layoutOf(LayoutD).Type);
  if (hasRowScales(Wanted)) {
    Data.ByRow = {{std::exchange(Alpha, nullptr), Wanted.AlphaStride},
                  Mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR ? Beta : nullptr};
    Beta = Mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST ? Beta : nullptr;
  }
  return startProducts({Stream, cublasPointerMode_t(Mode == CUBLASLT_POINTER_MODE_DEVICE)}, Shape,
                       Alpha, Beta, layoutOf(LayoutD).Count, Data);
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t Handle,
                                       cublasLtMatrixTransformDesc_t Description, const void *Alpha,
                                       const void *A, cublasLtMatrixLayout_t LayoutA,
                                       const void *Beta, const void *B,
                                       cublasLtMatrixLayout_t LayoutB, void *C,
                                       cublasLtMatrixLayout_t LayoutC, cudaStream_t Stream) {
  LtLog.record(__func__);
  if (!Handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!Description || !LayoutC || !C || (A && !Alpha) || (B && !Beta))
    return CUBLAS_STATUS_INVALID_VALUE;
  const LtTransform &Wanted = *contentsOf<LtTransform>(Description);
  const LtLayout Result = layoutOf(LayoutC);
  for (const auto &[Data, Layout, Op] :
       {std::tuple(A, LayoutA, Wanted.OpA), {B, LayoutB, Wanted.OpB}, {C, LayoutC, CUBLAS_OP_N}}) {
    if (!Data)
      continue;
    UNWARP_TRY(checkLayout(Layout, Result.Count));
    if (!isValid(Op) || sizesOf(layoutOf(Layout), Op) != sizesOf(Result))
      return CUBLAS_STATUS_INVALID_VALUE;
  }
  if (!sizeOf(Wanted.ScaleType) || Wanted.PointerMode > CUBLASLT_POINTER_MODE_DEVICE)
    return CUBLAS_STATUS_NOT_SUPPORTED;

  return withWorkType(Wanted.ScaleType, [&]<class T>(T Zero) {
    const auto Describe = [&](const void *Scale, const void *Data, cublasLtMatrixLayout_t Layout,
                              Operation Op) {
      return Data ? Term<T>{{{Scale, 1, Wanted.ScaleType},
                             Wanted.PointerMode == CUBLASLT_POINTER_MODE_HOST},
                            membersOf(Data, Layout),
                            formatOf(layoutOf(Layout), Op)}
                  : Term<T>{{&Zero, true}, {}, {}};
    };
    const std::array Terms = {Describe(Alpha, A, LayoutA, Wanted.OpA),
                              Describe(Beta, B, LayoutB, Wanted.OpB)};
    return runBatch({Stream}, true, Result.Count, [=, Sums = membersOf(C, LayoutC)](Index Member) {
      const auto [M, N] = sizesOf(Result);
      Widened<T> Sum(nullptr, formatOf(Result), M, N);
      std::fill_n(Sum.data(), Index(M) * N, Zero);
      for (const Term<T> &Each : Terms)
        Each.addTo(Sum, M, N, Member);
      // Unlike a product, a transform rounds toward zero.
      if constexpr (!IsComplex<T>)
        if (Result.Type == CUDA_R_8I || Result.Type == CUDA_R_32I)
          std::for_each_n(Sum.data(), Index(M) * N, [](T &Value) { Value = std::trunc(Value); });
      Sum.write(Sums.at(Member, Result.Type), formatOf(Result));
    });
  });
}
