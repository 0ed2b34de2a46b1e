unwarp_add_stage(Emit
  Emit.cpp
  Exprs.cpp
  Frame.cpp
  Function.cpp
  Names.cpp
  Types.cpp
  DEPENDS Lowering)
