unwarp_add_stage(Frontend
  Kernels.cpp)
