/* cuSPARSE: the generic interface, and the typed calls, with many that CUDA 11 and 12 dropped. */
#ifndef CUSPARSE_H_
#define CUSPARSE_H_

#include <unwarp/api/enter.h>

#include <cuComplex.h>
#include <cuda_fp16.h>
#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stdio.h>

#define CUSPARSEAPI
#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 6
#define CUSPARSE_VER_PATCH 3
#define CUSPARSE_VER_BUILD 0
#define CUSPARSE_VERSION (CUSPARSE_VER_MAJOR * 1000 + CUSPARSE_VER_MINOR * 100 + CUSPARSE_VER_PATCH)

#include <unwarp/cusparse/types.h>

UNWARP_BEGIN_C

cusparseStatus_t cusparseCreate(cusparseHandle_t *Handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t Handle);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t Handle, int *Version);
cusparseStatus_t cusparseGetProperty(libraryPropertyType Type, int *Value);
const char *cusparseGetErrorName(cusparseStatus_t Status);
const char *cusparseGetErrorString(cusparseStatus_t Status);
cusparseStatus_t cusparseSetStream(cusparseHandle_t Handle, cudaStream_t Stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t Handle, cudaStream_t *Stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t Handle, cusparsePointerMode_t Mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t Handle, cusparsePointerMode_t *Mode);

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *Shape);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t Shape);
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t Shape, cusparseMatrixType_t Type);
cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t Shape, cusparseFillMode_t Fill);
cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t Shape, cusparseDiagType_t Diagonal);
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t Shape, cusparseIndexBase_t Base);
cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t Shape);
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t Shape);
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t Shape);
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t Shape);

#include <unwarp/cusparse/generic_calls.h>

#define UNWARP_CUSPARSE_LIST(...) __VA_ARGS__
#define UNWARP_CUSPARSE_ROUTINE(name, function, type, parameters)                                  \
  cusparseStatus_t cusparse##name(cusparseHandle_t Handle, UNWARP_CUSPARSE_LIST parameters);
#define UNWARP_CUSPARSE_INFO(name, type)                                                           \
  cusparseStatus_t cusparseCreate##name(type *Info);                                               \
  cusparseStatus_t cusparseDestroy##name(type Info);
#include <unwarp/cusparse/routines.def>

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
