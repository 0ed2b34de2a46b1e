#error "unwarp does not support <cub/iterator/tex_obj_input_iterator.cuh>"
