unwarp_runtime_united_sources(Capture.cpp Executable.cpp Graph.cpp GraphMemory.cpp Nodes.cpp)
