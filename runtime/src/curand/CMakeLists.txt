find_path(UNWARP_SOBOL_INCLUDE_DIR boost/random/detail/sobol_table.hpp REQUIRED)

unwarp_add_cuda_library(curand Generator.cpp Pseudo.cpp Sobol.cpp)
target_include_directories(unwarp_curand SYSTEM PRIVATE ${UNWARP_SOBOL_INCLUDE_DIR})
