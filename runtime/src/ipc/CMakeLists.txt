unwarp_runtime_united_sources(DriverCalls.cpp SharedEvents.cpp SharedFile.cpp SharedMemory.cpp)
