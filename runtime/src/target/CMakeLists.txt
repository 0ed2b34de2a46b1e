target_sources(unwarp_runtime_objects PRIVATE CpuFeatures.cpp Ranks.cpp WholeCopies.cpp)
