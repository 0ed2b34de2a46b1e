/* cuBLAS. Link with -lcublas. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#include <unwarp/api/enter.h>

#ifdef CUBLAS_H_
#error "cublas.h and cublas_v2.h give the same names to different functions; include only one"
#endif

#include <cublas_api.h>

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2
#define cublasSetWorkspace cublasSetWorkspace_v2

/* unwarp_names.h would lead these names to the old interface. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
UNWARP_BEGIN_C
#define UNWARP_CUBLAS_ROUTINE(...)
#define UNWARP_CUBLAS_ALIAS(name, symbol)                                                          \
  __typeof__(cublas##symbol) cublas##name __asm__("unwarp_cublas" #symbol);
#include <unwarp/cublas/routines.def>
UNWARP_END_C
#pragma GCC diagnostic pop

#include <unwarp/api/leave.h>

#endif
