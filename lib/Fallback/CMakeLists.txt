unwarp_add_stage(Fallback
  Arithmetic.cpp
  Checks.cpp
  DeviceModule.cpp
  Entries.cpp
  Fallback.cpp
  Generator.cpp
  Library.cpp
  Ownership.cpp
  Scheduling.cpp
  SharedMemory.cpp
  Text/Calls.cpp
  Text/Expressions.cpp
  Text/Functions.cpp
  Text/Names.cpp
  Text/Text.cpp
  DEPENDS Frontend)
