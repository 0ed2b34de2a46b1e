#error "unwarp does not support <cub/grid/grid_mapping.cuh>"
