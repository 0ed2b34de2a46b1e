target_sources(unwarp_runtime_objects PRIVATE Compiler.cpp Programs.cpp)
