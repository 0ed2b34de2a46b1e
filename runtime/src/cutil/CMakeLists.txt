unwarp_runtime_united_sources(Files.cpp Helpers.cpp)
