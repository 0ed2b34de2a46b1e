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

/* Binds each call to a symbol that NVIDIA's libraries lack, so that one process can hold both. With
   a default stream per thread, a call that is ordered by a stream binds to a twin that reads a null
   stream that way; files of one program may differ in this. The build writes this header, and
   compiles the libraries themselves without it. */
#if __has_include(<unwarp_names.h>)
#include <unwarp_names.h>
#endif

#endif
