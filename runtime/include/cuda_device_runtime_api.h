/* The calls that device code may make are declared with the host's. */
#include <cuda_runtime_api.h>
