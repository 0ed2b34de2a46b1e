cmake_minimum_required(VERSION 3.25)
project(unwarp VERSION 0.1.0 DESCRIPTION "CUDA to OpenMP C++ translator" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on: a crash is better than a wrong translation.
set(CMAKE_CXX_FLAGS_RELEASE -O2)

option(UNWARP_WERROR "Treat warnings in unwarp's own code as errors" OFF)
option(UNWARP_TESTS "Build the unit tests" ON)
string(COMPARE EQUAL ${CMAKE_BUILD_TYPE} Release is_release)
option(UNWARP_UNITY "Compile each folder as one file; faster, unless you are editing" ${is_release})
add_compile_options(-Wall -Wextra $<$<BOOL:${UNWARP_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND is_release)
  # These misfire on std::optional when optimizing, and on the parts of a unity file.
  add_compile_options(-Wno-maybe-uninitialized -Wno-subobject-linkage)
endif()

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX})

include(cmake/Layout.cmake)

add_subdirectory(lib)
add_subdirectory(runtime)
add_subdirectory(tool)
if(UNWARP_TESTS)
  add_subdirectory(test)
endif()

if(UNWARP_UNITY)
  include(cmake/Unity.cmake)
  unwarp_unite_folders(${PROJECT_SOURCE_DIR})
endif()
include(cmake/Install.cmake)
