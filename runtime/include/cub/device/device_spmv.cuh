#error "unwarp does not support <cub/device/device_spmv.cuh>"
