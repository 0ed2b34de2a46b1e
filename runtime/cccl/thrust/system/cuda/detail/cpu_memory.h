// Single items in device memory, for unwarp's back end.
#pragma once

#include <cuda/std/__utility/swap.h>
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/iterator/iterator_traits.h>
#include <thrust/system/cpp/detail/execution_policy.h>
#include <thrust/system/cuda/detail/execution_policy.h>

#include <unwarp/parallel/loop.h>

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {
#include <unwarp/thrust/memory.inc>
} // namespace cuda_cub
THRUST_NAMESPACE_END
