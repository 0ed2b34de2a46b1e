/* The SDK's later spelling of the helpers in cutil.h. */
#ifndef _CUTIL_INLINE_H_
#define _CUTIL_INLINE_H_

#include <cuda.h>
#include <cuda_runtime.h>
#include <cutil.h>
#include <string.h>

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

#define cutilSafeCallNoSync(call) unwarpCheckRuntime(call, #call, __FILE__, __LINE__)
#define cutilSafeCall(call) cutilSafeCallNoSync(call)
#define cutilSafeThreadSync() cutilSafeCallNoSync(cudaThreadSynchronize())
#define cutilDrvSafeCallNoSync(call) unwarpCheckDriver(call, #call, __FILE__, __LINE__)
#define cutilDrvSafeCall(call) cutilDrvSafeCallNoSync(call)
#define cutilDrvCtxSync() cutilDrvSafeCallNoSync(cuCtxSynchronize())
#define cutilCondition(holds) unwarpCheckTrue(!!(holds), #holds, __FILE__, __LINE__)
#define cutilCheckError(call) cutilCondition((call) == CUTTrue)
#define cutilSafeMalloc(call) cutilCondition((call) != 0)
#define cufftSafeCall(call) cutilCondition((call) == 0)
#define cutilCheckMsg(message) unwarpCheckRuntime(cudaGetLastError(), message, __FILE__, __LINE__)
#define cutilCheckMsgAndSync(message) (cutilCheckMsg(message), cutilSafeThreadSync())
#define cutilBankChecker(array, index) array[index]
#define cutilExit(count, words) unwarpExit(count, (const char *const *)(words))

static __inline__ cudaError_t cutilDeviceSynchronize(void) { return cudaDeviceSynchronize(); }
static __inline__ cudaError_t cutilDeviceReset(void) { return cudaDeviceReset(); }

/* All devices are equally fast. */
static __inline__ int cutGetMaxGflopsDeviceId(void) { return 0; }

static __inline__ int cutilDeviceInit(int Count, char **Words) {
  int Ordinal = unwarpChooseDevice(Count, (const char *const *)Words);
  cutilSafeCall(cudaSetDevice(Ordinal));
  return Ordinal;
}

static __inline__ int cutilChooseCudaDevice(int Count, char **Words) {
  return cutilDeviceInit(Count, Words);
}

/* Whether the current device has at least this compute capability. */
static __inline__ int cutilCudaCapabilities(int Major, int Minor, ...) {
  cudaDeviceProp Properties;
  cutilSafeCall(cudaGetDeviceProperties(&Properties, 0));
  return Properties.major > Major || (Properties.major == Major && Properties.minor >= Minor);
}

#endif
