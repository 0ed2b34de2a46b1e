#error "unwarp does not support <cub/iterator/tex_ref_input_iterator.cuh>"
