/* What cuBLAS's two interfaces share. Programs include cublas_v2.h, or the old cublas.h. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include <unwarp/api/enter.h>

#include <cuComplex.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <library_types.h>
#include <stdint.h>
#ifdef UNWARP_CXX11
#include <cuda_bf16.h>
#endif

#define CUBLASAPI
#define CUBLASWINAPI
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

UNWARP_BEGIN_C

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum {
  CUBLAS_FILL_MODE_LOWER,
  CUBLAS_FILL_MODE_UPPER,
  CUBLAS_FILL_MODE_FULL
} cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum {
  CUBLAS_OP_N,
  CUBLAS_OP_T,
  CUBLAS_OP_C,
  CUBLAS_OP_HERMITAN = 2,
  CUBLAS_OP_CONJG
} cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

/* Algorithms and math modes are hints: products are never less precise than their compute type. */
#define UNWARP_CUBLAS_ALGORITHM(n)                                                                 \
  CUBLAS_GEMM_ALGO##n = n, CUBLAS_GEMM_ALGO##n##_TENSOR_OP = 100 + n
typedef enum {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  UNWARP_CUBLAS_ALGORITHM(0),
  UNWARP_CUBLAS_ALGORITHM(1),
  UNWARP_CUBLAS_ALGORITHM(2),
  UNWARP_CUBLAS_ALGORITHM(3),
  UNWARP_CUBLAS_ALGORITHM(4),
  UNWARP_CUBLAS_ALGORITHM(5),
  UNWARP_CUBLAS_ALGORITHM(6),
  UNWARP_CUBLAS_ALGORITHM(7),
  UNWARP_CUBLAS_ALGORITHM(8),
  UNWARP_CUBLAS_ALGORITHM(9),
  UNWARP_CUBLAS_ALGORITHM(10),
  UNWARP_CUBLAS_ALGORITHM(11),
  UNWARP_CUBLAS_ALGORITHM(12),
  UNWARP_CUBLAS_ALGORITHM(13),
  UNWARP_CUBLAS_ALGORITHM(14),
  UNWARP_CUBLAS_ALGORITHM(15),
  CUBLAS_GEMM_ALGO16 = 16,
  CUBLAS_GEMM_ALGO17,
  CUBLAS_GEMM_ALGO18,
  CUBLAS_GEMM_ALGO19,
  CUBLAS_GEMM_ALGO20,
  CUBLAS_GEMM_ALGO21,
  CUBLAS_GEMM_ALGO22,
  CUBLAS_GEMM_ALGO23,
  CUBLAS_GEMM_AUTOTUNE = 999
} cublasGemmAlgo_t;
#undef UNWARP_CUBLAS_ALGORITHM

typedef enum {
  CUBLAS_DEFAULT_MATH = 0,
  CUBLAS_TENSOR_OP_MATH = 1,
  CUBLAS_PEDANTIC_MATH = 2,
  CUBLAS_TF32_TENSOR_OP_MATH = 3,
  CUBLAS_FP32_EMULATED_BF16X9_MATH = 4,
  CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH = 8,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC = 65,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_64F_PEDANTIC = 71,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32I_PEDANTIC = 73,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
  CUBLAS_COMPUTE_32F_EMULATED_16BFX9 = 78,
  CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT = 79
} cublasComputeType_t;

typedef enum {
  CUBLAS_EMULATION_STRATEGY_DEFAULT,
  CUBLAS_EMULATION_STRATEGY_PERFORMANT,
  CUBLAS_EMULATION_STRATEGY_EAGER
} cublasEmulationStrategy_t;

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;

cublasStatus_t cublasCreate_v2(cublasHandle_t *Handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t Handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t Handle, int *Version);
cublasStatus_t cublasGetProperty(libraryPropertyType Type, int *Value);
size_t cublasGetCudartVersion(void);
const char *cublasGetStatusName(cublasStatus_t Status);
const char *cublasGetStatusString(cublasStatus_t Status);

typedef void (*cublasLogCallback)(const char *Message);
cublasStatus_t cublasLoggerConfigure(int IsOn, int ToOutput, int ToErrors, const char *Path);
cublasStatus_t cublasSetLoggerCallback(cublasLogCallback Listener);
cublasStatus_t cublasGetLoggerCallback(cublasLogCallback *Listener);
void cublasXerbla(const char *Routine, int Place);

#define UNWARP_CUBLAS_SETTING(name, suffix, Kind, ...)                                             \
  cublasStatus_t cublasSet##name##suffix(cublasHandle_t Handle, Kind Value);                       \
  cublasStatus_t cublasGet##name##suffix(cublasHandle_t Handle, Kind *Value);
#include <unwarp/cublas/settings.def>
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t Handle, void *Workspace, size_t Bytes);

#define UNWARP_CUBLAS_COPIES(verb, suffix, Int)                                                    \
  cublasStatus_t cublas##verb##Vector##suffix(Int Count, Int Size, const void *From, Int FromStep, \
                                              void *To, Int ToStep);                               \
  cublasStatus_t cublas##verb##VectorAsync##suffix(Int Count, Int Size, const void *From,          \
                                                   Int FromStep, void *To, Int ToStep,             \
                                                   cudaStream_t Stream);                           \
  cublasStatus_t cublas##verb##Matrix##suffix(Int Rows, Int Columns, Int Size, const void *From,   \
                                              Int FromStep, void *To, Int ToStep);                 \
  cublasStatus_t cublas##verb##MatrixAsync##suffix(Int Rows, Int Columns, Int Size,                \
                                                   const void *From, Int FromStep, void *To,       \
                                                   Int ToStep, cudaStream_t Stream);
UNWARP_CUBLAS_COPIES(Set, , int)
UNWARP_CUBLAS_COPIES(Get, , int)
UNWARP_CUBLAS_COPIES(Set, _64, int64_t)
UNWARP_CUBLAS_COPIES(Get, _64, int64_t)
#undef UNWARP_CUBLAS_COPIES

#define UNWARP_CUBLAS_LIST(...) __VA_ARGS__
#define UNWARP_CUBLAS_ROUTINE(name, function, parameters, arguments)                               \
  cublasStatus_t cublas##name(cublasHandle_t Handle, UNWARP_CUBLAS_LIST parameters);
#define UNWARP_CUBLAS_ALIAS(name, symbol)
#include <unwarp/cublas/routines.def>

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
