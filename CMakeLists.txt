cmake_minimum_required(VERSION 3.25)
project(unwarp VERSION 0.1.0 DESCRIPTION "CUDA to OpenMP C++ translator" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(UNWARP_WERROR "Treat warnings in unwarp's own code as errors" OFF)
option(UNWARP_TESTS "Build the unit tests" ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${UNWARP_WERROR}>:-Werror>)

include(cmake/Layout.cmake)

add_subdirectory(lib)
add_subdirectory(runtime)
add_subdirectory(tool)
if(UNWARP_TESTS)
  add_subdirectory(test)
endif()
