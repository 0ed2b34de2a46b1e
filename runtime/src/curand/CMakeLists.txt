unwarp_add_cuda_library(curand Generator.cpp Mt19937.cpp Poisson.cpp Pseudo.cpp Sobol.cpp)
# The assembler includes the table.
set_source_files_properties(Sobol.cpp PROPERTIES COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_SOURCE_DIR}
                            OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/joe_kuo_6.bin)
unwarp_add_loader(unwarp_curand libcurand.so.10 curand)
