unwarp_runtime_united_sources(Compiler.cpp JitLink.cpp Options.cpp Programs.cpp Workspace.cpp)
