target_sources(unwarp_runtime_objects PRIVATE Flushing.cpp Rounding.cpp Special.cpp)
