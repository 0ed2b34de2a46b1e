/* The types of the functions that cuGetProcAddress finds, each under the version that brought it.
 */
#ifndef CUDATYPEDEFS_H
#define CUDATYPEDEFS_H

#include <cuda.h>
#include <cudaProfiler.h>

#define UNWARP_ENTRY_AS(name, version, function)                                                   \
  typedef __typeof__(function) *PFN_##name##_v##version;
#include <unwarp/api/entry_points.def>

#endif
