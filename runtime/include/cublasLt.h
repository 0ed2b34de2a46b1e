/* cuBLASLt's matrix product and its epilogues. Link with -lcublasLt. */
#ifndef UNWARP_CUBLASLT_H
#define UNWARP_CUBLASLT_H

#include <unwarp/api/enter.h>

#include <cublas_api.h>

UNWARP_BEGIN_C

typedef struct cublasLtContext *cublasLtHandle_t;
typedef struct cublasLtMatmulDescOpaque_t *cublasLtMatmulDesc_t;
typedef struct cublasLtMatrixLayoutOpaque_t *cublasLtMatrixLayout_t;
typedef struct cublasLtMatmulPreferenceOpaque_t *cublasLtMatmulPreference_t;

typedef struct {
  uint64_t data[8];
} cublasLtMatmulAlgo_t;

typedef struct {
  cublasLtMatmulAlgo_t algo;
  size_t workspaceSize;
  cublasStatus_t state;
  float wavesCount;
  int reserved[4];
} cublasLtMatmulHeuristicResult_t;

typedef enum { CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW } cublasLtOrder_t;
typedef enum { CUBLASLT_POINTER_MODE_HOST, CUBLASLT_POINTER_MODE_DEVICE } cublasLtPointerMode_t;

typedef enum {
  CUBLASLT_EPILOGUE_DEFAULT = 1,
  CUBLASLT_EPILOGUE_RELU = 2,
  CUBLASLT_EPILOGUE_BIAS = 4,
  CUBLASLT_EPILOGUE_RELU_BIAS = 6,
  CUBLASLT_EPILOGUE_GELU = 32,
  CUBLASLT_EPILOGUE_GELU_BIAS = 36,
  CUBLASLT_EPILOGUE_GELU_AUX = 160,
  CUBLASLT_EPILOGUE_GELU_AUX_BIAS = 164,
  CUBLASLT_EPILOGUE_DGELU = 192,
  CUBLASLT_EPILOGUE_DGELU_BGRAD = 208,
  CUBLASLT_EPILOGUE_BGRADA = 256,
  CUBLASLT_EPILOGUE_BGRADB = 512
} cublasLtEpilogue_t;

typedef enum {
  CUBLASLT_MATMUL_DESC_COMPUTE_TYPE = 0,
  CUBLASLT_MATMUL_DESC_SCALE_TYPE = 1,
  CUBLASLT_MATMUL_DESC_POINTER_MODE = 2,
  CUBLASLT_MATMUL_DESC_TRANSA = 3,
  CUBLASLT_MATMUL_DESC_TRANSB = 4,
  CUBLASLT_MATMUL_DESC_EPILOGUE = 7,
  CUBLASLT_MATMUL_DESC_BIAS_POINTER = 8,
  CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE = 10,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER = 11,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD = 12,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE = 13,
  CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE = 26
} cublasLtMatmulDescAttributes_t;

typedef enum {
  CUBLASLT_MATRIX_LAYOUT_TYPE,
  CUBLASLT_MATRIX_LAYOUT_ORDER,
  CUBLASLT_MATRIX_LAYOUT_ROWS,
  CUBLASLT_MATRIX_LAYOUT_COLS,
  CUBLASLT_MATRIX_LAYOUT_LD,
  CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
  CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET
} cublasLtMatrixLayoutAttribute_t;

typedef enum {
  CUBLASLT_MATMUL_PREF_SEARCH_MODE,
  CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES
} cublasLtMatmulPreferenceAttributes_t;

cublasStatus_t cublasLtCreate(cublasLtHandle_t *Handle);
cublasStatus_t cublasLtDestroy(cublasLtHandle_t Handle);
size_t cublasLtGetVersion(void);

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *Description,
                                        cublasComputeType_t ComputeType, cudaDataType_t ScaleType);
cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *Layout, cudaDataType Type,
                                          uint64_t Rows, uint64_t Columns, int64_t Ld);
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *Preference);

#define UNWARP_CUBLASLT_OBJECT(name, Attribute)                                                    \
  cublasStatus_t name##Destroy(name##_t Object);                                                   \
  cublasStatus_t name##SetAttribute(name##_t Object, Attribute Which, const void *Value,           \
                                    size_t Bytes);                                                 \
  cublasStatus_t name##GetAttribute(name##_t Object, Attribute Which, void *Value, size_t Bytes,   \
                                    size_t *Written);
UNWARP_CUBLASLT_OBJECT(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t)
UNWARP_CUBLASLT_OBJECT(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t)
UNWARP_CUBLASLT_OBJECT(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t)
#undef UNWARP_CUBLASLT_OBJECT

cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t Handle, cublasLtMatmulDesc_t Description,
                               cublasLtMatrixLayout_t LayoutA, cublasLtMatrixLayout_t LayoutB,
                               cublasLtMatrixLayout_t LayoutC, cublasLtMatrixLayout_t LayoutD,
                               cublasLtMatmulPreference_t Preference, int Wanted,
                               cublasLtMatmulHeuristicResult_t Results[], int *Found);

cublasStatus_t cublasLtMatmul(cublasLtHandle_t Handle, cublasLtMatmulDesc_t Description,
                              const void *Alpha, const void *A, cublasLtMatrixLayout_t LayoutA,
                              const void *B, cublasLtMatrixLayout_t LayoutB, const void *Beta,
                              const void *C, cublasLtMatrixLayout_t LayoutC, void *D,
                              cublasLtMatrixLayout_t LayoutD, const cublasLtMatmulAlgo_t *Algorithm,
                              void *Workspace, size_t WorkspaceBytes, cudaStream_t Stream);

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
