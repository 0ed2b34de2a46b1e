target_sources(unwarp_runtime_objects PRIVATE Ptx.cpp Rounding.cpp Special.cpp)
