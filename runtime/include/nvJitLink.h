/* Links what NVRTC compiled with -dlto, and object files, into a module. For C and C++. */
#ifndef UNWARP_NVJITLINK_H
#define UNWARP_NVJITLINK_H

#include <unwarp/api/base.h>

typedef enum {
  NVJITLINK_SUCCESS,
  NVJITLINK_ERROR_UNRECOGNIZED_OPTION,
  NVJITLINK_ERROR_MISSING_ARCH,
  NVJITLINK_ERROR_INVALID_INPUT,
  NVJITLINK_ERROR_PTX_COMPILE,
  NVJITLINK_ERROR_NVVM_COMPILE,
  NVJITLINK_ERROR_INTERNAL,
  NVJITLINK_ERROR_THREADPOOL,
  NVJITLINK_ERROR_UNRECOGNIZED_INPUT
} nvJitLinkResult;

typedef enum {
  NVJITLINK_INPUT_NONE,
  NVJITLINK_INPUT_CUBIN,
  NVJITLINK_INPUT_PTX,
  NVJITLINK_INPUT_LTOIR,
  NVJITLINK_INPUT_FATBIN,
  NVJITLINK_INPUT_OBJECT,
  NVJITLINK_INPUT_LIBRARY,
  NVJITLINK_INPUT_INDEX,
  NVJITLINK_INPUT_ANY = 10
} nvJitLinkInputType;

typedef struct nvJitLink *nvJitLinkHandle;

UNWARP_BEGIN_C

/* nvJitLink */
nvJitLinkResult nvJitLinkVersion(unsigned *Major, unsigned *Minor);
nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *Link, uint32_t Count, const char **Options);
nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *Link);
nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle Link, nvJitLinkInputType Type, const void *Data,
                                 size_t Bytes, const char *Name);
nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle Link, nvJitLinkInputType Type, const char *Path);
nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle Link);
nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle Link, size_t *Bytes);
nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle Link, void *Image);
nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle Link, size_t *Bytes);
nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle Link, char *Log);

UNWARP_END_C

#endif
