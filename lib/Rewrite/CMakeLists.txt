unwarp_add_stage(Rewrite
  Arithmetic.cpp
  Checks.cpp
  Declarations.cpp
  Edits.cpp
  HostView.cpp
  Keys.cpp
  Names.cpp
  Scheduling.cpp
  SharedMemory.cpp
  Stubs.cpp
  Variables.cpp
  DEPENDS Frontend)
