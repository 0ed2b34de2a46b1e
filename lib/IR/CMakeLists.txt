unwarp_add_stage(IR
  Expr.cpp
  ExprPool.cpp
  FoldBinary.cpp
  Kernel.cpp
  Parser.cpp
  Printer.cpp
  RemoveExits.cpp
  Stmt.cpp
  Syntax.cpp
  Type.cpp
  Verifier.cpp
  DEPENDS Support)
