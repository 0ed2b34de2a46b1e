#error "unwarp does not support <cub/iterator/cache_modified_output_iterator.cuh>"
