target_sources(unwarp_runtime_objects PRIVATE
  Contexts.cpp
  DriverLaunch.cpp
  DriverMemory.cpp
  DriverStreams.cpp
  ModuleImage.cpp
  Modules.cpp
  VirtualMemory.cpp)
