#error "unwarp does not support <cub/block/block_run_length_decode.cuh>"
