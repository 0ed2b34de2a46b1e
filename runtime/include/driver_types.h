/* The types and constants of the CUDA runtime interface, for C and C++. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include <unwarp/api/enter.h>

#include <host_defines.h>
#include <limits.h>
#include <unwarp/api/base.h>
#include <vector_types.h>

#define CUDART_CB

enum cudaError {
#define UNWARP_RUNTIME_ERROR(code, name, text) name = code,
#include <unwarp/api/errors.def>
};
typedef enum cudaError cudaError_t;

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUfunc_st *cudaFunction_t;
typedef struct CUkern_st *cudaKernel_t;
typedef struct CUlib_st *cudaLibrary_t;
typedef struct CUuserObject_st *cudaUserObject_t;
typedef struct CUgraphDeviceUpdatableNode_st *cudaGraphDeviceNode_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct cudaArray *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;
typedef struct CUuuid_st cudaUUID_t;

#include <unwarp/api/device_types.h>
#include <unwarp/api/memory_types.h>
#include <unwarp/api/stream_types.h>

#include <unwarp/api/graph_types.h>

#include <unwarp/api/leave.h>

#endif
