# Debian ships pocketfft's one header with Gemmi's.
find_path(UNWARP_POCKETFFT_INCLUDE_DIR pocketfft_hdronly.h PATH_SUFFIXES gemmi/third_party REQUIRED)

unwarp_add_cuda_library(cufft Axis.cpp Plans.cpp Transform.cpp)

function(unwarp_add_fft_engine bytes)
  set(target unwarp_cufft_engine${bytes})
  add_library(${target} OBJECT Engine.cpp)
  unwarp_runtime_options(${target})
  target_compile_definitions(${target} PRIVATE UNWARP_VECTOR_BYTES=${bytes})
  target_compile_options(${target} PRIVATE ${ARGN})
  target_include_directories(${target} SYSTEM PRIVATE ${UNWARP_POCKETFFT_INCLUDE_DIR})
  target_link_libraries(unwarp_cufft PRIVATE ${target})
endfunction()

unwarp_add_fft_engine(16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  unwarp_add_fft_engine(32 -mavx2 -mfma)
  unwarp_add_fft_engine(64 -mavx512f -mfma)
endif()
unwarp_add_loader(unwarp_cufft libcufft.so.12 cufft)
