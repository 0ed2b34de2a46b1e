cmake_minimum_required(VERSION 3.25)
project(app C CUDA)
find_package(CUDAToolkit REQUIRED)
message(STATUS "toolkit: ${CUDAToolkit_INCLUDE_DIRS}; ${CUDA_cudart_LIBRARY}")

add_library(scale SHARED ../scale.cu)
target_include_directories(scale PRIVATE ../include)
target_compile_definitions(scale PRIVATE OFFSET=1)
set_target_properties(scale PROPERTIES CUDA_ARCHITECTURES native)
add_executable(app ../main.c)
target_link_libraries(app scale CUDA::cudart)

add_library(twice STATIC twice.cu)
add_executable(separable separable.cu)
target_link_libraries(separable twice)
set_target_properties(twice separable PROPERTIES CUDA_SEPARABLE_COMPILATION ON
                                                 CUDA_ARCHITECTURES "60;90")
