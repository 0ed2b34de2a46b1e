// The sorts of unwarp's back end.
#pragma once

#include <thrust/detail/temporary_buffer.h>
#include <thrust/functional.h>
#include <thrust/system/cuda/detail/cpu_algorithms.h>

#include <unwarp/parallel/sort.h>

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {
#include <unwarp/thrust/sort.inc>
} // namespace cuda_cub
THRUST_NAMESPACE_END

// Programs count on the GPU's sort to bring these along.
#include <thrust/extrema.h>
#include <thrust/sequence.h>
