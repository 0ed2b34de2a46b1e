# What translated programs include and link. Nothing here depends on LLVM.

# The folder that is laid out like a CUDA toolkit.
if(NOT DEFINED UNWARP_ROOT)
  set(UNWARP_ROOT ${PROJECT_BINARY_DIR}/lib/unwarp)
endif()
set(UNWARP_LIBRARY_DIR ${UNWARP_ROOT}/lib64)

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

include(cmake/Libraries.cmake)

# Each folder adds its files with target_sources(unwarp_runtime_objects PRIVATE ...).
add_library(unwarp_runtime_objects OBJECT)
unwarp_runtime_options(unwarp_runtime_objects)
target_link_libraries(unwarp_runtime_objects PUBLIC OpenMP::OpenMP_CXX Threads::Threads
                                                    ${CMAKE_DL_LIBS})

add_subdirectory(src/check)
add_subdirectory(src/exec)
add_subdirectory(src/cutil)
add_subdirectory(src/driver)
add_subdirectory(src/graph)
add_subdirectory(src/graphics)
add_subdirectory(src/host)
add_subdirectory(src/ipc)
add_subdirectory(src/nvrtc)
add_subdirectory(src/support)
add_subdirectory(src/target)
add_subdirectory(src/math)
add_subdirectory(src/texture)

unwarp_add_runtime_libraries()

include(cmake/MathLibraries.cmake)
if(NOT UNWARP_MATH_LIBRARIES)
  return()
endif()
add_subdirectory(src/cublas)
add_subdirectory(src/cufft)
add_subdirectory(src/curand)
add_subdirectory(src/cusolver)
add_subdirectory(src/cusparse)
