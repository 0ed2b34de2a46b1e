unwarp_add_stage(Emit
  DeviceUnit.cpp
  Emit.cpp
  Exprs.cpp
  Frame.cpp
  Function.cpp
  Names.cpp
  Types.cpp
  DEPENDS Pipeline)
