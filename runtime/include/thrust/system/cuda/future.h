#error "unwarp does not support Thrust's futures and asynchronous algorithms"
