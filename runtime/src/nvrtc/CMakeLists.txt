unwarp_runtime_united_sources(Compiler.cpp JitLink.cpp Programs.cpp)
