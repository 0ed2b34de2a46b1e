unwarp_add_stage(Analysis
  Affine.cpp
  CountedLoop.cpp
  Extremes.cpp
  Hazards.cpp
  Liveness.cpp
  Pointers.cpp
  Prologue.cpp
  PrivateAccesses.cpp
  Ranges.cpp
  Uniformity.cpp
  DEPENDS Kernel)
