#error "unwarp does not support <cub/grid/grid_even_share.cuh>"
