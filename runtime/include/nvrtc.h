/* Compiles CUDA source at run time, to a module for cuModuleLoadData. For C and C++. */
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <unwarp/api/enter.h>

#include <stdlib.h>
#include <unwarp/api/base.h>

#define UNWARP_NVRTC_RESULTS(X)                                                                    \
  X(NVRTC_SUCCESS)                                                                                 \
  X(NVRTC_ERROR_OUT_OF_MEMORY)                                                                     \
  X(NVRTC_ERROR_PROGRAM_CREATION_FAILURE)                                                          \
  X(NVRTC_ERROR_INVALID_INPUT)                                                                     \
  X(NVRTC_ERROR_INVALID_PROGRAM)                                                                   \
  X(NVRTC_ERROR_INVALID_OPTION)                                                                    \
  X(NVRTC_ERROR_COMPILATION)                                                                       \
  X(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE)                                                         \
  X(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION)                                             \
  X(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION)                                               \
  X(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID)                                                         \
  X(NVRTC_ERROR_INTERNAL_ERROR)

#define UNWARP_NVRTC_ENUMERATOR(name) name,
typedef enum { UNWARP_NVRTC_RESULTS(UNWARP_NVRTC_ENUMERATOR) } nvrtcResult;
#undef UNWARP_NVRTC_ENUMERATOR

typedef struct _nvrtcProgram *nvrtcProgram;

UNWARP_BEGIN_C

/* NVRTC */
const char *nvrtcGetErrorString(nvrtcResult Result);
nvrtcResult nvrtcVersion(int *Major, int *Minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *Count);
nvrtcResult nvrtcGetSupportedArchs(int *Architectures);
nvrtcResult nvrtcCreateProgram(nvrtcProgram *Program, const char *Source, const char *Name,
                               int HeaderCount, const char *const *Headers,
                               const char *const *HeaderNames);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *Program);
nvrtcResult nvrtcAddNameExpression(nvrtcProgram Program, const char *Expression);
nvrtcResult nvrtcCompileProgram(nvrtcProgram Program, int Count, const char *const *Options);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram Program, const char *Expression, const char **Name);
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram Program, size_t *Bytes);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram Program, char *Log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram Program, size_t *Bytes);
nvrtcResult nvrtcGetPTX(nvrtcProgram Program, char *Image);
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram Program, size_t *Bytes);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram Program, char *Image);
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram Program, size_t *Bytes);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram Program, char *Object);

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
