# The build tree has the layout of an installation, so that build/bin/unwarp works in place:
#
#   bin/unwarp
#   lib/unwarp/    what `unwarp --cuda-root` prints; on no search path, so it shadows nothing
#     bin/nvcc  include/  lib64/  nvvm/libdevice/  toolchain.cmake

set(UNWARP_ROOT_FROM_PREFIX lib/unwarp)
set(UNWARP_ROOT ${PROJECT_BINARY_DIR}/${UNWARP_ROOT_FROM_PREFIX})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${UNWARP_ROOT}/lib64)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# CMake takes a folder for a toolkit only if it has nvvm/libdevice.
file(MAKE_DIRECTORY ${UNWARP_ROOT}/bin ${UNWARP_ROOT}/nvvm/libdevice)
file(CREATE_LINK ../../../bin/unwarp ${UNWARP_ROOT}/bin/nvcc SYMBOLIC)
configure_file(cmake/toolchain.cmake ${UNWARP_ROOT}/toolchain.cmake COPYONLY)

# Links to the source tree's headers, beside the one that the build writes.
file(REMOVE_RECURSE ${UNWARP_ROOT}/include)
file(MAKE_DIRECTORY ${UNWARP_ROOT}/include)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/include/*)
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  file(CREATE_LINK ${header} ${UNWARP_ROOT}/include/${name} SYMBOLIC)
endforeach()
set(UNWARP_NAMES_HEADER ${PROJECT_BINARY_DIR}/unwarp_names.h)
file(CREATE_LINK ${UNWARP_NAMES_HEADER} ${UNWARP_ROOT}/include/unwarp_names.h SYMBOLIC)

# The runtime's headers say which CUDA version they follow.
set(version_header ${PROJECT_SOURCE_DIR}/runtime/include/unwarp/api/base.h)
file(STRINGS ${version_header} version_line REGEX "define UNWARP_CUDA_VERSION ")
string(REGEX MATCH "[0-9]+" cuda_version "${version_line}")
math(EXPR UNWARP_CUDA_MAJOR "${cuda_version} / 1000")
math(EXPR UNWARP_CUDA_MINOR "${cuda_version} % 1000 / 10")
