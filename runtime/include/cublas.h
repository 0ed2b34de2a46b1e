/* cuBLAS's old interface, which has no handles. Link with -lcublas. */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#include <unwarp/api/enter.h>

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names to different functions; include only one"
#endif

#include <cublas_api.h>

UNWARP_BEGIN_C

typedef cublasStatus_t cublasStatus;

cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
cublasStatus cublasGetVersion(int *Version);
/* The status of the last routine that failed, which this call clears. */
cublasStatus cublasGetError(void);
cublasStatus cublasAlloc(int Count, int Size, void **Memory);
cublasStatus cublasFree(void *Memory);
cublasStatus cublasSetKernelStream(cudaStream_t Stream);

#define UNWARP_CUBLAS_OLD(name, parameters, arguments) void cublas##name parameters;
#define UNWARP_CUBLAS_OLD_VALUE(name, Result, parameters, arguments) Result cublas##name parameters;
#include <unwarp/cublas/old_routines.def>

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
