// What some release of CUB's headers brings along. A file gets it if it misses a name.
#pragma once

#include <cub/agent/single_pass_scan_operators.cuh>
#include <cub/block/block_shuffle.cuh>
#include <cub/cub.cuh>
#include <cub/device/device_for.cuh>
#include <cub/device/device_topk.cuh>
#include <cub/device/device_transform.cuh>
#include <cub/grid/grid_barrier.cuh>
#include <cub/iterator/removed.cuh>
#include <cub/removed.cuh>
#include <cub/thread/thread_search.cuh>
