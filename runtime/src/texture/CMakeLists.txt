target_sources(unwarp_runtime_objects PRIVATE
  Array.cpp
  ArrayCopy.cpp
  DriverCalls.cpp
  Objects.cpp
  References.cpp
  SampleRow.cpp
  Sampler.cpp
  Texture.cpp)

set(vector_options -O3 -fopenmp-simd -fno-trapping-math)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(APPEND vector_options -mtune-ctrl=use_gather)
endif()
set_source_files_properties(SampleRow.cpp TARGET_DIRECTORY unwarp_runtime_objects
                            PROPERTIES COMPILE_OPTIONS "${vector_options}")
