target_sources(unwarp_runtime_objects PRIVATE rounding.cpp special.cpp)
