# The CMake and pkg-config packages, the installation and the .deb. Each finds its files relative to
# itself, so an installation can be moved, and the build tree serves as one.

include(CMakePackageConfigHelpers)

set(package_dir lib/cmake/unwarp)
configure_file(cmake/unwarpConfig.cmake.in ${package_dir}/unwarpConfig.cmake @ONLY)
configure_file(cmake/UnwarpTranslate.cmake ${package_dir}/UnwarpTranslate.cmake COPYONLY)
configure_file(cmake/UnwarpFallback.cmake ${package_dir}/UnwarpFallback.cmake COPYONLY)
write_basic_package_version_file(${package_dir}/unwarpConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
configure_file(cmake/unwarp.pc.in lib/pkgconfig/unwarp.pc @ONLY)

install(TARGETS unwarp RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig
        DESTINATION lib)
install(DIRECTORY runtime/include DESTINATION ${UNWARP_ROOT_FROM_PREFIX})
foreach(folder IN LISTS UNWARP_CCCL_FOLDERS)
  install(FILES ${UNWARP_ROOT}/include/${folder} DESTINATION ${UNWARP_ROOT_FROM_PREFIX}/include)
endforeach()
install(DIRECTORY ${UNWARP_ROOT}/include/cccl DESTINATION ${UNWARP_ROOT_FROM_PREFIX}/include)
install(FILES ${UNWARP_NAMES_HEADER} DESTINATION ${UNWARP_ROOT_FROM_PREFIX}/include)
install(DIRECTORY ${UNWARP_ROOT}/bin ${UNWARP_ROOT}/lib64 ${UNWARP_ROOT}/nvvm
        DESTINATION ${UNWARP_ROOT_FROM_PREFIX})
install(DIRECTORY ${UNWARP_ROOT}/targets DESTINATION ${UNWARP_ROOT_FROM_PREFIX} OPTIONAL)
install(FILES cmake/toolchain.cmake DESTINATION ${UNWARP_ROOT_FROM_PREFIX})
install(DIRECTORY docs/ DESTINATION share/doc/unwarp)
install(FILES runtime/src/curand/joe_kuo_6.licence DESTINATION share/doc/unwarp)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The unwarp project")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Takes nvcc's place, so that CUDA programs run on CPUs.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, libclang-common-22-dev, libclang-cpp22, libgomp1, libllvm22")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libopenblas0-openmp")
include(CPack)
