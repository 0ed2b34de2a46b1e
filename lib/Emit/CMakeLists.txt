unwarp_add_stage(Emit
  AcrossLanes.cpp
  DeviceUnit.cpp
  Emit.cpp
  Exprs.cpp
  Frame.cpp
  Function.cpp
  Names.cpp
  Types.cpp
  VectorAccesses.cpp
  VectorStatements.cpp
  VectorValues.cpp
  DEPENDS Pipeline)
