unwarp_runtime_united_sources(
  Contexts.cpp
  DriverLaunch.cpp
  DriverMemory.cpp
  DriverStreams.cpp
  ModuleImage.cpp
  Modules.cpp
  VirtualMemory.cpp)
