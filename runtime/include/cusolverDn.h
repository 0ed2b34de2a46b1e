/* cuSOLVER's dense routines. Link with -lcusolver. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include <unwarp/api/enter.h>

#include <cublas_v2.h>
#include <cusolver_common.h>
#include <stdio.h>

UNWARP_BEGIN_C

typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverDnParams *cusolverDnParams_t;
typedef struct syevjInfo *syevjInfo_t;
typedef struct gesvdjInfo *gesvdjInfo_t;
typedef struct cusolverDnIRSParams *cusolverDnIRSParams_t;
typedef struct cusolverDnIRSInfos *cusolverDnIRSInfos_t;

typedef enum { CUSOLVERDN_GETRF, CUSOLVERDN_POTRF, CUSOLVERDN_SYEVBATCHED } cusolverDnFunction_t;

#define UNWARP_CUSOLVER_OBJECT(Kind, create, destroy)                                              \
  cusolverStatus_t cusolverDn##create(Kind *Object);                                               \
  cusolverStatus_t cusolverDn##destroy(Kind Object);
#define UNWARP_CUSOLVER_SETTING(name, Kind)                                                        \
  cusolverStatus_t cusolverDnSet##name(cusolverDnHandle_t Handle, Kind Value);                     \
  cusolverStatus_t cusolverDnGet##name(cusolverDnHandle_t Handle, Kind *Value);
#define UNWARP_CUSOLVER_HINT(name, ...) cusolverStatus_t cusolverDn##name(__VA_ARGS__);
#include <unwarp/cusolver/objects.def>

typedef void (*cusolverDnLoggerCallback_t)(int Level, const char *Function, const char *Message);
cusolverStatus_t cusolverDnLoggerSetCallback(cusolverDnLoggerCallback_t Listener);
cusolverStatus_t cusolverDnLoggerSetFile(FILE *File);
cusolverStatus_t cusolverDnLoggerOpenFile(const char *Path);
cusolverStatus_t cusolverDnLoggerSetLevel(int Level);
cusolverStatus_t cusolverDnLoggerSetMask(int Mask);
cusolverStatus_t cusolverDnLoggerForceDisable(void);

#define UNWARP_CUSOLVER_CALL(name, parameters)                                                     \
  cusolverStatus_t cusolverDn##name(cusolverDnHandle_t Handle, UNWARP_CUBLAS_LIST parameters);
#define UNWARP_CUSOLVER_ROUTINE(name, function, parameters, arguments)                             \
  UNWARP_CUSOLVER_CALL(name, parameters)
#define UNWARP_CUSOLVER_GENERIC(name, function, type, parameters, arguments)                       \
  UNWARP_CUSOLVER_CALL(name, parameters)
#define UNWARP_CUSOLVER_SIZE(name, parameters) UNWARP_CUSOLVER_CALL(name##_bufferSize, parameters)
#define UNWARP_CUSOLVER_BYTES UNWARP_CUSOLVER_SIZE
#define UNWARP_CUSOLVER_BOTH_SIZES UNWARP_CUSOLVER_SIZE
#include <unwarp/cusolver/routines.def>
#undef UNWARP_CUSOLVER_CALL

/* The Jacobi routines run LAPACK's direct methods: one pass, which leaves nothing off the diagonal.
 */
cusolverStatus_t cusolverDnXsyevjGetSweeps(cusolverDnHandle_t Handle, syevjInfo_t Settings,
                                           int *Sweeps);
cusolverStatus_t cusolverDnXsyevjGetResidual(cusolverDnHandle_t Handle, syevjInfo_t Settings,
                                             double *Residual);
cusolverStatus_t cusolverDnXgesvdjGetSweeps(cusolverDnHandle_t Handle, gesvdjInfo_t Settings,
                                            int *Sweeps);
cusolverStatus_t cusolverDnXgesvdjGetResidual(cusolverDnHandle_t Handle, gesvdjInfo_t Settings,
                                              double *Residual);

/* These solve in the main precision, which needs no refinement. */
cusolverStatus_t cusolverDnIRSParamsSetSolverMainPrecision(cusolverDnIRSParams_t Settings,
                                                           cusolverPrecType_t Main);
cusolverStatus_t cusolverDnIRSParamsSetSolverPrecisions(cusolverDnIRSParams_t Settings,
                                                        cusolverPrecType_t Main,
                                                        cusolverPrecType_t Lowest);
cusolverStatus_t cusolverDnIRSInfosGetNiters(cusolverDnIRSInfos_t Outcome, int *Iterations);
cusolverStatus_t cusolverDnIRSInfosGetOuterNiters(cusolverDnIRSInfos_t Outcome, int *Iterations);
cusolverStatus_t cusolverDnIRSXgesv_bufferSize(cusolverDnHandle_t Handle,
                                               cusolverDnIRSParams_t Settings, int N, int Columns,
                                               size_t *Bytes);
cusolverStatus_t cusolverDnIRSXgesv(cusolverDnHandle_t Handle, cusolverDnIRSParams_t Settings,
                                    cusolverDnIRSInfos_t Outcome, int N, int Columns, void *A,
                                    int Lda, void *B, int Ldb, void *X, int Ldx, void *Work,
                                    size_t WorkBytes, int *Iterations, int *Info);
cusolverStatus_t cusolverDnIRSXgels_bufferSize(cusolverDnHandle_t Handle,
                                               cusolverDnIRSParams_t Settings, int M, int N,
                                               int Columns, size_t *Bytes);
cusolverStatus_t cusolverDnIRSXgels(cusolverDnHandle_t Handle, cusolverDnIRSParams_t Settings,
                                    cusolverDnIRSInfos_t Outcome, int M, int N, int Columns,
                                    void *A, int Lda, void *B, int Ldb, void *X, int Ldx,
                                    void *Work, size_t WorkBytes, int *Iterations, int *Info);

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
