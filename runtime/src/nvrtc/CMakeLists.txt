unwarp_runtime_united_sources(Compiler.cpp Programs.cpp)
