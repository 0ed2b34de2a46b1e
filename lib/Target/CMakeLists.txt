unwarp_add_stage(Target Target.cpp)
