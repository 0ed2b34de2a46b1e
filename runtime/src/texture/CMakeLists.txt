target_sources(unwarp_runtime_objects PRIVATE
  Array.cpp
  ArrayCopy.cpp
  DriverCalls.cpp
  Objects.cpp
  References.cpp
  Sampler.cpp
  Texture.cpp)
