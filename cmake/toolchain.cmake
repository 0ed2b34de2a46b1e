# `cmake --toolchain $(unwarp --cuda-root)/toolchain.cmake` builds a project with unwarp, and keeps
# it from finding the headers and libraries of any other CUDA toolkit.

set(CMAKE_CUDA_COMPILER "${CMAKE_CURRENT_LIST_DIR}/bin/nvcc" CACHE FILEPATH "The CUDA compiler")
set(CUDAToolkit_ROOT "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "For find_package(CUDAToolkit)")
set(CUDA_TOOLKIT_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "For find_package(CUDA)")
set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "The device's architecture")

# For a library that unwarp lacks, those modules go on to other toolkits.
file(GLOB _unwarp_others /usr/local/cuda* /opt/cuda* "$ENV{CUDA_PATH}" "$ENV{CUDA_HOME}")
list(REMOVE_ITEM _unwarp_others "${CMAKE_CURRENT_LIST_DIR}")
foreach(_unwarp_other IN LISTS _unwarp_others)
  foreach(_unwarp_folder "" /bin /include /lib /lib/stubs /lib64 /lib64/stubs)
    list(APPEND CMAKE_IGNORE_PATH "${_unwarp_other}${_unwarp_folder}")
  endforeach()
endforeach()
