unwarp_add_stage(Vectorize
  AccessPlan.cpp
  GroupAccesses.cpp
  PromoteShared.cpp
  Routing.cpp
  ShareLoads.cpp
  SplitChains.cpp
  SpreadPrefetches.cpp
  TrimLanes.cpp
  VectorCalls.cpp
  DEPENDS Schedule)
