unwarp_add_stage(Analysis
  Affine.cpp
  CountedLoop.cpp
  Extremes.cpp
  Hazards.cpp
  Liveness.cpp
  Pointers.cpp
  PrivateAccesses.cpp
  Ranges.cpp
  Uniformity.cpp
  DEPENDS Kernel)
