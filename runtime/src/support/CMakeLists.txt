# Tools that know nothing of CUDA.
unwarp_runtime_united_sources(Base64.cpp Files.cpp SystemMemory.cpp)
