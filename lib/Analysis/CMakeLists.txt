unwarp_add_stage(Analysis
  Affine.cpp
  BlockShape.cpp
  CountedLoop.cpp
  Extremes.cpp
  Hazards.cpp
  Liveness.cpp
  Pointers.cpp
  Prologue.cpp
  PrivateAccesses.cpp
  Ranges.cpp
  SpinWaits.cpp
  Uniformity.cpp
  VectorCost.cpp
  DEPENDS Kernel)
