unwarp_add_stage(Host
  Bindings.cpp
  Checks.cpp
  DeviceBodies.cpp
  Edits.cpp
  HostUnit.cpp
  Keys.cpp
  Linkage.cpp
  Silence.cpp
  Stubs.cpp
  Variables.cpp
  DEPENDS Frontend)
