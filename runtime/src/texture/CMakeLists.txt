target_sources(unwarp_runtime_objects PRIVATE
  Array.cpp
  ArrayCopy.cpp
  DriverCalls.cpp
  Objects.cpp
  References.cpp
  SampleRow.cpp
  Sampler.cpp
  Texture.cpp)

# The runtime is built for the oldest CPUs, but these get their instructions as kernels do.
function(unwarp_add_sampler file features)
  target_sources(unwarp_runtime_objects PRIVATE ${file})
  set_source_files_properties(${file} TARGET_DIRECTORY unwarp_runtime_objects
                              PROPERTIES COMPILE_DEFINITIONS UNWARP_FEATURES=${features})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  unwarp_add_sampler(Avx512Sampler.cpp avx2,f16c,fma,avx512bw,avx512dq,avx512f,avx512vl)
  unwarp_add_sampler(Avx2Sampler.cpp avx2,f16c,fma)
  unwarp_add_sampler(Sse4Sampler.cpp sse4.1)
else()
  target_sources(unwarp_runtime_objects PRIVATE NeonSampler.cpp)
  set_source_files_properties(NeonSampler.cpp TARGET_DIRECTORY unwarp_runtime_objects
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
