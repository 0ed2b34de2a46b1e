/* The CUDA runtime, for C and C++. Every .cu file includes it implicitly. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include <unwarp/api/enter.h>

#include <cuda_runtime_api.h>
#include <device_types.h>
#include <driver_functions.h>
#include <host_defines.h>
#include <library_types.h>
#include <vector_functions.h>

#ifdef __cplusplus
extern "C++" {
#include <unwarp/api/overloads.h>
#include <utility>
#ifdef UNWARP_CXX11
#include <unwarp/texture/references.h>
#endif
}
#endif

#ifdef __CUDACC__
/* Programs count on nvcc to declare these. */
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern "C++" {
#include <initializer_list>
#include <new>

#include <device_functions.h>
#include <unwarp/device_library.h>
#include <unwarp/loading.h>
#include <unwarp/texture/fetch.h>
#include <unwarp/texture/surface.h>
}
#include <device_launch_parameters.h>
#include <unwarp/device.h>
#endif

#include <unwarp/api/leave.h>

#endif
