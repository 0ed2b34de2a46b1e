/* cuBLASXt: level 3 on the host's memory or the device's, done when a call returns. Link with
   -lcublas. */
#ifndef CUBLAS_XT_H_
#define CUBLAS_XT_H_

#include <unwarp/api/enter.h>

#include <cublas_v2.h>

UNWARP_BEGIN_C

typedef struct cublasXtContext *cublasXtHandle_t;
typedef enum { CUBLASXT_PINNING_DISABLED, CUBLASXT_PINNING_ENABLED } cublasXtPinnedMemMode_t;

cublasStatus_t cublasXtCreate(cublasXtHandle_t *Handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t Handle);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t Handle, int Count, int Devices[]);

/* Hints. */
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t Handle, int Size);
cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t Handle, int *Size);
cublasStatus_t cublasXtSetPinningMemMode(cublasXtHandle_t Handle, cublasXtPinnedMemMode_t Mode);
cublasStatus_t cublasXtGetPinningMemMode(cublasXtHandle_t Handle, cublasXtPinnedMemMode_t *Mode);

#define UNWARP_CUBLAS_XT(name, parameters, arguments)                                              \
  cublasStatus_t cublasXt##name(cublasXtHandle_t Handle, UNWARP_CUBLAS_LIST parameters);
#include <unwarp/cublas/xt_routines.def>

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
