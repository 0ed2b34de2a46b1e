#error "unwarp does not support <cub/grid/grid_barrier.cuh>"
