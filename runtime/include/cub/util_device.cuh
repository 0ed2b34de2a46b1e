#error "unwarp does not support <cub/util_device.cuh>"
