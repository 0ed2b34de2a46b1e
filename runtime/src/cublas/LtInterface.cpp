// cuBLASLt: its descriptions of a product, and their translation to a `Product`.
#include "Epilogues.h"

#include <climits>
#include <cstring>
#include <span>

namespace {

using Attribute = std::span<std::byte>;

template <class T> Attribute bytesOf(T &Field) {
  return std::as_writable_bytes(std::span(&Field, 1));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
struct cublasLtMatmulDescOpaque_t {
  cublasComputeType_t ComputeType;
  cudaDataType ScaleType;
  cublasPointerMode_t PointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasOperation_t OpA = CUBLAS_OP_N, OpB = CUBLAS_OP_N;
  unwarp::blas::EpilogueSettings After = {};

  Attribute find(cublasLtMatmulDescAttributes_t Which) {
    switch (Which) {
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE:
      return bytesOf(ComputeType);
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE:
      return bytesOf(ScaleType);
    case CUBLASLT_MATMUL_DESC_POINTER_MODE:
      return bytesOf(PointerMode);
    case CUBLASLT_MATMUL_DESC_TRANSA:
      return bytesOf(OpA);
    case CUBLASLT_MATMUL_DESC_TRANSB:
      return bytesOf(OpB);
    case CUBLASLT_MATMUL_DESC_EPILOGUE:
      return bytesOf(After.Kind);
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER:
      return bytesOf(After.Bias);
    case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE:
      return bytesOf(After.BiasStride);
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE:
      return bytesOf(After.BiasType);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER:
      return bytesOf(After.Aux);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD:
      return bytesOf(After.AuxLd);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE:
      return bytesOf(After.AuxStride);
    }
    return {};
  }
};

struct cublasLtMatrixLayoutOpaque_t {
  cudaDataType Type;
  uint64_t Rows, Columns;
  int64_t Ld;
  cublasLtOrder_t Order = CUBLASLT_ORDER_COL;
  int32_t Count = 1;
  int64_t Stride = 0;

  Attribute find(cublasLtMatrixLayoutAttribute_t Which) {
    switch (Which) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE:
      return bytesOf(Type);
    case CUBLASLT_MATRIX_LAYOUT_ORDER:
      return bytesOf(Order);
    case CUBLASLT_MATRIX_LAYOUT_ROWS:
      return bytesOf(Rows);
    case CUBLASLT_MATRIX_LAYOUT_COLS:
      return bytesOf(Columns);
    case CUBLASLT_MATRIX_LAYOUT_LD:
      return bytesOf(Ld);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT:
      return bytesOf(Count);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET:
      return bytesOf(Stride);
    }
    return {};
  }
};

struct cublasLtMatmulPreferenceOpaque_t {
  uint32_t SearchMode = 0;
  uint64_t WorkspaceBytes = 0;

  Attribute find(cublasLtMatmulPreferenceAttributes_t Which) {
    return Which == CUBLASLT_MATMUL_PREF_SEARCH_MODE ? bytesOf(SearchMode)
                                                     : bytesOf(WorkspaceBytes);
  }
};
// NOLINTEND(readability-identifier-naming)

namespace unwarp::blas {
namespace {

using Layout = cublasLtMatrixLayoutOpaque_t;

template <class T> Status createObject(T **Object, const T &Initial) {
  if (!Object)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Object = new T(Initial);
  return CUBLAS_STATUS_SUCCESS;
}

Status writeAttribute(Attribute Field, const void *Value, size_t Bytes) {
  if (!Value || Field.empty() || Bytes != Field.size())
    return CUBLAS_STATUS_INVALID_VALUE;
  std::memcpy(Field.data(), Value, Bytes);
  return CUBLAS_STATUS_SUCCESS;
}

/// With no room for the value, only its size is asked.
Status readAttribute(Attribute Field, void *Value, size_t Bytes, size_t *Written) {
  if (Field.empty() || (Bytes ? !Value || Bytes != Field.size() : !Written))
    return CUBLAS_STATUS_INVALID_VALUE;
  std::copy_n(Field.data(), Bytes, static_cast<std::byte *>(Value));
  if (Written)
    *Written = Field.size();
  return CUBLAS_STATUS_SUCCESS;
}

/// A row-major matrix is the transpose of the column-major one at its address.
Format formatOf(const Layout &Matrix, Operation Op, const Layout &Result) {
  const Operation Flipped = Op == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N;
  return {Matrix.Type, int(Matrix.Ld), Matrix.Order == Result.Order ? Op : Flipped};
}

/// For a row-major result, it describes the transposed product, in which A and B change places.
Status describeProduct(cublasLtMatmulDesc_t Wanted, const Layout *A, const Layout *B,
                       const Layout *C, const Layout *D, Product &Shape) {
  if (!Wanted || !A || !B || !C || !D)
    return CUBLAS_STATUS_INVALID_VALUE;
  for (const Layout *Matrix : {A, B, C, D}) {
    if (Matrix->Count != D->Count && Matrix->Count != 1)
      return CUBLAS_STATUS_INVALID_VALUE;
    if (std::max({Matrix->Rows, Matrix->Columns, uint64_t(Matrix->Ld)}) > INT_MAX ||
        unsigned(Matrix->Order) > CUBLASLT_ORDER_ROW)
      return CUBLAS_STATUS_NOT_SUPPORTED;
  }
  const auto [M, K] =
      Wanted->OpA == CUBLAS_OP_N ? std::pair(A->Rows, A->Columns) : std::pair(A->Columns, A->Rows);
  const auto [Depth, N] =
      Wanted->OpB == CUBLAS_OP_N ? std::pair(B->Rows, B->Columns) : std::pair(B->Columns, B->Rows);
  Shape = {int(M),
           int(N),
           int(K),
           formatOf(*A, Wanted->OpA, *D),
           formatOf(*B, Wanted->OpB, *D),
           {C->Type, int(C->Ld)},
           Wanted->ScaleType};
  if (D->Order == CUBLASLT_ORDER_ROW) {
    std::swap(Shape.M, Shape.N);
    std::swap(Shape.A, Shape.B);
  }
  if (Depth != K || D->Rows != M || D->Columns != N || !Shape.hasValidShape() ||
      !fits(Shape.M, Shape.N, int(D->Ld)))
    return CUBLAS_STATUS_INVALID_VALUE;

  const bool IsReal = Shape.ScaleType != CUDA_C_32F && Shape.ScaleType != CUDA_C_64F;
  const bool LosesConjugate = (Wanted->OpA == CUBLAS_OP_C && A->Order != D->Order) ||
                              (Wanted->OpB == CUBLAS_OP_C && B->Order != D->Order);
  const bool CanFinish = D->Order == CUBLASLT_ORDER_COL &&
                         (Shape.ScaleType == CUDA_R_32F || Shape.ScaleType == CUDA_R_16F);
  const bool Supported = Shape.hasSupportedTypes() && C->Type == D->Type && C->Order == D->Order &&
                         (IsReal || !LosesConjugate) &&
                         (CanFinish || Wanted->After.Kind == CUBLASLT_EPILOGUE_DEFAULT);
  return Supported ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED;
}

} // namespace
} // namespace unwarp::blas

// A cuBLAS handle may stand in for one of cuBLASLt's.
cublasStatus_t cublasLtCreate(cublasLtHandle_t *Handle) {
  return cublasCreate_v2(reinterpret_cast<cublasHandle_t *>(Handle));
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t Handle) {
  return cublasDestroy_v2(reinterpret_cast<cublasHandle_t>(Handle));
}
size_t cublasLtGetVersion() { return CUBLAS_VERSION; }

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *Description,
                                        cublasComputeType_t ComputeType, cudaDataType_t ScaleType) {
  return unwarp::blas::createObject(Description, {ComputeType, ScaleType});
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *Layout, cudaDataType Type,
                                          uint64_t Rows, uint64_t Columns, int64_t Ld) {
  return unwarp::blas::createObject(Layout, {Type, Rows, Columns, Ld});
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *Preference) {
  return unwarp::blas::createObject(Preference, {});
}

#define UNWARP_DESCRIPTOR(Name, Kind)                                                              \
  cublasStatus_t Name##Destroy(Name##_t Object) {                                                  \
    delete Object;                                                                                 \
    return CUBLAS_STATUS_SUCCESS;                                                                  \
  }                                                                                                \
  cublasStatus_t Name##SetAttribute(Name##_t Object, Kind Which, const void *Value,                \
                                    size_t Bytes) {                                                \
    return unwarp::blas::writeAttribute(Object ? Object->find(Which) : Attribute(), Value, Bytes); \
  }                                                                                                \
  cublasStatus_t Name##GetAttribute(Name##_t Object, Kind Which, void *Value, size_t Bytes,        \
                                    size_t *Written) {                                             \
    return unwarp::blas::readAttribute(Object ? Object->find(Which) : Attribute(), Value, Bytes,   \
                                       Written);                                                   \
  }
UNWARP_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t)
UNWARP_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t)
UNWARP_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t)

// There is one algorithm, and it needs no workspace.
cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t Handle, cublasLtMatmulDesc_t Description,
                               cublasLtMatrixLayout_t LayoutA, cublasLtMatrixLayout_t LayoutB,
                               cublasLtMatrixLayout_t LayoutC, cublasLtMatrixLayout_t LayoutD,
                               cublasLtMatmulPreference_t /*Preference*/, int Wanted,
                               cublasLtMatmulHeuristicResult_t Results[], int *Found) {
  if (!Handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (Wanted < 1 || !Results || !Found)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Found = 0;
  unwarp::blas::Product Shape{};
  UNWARP_TRY(unwarp::blas::describeProduct(Description, LayoutA, LayoutB, LayoutC, LayoutD, Shape));
  Results[(*Found)++] = {{}, 0, CUBLAS_STATUS_SUCCESS, 1, {}};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t Handle, cublasLtMatmulDesc_t Description,
                              const void *Alpha, const void *A, cublasLtMatrixLayout_t LayoutA,
                              const void *B, cublasLtMatrixLayout_t LayoutB, const void *Beta,
                              const void *C, cublasLtMatrixLayout_t LayoutC, void *D,
                              cublasLtMatrixLayout_t LayoutD,
                              const cublasLtMatmulAlgo_t * /*Algorithm*/, void * /*Workspace*/,
                              size_t /*WorkspaceBytes*/, cudaStream_t Stream) {
  using namespace unwarp::blas;
  if (!Handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  Product Shape{};
  UNWARP_TRY(describeProduct(Description, LayoutA, LayoutB, LayoutC, LayoutD, Shape));
  if (!Description->After.isValidFor(Shape))
    return CUBLAS_STATUS_INVALID_VALUE;
  Operands Data = {{A, LayoutA->Stride},
                   {B, LayoutB->Stride},
                   {C, LayoutC->Stride},
                   {{{D, LayoutD->Stride}, {LayoutD->Type, int(LayoutD->Ld)}}}};
  if (LayoutD->Order == CUBLASLT_ORDER_ROW)
    std::swap(Data.A, Data.B);
  Data.Finish = makeEpilogue(Description->After, Shape, Data, LayoutD->Type);
  return multiply({Stream, Description->PointerMode}, Shape, Alpha, Beta, LayoutD->Count, Data);
}
