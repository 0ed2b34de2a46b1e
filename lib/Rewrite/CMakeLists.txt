unwarp_add_stage(Rewrite
  Arithmetic.cpp
  Bindings.cpp
  Checks.cpp
  DeviceLibrary.cpp
  Edits.cpp
  HostView.cpp
  Keys.cpp
  Linkage.cpp
  MissingReturns.cpp
  Names.cpp
  Scheduling.cpp
  SharedMemory.cpp
  Silence.cpp
  Stubs.cpp
  Variables.cpp
  DEPENDS Frontend)
