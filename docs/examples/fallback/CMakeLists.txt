cmake_minimum_required(VERSION 3.25)
project(fallback CXX CUDA)

find_package(unwarp REQUIRED)

add_executable(fallback main.cpp squares.cu)
unwarp_add_cpu_fallback(fallback ENTRIES sum_of_squares)
