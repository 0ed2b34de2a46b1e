target_sources(unwarp_runtime_objects PRIVATE Rounding.cpp Special.cpp)
