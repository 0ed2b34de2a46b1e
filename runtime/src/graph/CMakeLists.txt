target_sources(unwarp_runtime_objects PRIVATE Capture.cpp Executable.cpp Graph.cpp GraphMemory.cpp
                                              Nodes.cpp)
