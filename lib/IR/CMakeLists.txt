unwarp_add_stage(IR
  Expr.cpp
  ExprPool.cpp
  FoldBinary.cpp
  Kernel.cpp
  Stmt.cpp
  Type.cpp
  DEPENDS Support)
