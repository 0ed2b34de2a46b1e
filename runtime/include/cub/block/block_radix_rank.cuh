#error "unwarp does not support <cub/block/block_radix_rank.cuh>"
