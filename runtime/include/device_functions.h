// Device math and the intrinsics that involve one thread alone.
#ifndef __DEVICE_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__

#if defined(__cplusplus) && defined(__CUDACC__)
#include <math_functions.h>
#include <unwarp/intrinsics/floating.h>
#include <unwarp/intrinsics/integer.h>
#include <unwarp/intrinsics/memory.h>
#include <unwarp/intrinsics/packed.h>
#endif

#endif
