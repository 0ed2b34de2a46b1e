unwarp_add_stage(Import
  Builder.cpp
  Calls.cpp
  Floats.cpp
  Globals.cpp
  Gotos.cpp
  Intrinsics.cpp
  Objects.cpp
  Places.cpp
  Statements.cpp
  Synchronization.cpp
  Values.cpp
  DEPENDS IR Frontend)
