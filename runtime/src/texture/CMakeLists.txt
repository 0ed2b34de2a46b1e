target_sources(unwarp_runtime_objects PRIVATE
  Array.cpp
  ArrayCopy.cpp
  DriverCalls.cpp
  Objects.cpp
  References.cpp
  SampleRow.cpp
  Sampler.cpp
  Texture.cpp)
set_source_files_properties(SampleRow.cpp TARGET_DIRECTORY unwarp_runtime_objects
                            PROPERTIES COMPILE_OPTIONS "-fopenmp-simd;-fno-trapping-math")
