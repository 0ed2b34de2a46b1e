unwarp_add_stage(Kernel
  Build/Builder.cpp
  Build/Calls.cpp
  Build/Globals.cpp
  Build/Intrinsics.cpp
  Build/Objects.cpp
  Build/Places.cpp
  Build/Statements.cpp
  Build/Synchronization.cpp
  Build/Values.cpp
  Expr.cpp
  ExprPool.cpp
  FoldBinary.cpp
  Kernel.cpp
  RemoveExits.cpp
  Stmt.cpp
  Type.cpp
  DEPENDS Frontend)
