unwarp_add_stage(Vectorize
  AccessPlan.cpp
  GroupAccesses.cpp
  Routing.cpp
  VectorCalls.cpp
  DEPENDS Schedule)
