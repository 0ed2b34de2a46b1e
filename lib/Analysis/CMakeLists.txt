unwarp_add_stage(Analysis
  AdjacentLoads.cpp
  Affine.cpp
  BlockShape.cpp
  CountedLoop.cpp
  Displacement.cpp
  Extremes.cpp
  Hazards.cpp
  Liveness.cpp
  Pointers.cpp
  Prologue.cpp
  PrivateAccesses.cpp
  Ranges.cpp
  Separation.cpp
  SpinWaits.cpp
  Uniformity.cpp
  VectorCost.cpp
  DEPENDS Kernel)
