/* cuBLASLt's matrix product, its epilogues, and changes of layout. Link with -lcublasLt. */
#ifndef UNWARP_CUBLASLT_H
#define UNWARP_CUBLASLT_H

#include <unwarp/api/enter.h>

#include <cublas_api.h>
#include <stdio.h>
#include <unwarp/cublas/lt_enums.h>

UNWARP_BEGIN_C

typedef struct cublasLtContext *cublasLtHandle_t;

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

cublasStatus_t cublasLtCreate(cublasLtHandle_t *Handle);
cublasStatus_t cublasLtDestroy(cublasLtHandle_t Handle);
size_t cublasLtGetVersion(void);
size_t cublasLtGetCudartVersion(void);
cublasStatus_t cublasLtGetProperty(libraryPropertyType Type, int *Value);
const char *cublasLtGetStatusName(cublasStatus_t Status);
const char *cublasLtGetStatusString(cublasStatus_t Status);
cublasStatus_t cublasLtHeuristicsCacheGetCapacity(size_t *Capacity);
cublasStatus_t cublasLtHeuristicsCacheSetCapacity(size_t Capacity);
unsigned cublasLtDisableCpuInstructionsSetMask(unsigned Mask);

typedef void (*cublasLtLoggerCallback_t)(int Level, const char *Function, const char *Message);
cublasStatus_t cublasLtLoggerSetCallback(cublasLtLoggerCallback_t Listener);
cublasStatus_t cublasLtLoggerSetFile(FILE *File);
cublasStatus_t cublasLtLoggerOpenFile(const char *Path);
cublasStatus_t cublasLtLoggerSetLevel(int Level);
cublasStatus_t cublasLtLoggerSetMask(int Mask);
cublasStatus_t cublasLtLoggerForceDisable(void);

#define UNWARP_CUBLASLT_ATTRIBUTES(name, Opaque, Attribute)                                        \
  cublasStatus_t name##SetAttribute(Opaque *Object, Attribute Which, const void *Value,            \
                                    size_t Bytes);                                                 \
  cublasStatus_t name##GetAttribute(const Opaque *Object, Attribute Which, void *Value,            \
                                    size_t Bytes, size_t *Written);
#define UNWARP_CUBLASLT_OBJECT(name, Contents, words, Attribute, parameters, arguments)            \
  typedef struct name##Opaque_t {                                                                  \
    uint64_t data[words];                                                                          \
  } name##Opaque_t, *name##_t;                                                                     \
  cublasStatus_t name##Create(name##_t *Object UNWARP_CUBLAS_LIST parameters);                     \
  cublasStatus_t name##Init(name##_t Object UNWARP_CUBLAS_LIST parameters);                        \
  cublasStatus_t name##Init_internal(name##_t Object, size_t Bytes UNWARP_CUBLAS_LIST parameters); \
  cublasStatus_t name##Destroy(name##_t Object);                                                   \
  UNWARP_CUBLASLT_ATTRIBUTES(name, name##Opaque_t, Attribute)
#include <unwarp/cublas/lt_objects.def>
UNWARP_CUBLASLT_ATTRIBUTES(cublasLtMatmulAlgoConfig, cublasLtMatmulAlgo_t,
                           cublasLtMatmulAlgoConfigAttributes_t)
#undef UNWARP_CUBLASLT_ATTRIBUTES

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t Handle, cublasComputeType_t ComputeType,
                                        cudaDataType ScaleType, cudaDataType TypeA,
                                        cudaDataType TypeB, cudaDataType TypeC, cudaDataType TypeD,
                                        int Wanted, int Ids[], int *Found);
cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t Handle, cublasComputeType_t ComputeType,
                                      cudaDataType ScaleType, cudaDataType TypeA,
                                      cudaDataType TypeB, cudaDataType TypeC, cudaDataType TypeD,
                                      int Id, cublasLtMatmulAlgo_t *Algorithm);
cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t *Algorithm,
                                                 cublasLtMatmulAlgoCapAttributes_t Which,
                                                 void *Value, size_t Bytes, size_t *Written);
cublasStatus_t cublasLtMatmulAlgoCheck(
    cublasLtHandle_t Handle, cublasLtMatmulDesc_t Description, cublasLtMatrixLayout_t LayoutA,
    cublasLtMatrixLayout_t LayoutB, cublasLtMatrixLayout_t LayoutC, cublasLtMatrixLayout_t LayoutD,
    const cublasLtMatmulAlgo_t *Algorithm, cublasLtMatmulHeuristicResult_t *Result);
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

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t Handle,
                                       cublasLtMatrixTransformDesc_t Description, const void *Alpha,
                                       const void *A, cublasLtMatrixLayout_t LayoutA,
                                       const void *Beta, const void *B,
                                       cublasLtMatrixLayout_t LayoutB, void *C,
                                       cublasLtMatrixLayout_t LayoutC, cudaStream_t Stream);

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
