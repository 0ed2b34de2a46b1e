unwarp_runtime_united_sources(Cache.cpp Compiler.cpp JitLink.cpp Options.cpp Programs.cpp
                              Workspace.cpp)
