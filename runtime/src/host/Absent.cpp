// The calls for what the device says it lacks, and the error that such a GPU gives for each.

#include "host/Status.h"
#include "support/DefineCall.h"

#include <cuda_runtime_api.h>

#define UNWARP_ABSENT(name, error) UNWARP_DEFINE_CALL(name, unwarp::fail(cudaError##error))

// Clusters, GPUDirect RDMA, and pools that are shared between processes.
UNWARP_ABSENT(cudaOccupancyMaxActiveClusters, NotSupported)
UNWARP_ABSENT(cudaOccupancyMaxPotentialClusterSize, NotSupported)
UNWARP_ABSENT(cudaDeviceFlushGPUDirectRDMAWrites, NotSupported)
UNWARP_ABSENT(cudaMemPoolExportToShareableHandle, NotSupported)
UNWARP_ABSENT(cudaMemPoolImportFromShareableHandle, NotSupported)
UNWARP_ABSENT(cudaMemPoolExportPointer, NotSupported)
UNWARP_ABSENT(cudaMemPoolImportPointer, NotSupported)

// No array has planes, or is mapped later.
UNWARP_ABSENT(cudaArrayGetPlane, InvalidValue)
UNWARP_ABSENT(cudaArrayGetMemoryRequirements, InvalidValue)
UNWARP_ABSENT(cudaMipmappedArrayGetMemoryRequirements, InvalidValue)
