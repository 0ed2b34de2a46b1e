unwarp_runtime_united_sources(Executable.cpp Graph.cpp NodeParameters.cpp Nodes.cpp Program.cpp
                              StreamCapture.cpp Update.cpp UserObjects.cpp)
