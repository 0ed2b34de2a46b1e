/* The helpers that came with the SDK of CUDA 1 to 4, for C and C++. They are part of the runtime
   library. The macros check in every build, where the SDK's checked only under _DEBUG. */
#ifndef _CUTIL_H_
#define _CUTIL_H_

#include <unwarp/api/enter.h>

#include <stdio.h>
#include <stdlib.h>
#include <unwarp/api/base.h>

#define CUTIL_API
#define DLL_MAPPING

typedef enum CUTBoolean { CUTFalse, CUTTrue } CUTBoolean;

UNWARP_BEGIN_C

/* The SDK's timers, in milliseconds */
CUTBoolean cutCreateTimer(unsigned *Timer);
CUTBoolean cutDeleteTimer(unsigned Timer);
CUTBoolean cutStartTimer(unsigned Timer);
CUTBoolean cutStopTimer(unsigned Timer);
CUTBoolean cutResetTimer(unsigned Timer);
float cutGetTimerValue(unsigned Timer);
float cutGetAverageTimerValue(unsigned Timer);

/* The SDK's command lines, such as -name or --name=value */
CUTBoolean cutCheckCmdLineFlag(int Count, const char *const *Words, const char *Name);
CUTBoolean cutGetCmdLineArgumenti(int Count, const char *const *Words, const char *Name,
                                  int *Value);
CUTBoolean cutGetCmdLineArgumentf(int Count, const char *const *Words, const char *Name,
                                  float *Value);
CUTBoolean cutGetCmdLineArgumentstr(int Count, const char *const *Words, const char *Name,
                                    char **Value);

/* The SDK's comparisons */
CUTBoolean cutCheckCondition(int Holds, const char *File, int Line);
CUTBoolean cutComparef(const float *Expected, const float *Actual, unsigned Count);
CUTBoolean cutComparei(const int *Expected, const int *Actual, unsigned Count);
CUTBoolean cutCompareub(const unsigned char *Expected, const unsigned char *Actual, unsigned Count);
CUTBoolean cutComparefe(const float *Expected, const float *Actual, unsigned Count, float Epsilon);
CUTBoolean cutCompareube(const unsigned char *Expected, const unsigned char *Actual, unsigned Count,
                         float Epsilon);
CUTBoolean cutComparefet(const float *Expected, const float *Actual, unsigned Count, float Epsilon,
                         float Share);
CUTBoolean cutCompareuit(const unsigned *Expected, const unsigned *Actual, unsigned Count,
                         float Epsilon, float Share);
CUTBoolean cutCompareubt(const unsigned char *Expected, const unsigned char *Actual, unsigned Count,
                         float Epsilon, float Share);
CUTBoolean cutCompareL2fe(const float *Expected, const float *Actual, unsigned Count,
                          float Epsilon);

/* The SDK's files */
void cutFree(void *Memory);
char *cutFindFilePath(const char *Name, const char *Executable);
CUTBoolean cutReadFilef(const char *Path, float **Values, unsigned *Count,
                        int Verbose UNWARP_DEFAULT(0));
CUTBoolean cutReadFiled(const char *Path, double **Values, unsigned *Count,
                        int Verbose UNWARP_DEFAULT(0));
CUTBoolean cutReadFilei(const char *Path, int **Values, unsigned *Count,
                        int Verbose UNWARP_DEFAULT(0));
CUTBoolean cutReadFileui(const char *Path, unsigned **Values, unsigned *Count,
                         int Verbose UNWARP_DEFAULT(0));
CUTBoolean cutWriteFilef(const char *Path, const float *Values, unsigned Count, float Epsilon,
                         int Verbose UNWARP_DEFAULT(0));
CUTBoolean cutWriteFiled(const char *Path, const double *Values, unsigned Count, double Epsilon,
                         int Verbose UNWARP_DEFAULT(0));
CUTBoolean cutWriteFilei(const char *Path, const int *Values, unsigned Count,
                         int Verbose UNWARP_DEFAULT(0));
CUTBoolean cutWriteFileui(const char *Path, const unsigned *Values, unsigned Count,
                          int Verbose UNWARP_DEFAULT(0));
CUTBoolean cutLoadPGMub(const char *Path, unsigned char **Pixels, unsigned *Columns,
                        unsigned *Rows);
CUTBoolean cutLoadPGMi(const char *Path, unsigned **Pixels, unsigned *Columns, unsigned *Rows);
CUTBoolean cutLoadPGMf(const char *Path, float **Pixels, unsigned *Columns, unsigned *Rows);
CUTBoolean cutLoadPPMub(const char *Path, unsigned char **Pixels, unsigned *Columns,
                        unsigned *Rows);
CUTBoolean cutLoadPPM4ub(const char *Path, unsigned char **Pixels, unsigned *Columns,
                         unsigned *Rows);
CUTBoolean cutSavePGMub(const char *Path, const unsigned char *Pixels, unsigned Columns,
                        unsigned Rows);
CUTBoolean cutSavePGMi(const char *Path, const unsigned *Pixels, unsigned Columns, unsigned Rows);
CUTBoolean cutSavePGMf(const char *Path, const float *Pixels, unsigned Columns, unsigned Rows);
CUTBoolean cutSavePPMub(const char *Path, const unsigned char *Pixels, unsigned Columns,
                        unsigned Rows);
CUTBoolean cutSavePPM4ub(const char *Path, const unsigned char *Pixels, unsigned Columns,
                         unsigned Rows);

/* For the macros below. The checks end the program on a failure. */
void unwarpCheckRuntime(int Status, const char *What, const char *File, int Line);
void unwarpCheckDriver(int Status, const char *What, const char *File, int Line);
void unwarpCheckTrue(int Holds, const char *What, const char *File, int Line);
int unwarpChooseDevice(int Count, const char *const *Words);
void unwarpExit(int Count, const char *const *Words);

UNWARP_END_C

/* These are blocks, since old code uses them with and without a semicolon. */
#define UNWARP_CUTIL_CHECK(check, value, what)                                                     \
  {                                                                                                \
    check(value, what, __FILE__, __LINE__);                                                        \
  }

#define CUDA_SAFE_CALL_NO_SYNC(call) UNWARP_CUTIL_CHECK(unwarpCheckRuntime, call, #call)
#define CUDA_SAFE_CALL(call) CUDA_SAFE_CALL_NO_SYNC(call)
#define CUDA_SAFE_THREAD_SYNC() CUDA_SAFE_CALL_NO_SYNC(cudaThreadSynchronize())
#define CU_SAFE_CALL_NO_SYNC(call) UNWARP_CUTIL_CHECK(unwarpCheckDriver, call, #call)
#define CU_SAFE_CALL(call) CU_SAFE_CALL_NO_SYNC(call)
#define CU_SAFE_CTX_SYNC() CU_SAFE_CALL_NO_SYNC(cuCtxSynchronize())
#define CUFFT_SAFE_CALL(call) UNWARP_CUTIL_CHECK(unwarpCheckTrue, (call) == 0, #call)
#define CUT_SAFE_CALL(call) UNWARP_CUTIL_CHECK(unwarpCheckTrue, (call) == CUTTrue, #call)
#define CUT_SAFE_MALLOC(call) UNWARP_CUTIL_CHECK(unwarpCheckTrue, (call) != 0, #call)
#define CUT_CONDITION(holds) UNWARP_CUTIL_CHECK(unwarpCheckTrue, !!(holds), #holds)
#define CUT_CHECK_ERROR(message) UNWARP_CUTIL_CHECK(unwarpCheckRuntime, cudaGetLastError(), message)
#define CUT_BANK_CHECKER(array, index) array[index]

/* Before CUDA 2 it took no arguments. */
#define CUT_DEVICE_INIT(...) UNWARP_CUTIL_INIT(__VA_ARGS__ + 0, 0, 0)
#define UNWARP_CUTIL_INIT(count, words, ...)                                                       \
  {CUDA_SAFE_CALL(cudaSetDevice(unwarpChooseDevice(count, (const char *const *)(words))))}
#define CUT_CHECK_DEVICE() CUT_DEVICE_INIT()
#define CUT_DEVICE_INIT_DRV(device, count, words)                                                  \
  {CU_SAFE_CALL(cuInit(0)) CU_SAFE_CALL(                                                           \
      cuDeviceGet(&(device), unwarpChooseDevice(count, (const char *const *)(words))))}
#define CUT_EXIT(count, words)                                                                     \
  {                                                                                                \
    unwarpExit(count, (const char *const *)(words));                                               \
  }

#include <unwarp/api/leave.h>

#endif
