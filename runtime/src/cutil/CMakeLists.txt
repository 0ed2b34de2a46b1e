target_sources(unwarp_runtime_objects PRIVATE Files.cpp Helpers.cpp)
