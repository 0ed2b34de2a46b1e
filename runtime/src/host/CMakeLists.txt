target_sources(unwarp_runtime_objects PRIVATE Status.cpp)
