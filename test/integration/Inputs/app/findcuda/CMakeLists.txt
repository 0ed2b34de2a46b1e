cmake_minimum_required(VERSION 3.10)
project(app C CXX)
find_package(CUDA REQUIRED)

include_directories(../include)
add_definitions(-DOFFSET=1)
cuda_add_executable(app ../main.c ../scale.cu)
