// Thrust's CUDA back end, replaced by one that runs on unwarp's workers.
#pragma once

#include <thrust/detail/function.h>
#include <thrust/detail/seq.h>
#include <thrust/system/cuda/detail/cpu_memory.h>
#include <thrust/type_traits/unwrap_contiguous_iterator.h>

#include <algorithm>
#include <memory>
#include <unwarp/parallel/scan.h>
#include <unwarp/task.h>

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {
#include <unwarp/thrust/algorithms.inc>
} // namespace cuda_cub
THRUST_NAMESPACE_END
