/* What the runtime's and the driver's interface headers share. */
#ifndef UNWARP_API_BASE_H
#define UNWARP_API_BASE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define UNWARP_BEGIN_C extern "C" {
#define UNWARP_END_C }
#define UNWARP_DEFAULT(value) = value
#else
#define UNWARP_BEGIN_C
#define UNWARP_END_C
#define UNWARP_DEFAULT(value)
#endif

#define UNWARP_CUDA_VERSION 13000

typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;

/* With a default stream per thread, each call that is ordered by a stream binds to a twin that
   reads a null stream that way. Files of one program may differ in this. */
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && defined(__PRAGMA_REDEFINE_EXTNAME)
#define UNWARP_API_PRAGMA(text) _Pragma(#text)
#define UNWARP_ORDERED_CALL(name) UNWARP_API_PRAGMA(redefine_extname name name##_ptsz)
#include <unwarp/api/ordered_calls.def>
#undef UNWARP_ORDERED_CALL
#endif

#endif
