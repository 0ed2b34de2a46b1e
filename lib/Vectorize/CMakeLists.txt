unwarp_add_stage(Vectorize
  AccessPlan.cpp
  GroupAccesses.cpp
  Routing.cpp
  SplitChains.cpp
  VectorCalls.cpp
  DEPENDS Schedule)
