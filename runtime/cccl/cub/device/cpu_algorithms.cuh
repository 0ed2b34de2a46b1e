// CUB's device-wide algorithms, replaced by ones that run on unwarp's workers.
#pragma once

#include <cub/thread/thread_operators.cuh>
#include <cub/util_debug.cuh>
#include <cub/util_device.cuh>
#include <cub/util_type.cuh>
#include <cuda/std/tuple>

// A program that puts a stream in an environment has included its large header.
_CCCL_BEGIN_NAMESPACE_CUDA
struct get_stream_t;
_CCCL_END_NAMESPACE_CUDA

namespace unwarp::collective {
namespace cub = CUB_NS_QUALIFIER;
} // namespace unwarp::collective

#include <unwarp/cub/device_adjacent_difference.h>
#include <unwarp/cub/device_copy.h>
#include <unwarp/cub/device_histogram.h>
#include <unwarp/cub/device_memcpy.h>
#include <unwarp/cub/device_merge.h>
#include <unwarp/cub/device_merge_sort.h>
#include <unwarp/cub/device_partition.h>
#include <unwarp/cub/device_radix_sort.h>
#include <unwarp/cub/device_reduce.h>
#include <unwarp/cub/device_run_length_encode.h>
#include <unwarp/cub/device_scan.h>
#include <unwarp/cub/device_segmented_radix_sort.h>
#include <unwarp/cub/device_segmented_reduce.h>
#include <unwarp/cub/device_segmented_sort.h>
#include <unwarp/cub/device_select.h>

CUB_NAMESPACE_BEGIN
using namespace ::unwarp::collective::calls;
CUB_NAMESPACE_END
