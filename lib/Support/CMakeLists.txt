unwarp_add_stage(Support Sources.cpp)
