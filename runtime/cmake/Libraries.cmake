# Builds the runtime's libraries and offers them under the names that CUDA builds link.
#
# A process must hold one device, however many of its parts link the runtime. So the runtime's
# symbols keep default visibility, which lets the dynamic linker merge copies, and it has no
# static constructors.

set(UNWARP_RUNTIME_SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR})

include(${CMAKE_CURRENT_LIST_DIR}/CallNames.cmake)

# Users' programs run this code whatever unwarp's own build type is, so it is always optimized.
function(unwarp_runtime_options target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -O2 -fno-semantic-interposition -fno-plt
                                           -ffunction-sections -fdata-sections)
  target_include_directories(${target} PUBLIC ${UNWARP_RUNTIME_SOURCE_DIR}/include
                                       PRIVATE ${UNWARP_RUNTIME_SOURCE_DIR}/src)
endfunction()

# Adds a folder's sources to be compiled as one file in every build type. Optimizing the standard
# library's templates once for them all is several times faster.
function(unwarp_runtime_united_sources)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  target_sources(unwarp_runtime_objects PRIVATE ${ARGN})
  set_target_properties(unwarp_runtime_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${ARGN} TARGET_DIRECTORY unwarp_runtime_objects
                              PROPERTIES UNITY_GROUP ${folder})
endfunction()

# Makes the library `file` stand for the remaining arguments. Builds that link with the host
# compiler name only CUDA's libraries, and a linker script brings the rest along.
#
# Such a link has no run path, so the program records the whole path of each library. Links that
# have one use the twin under by-name/, which records only names, so that a program can be moved.
function(unwarp_add_linker_script file)
  list(JOIN ARGN " " inputs)
  file(GENERATE OUTPUT ${UNWARP_LIBRARY_DIR}/${file} CONTENT "GROUP(${inputs})\n")
  string(REGEX REPLACE "(^| )lib" "\\1-l:lib" inputs "${inputs}")
  file(GENERATE OUTPUT ${UNWARP_LIBRARY_DIR}/by-name/${file} CONTENT "GROUP(${inputs})\n")
endfunction()

function(unwarp_add_runtime_libraries)
  add_library(unwarp_runtime_static STATIC)
  add_library(unwarp_runtime SHARED)
  foreach(target unwarp_runtime_static unwarp_runtime)
    target_link_libraries(${target} PUBLIC unwarp_runtime_objects)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME unwarp
                                               ARCHIVE_OUTPUT_DIRECTORY ${UNWARP_LIBRARY_DIR}
                                               LIBRARY_OUTPUT_DIRECTORY ${UNWARP_LIBRARY_DIR})
  endforeach()
  # Without a soname the linker records where a script found the library, so that a program linked
  # by plain gcc starts without a run path. Its threads outlive any dlclose.
  set_target_properties(unwarp_runtime PROPERTIES NO_SONAME ON BUILD_WITH_INSTALL_RPATH ON
                                                  INSTALL_RPATH $ORIGIN)
  target_link_options(unwarp_runtime PRIVATE LINKER:-z,nodelete)
  # Reached only if a link has given these thunks to code that nvcc built.
  unwarp_rename_calls(unwarp_runtime unwarp_runtime_objects libunwarp __cudaRegisterFatBinary)
  unwarp_rename_calls_in_archive(unwarp_runtime_static unwarp_runtime)
  unwarp_add_plain_names_library(unwarp_runtime)
  unwarp_add_loader(unwarp_runtime libcuda.so.1 "cu[A-Z]")
  unwarp_add_loader(unwarp_runtime libcudart.so.13 cuda)
  unwarp_add_loader(unwarp_runtime libnvidia-ml.so.1 nvml)
  unwarp_add_loader(unwarp_runtime libnvJitLink.so.13 nvJitLink)
  unwarp_add_loader(unwarp_runtime libnvrtc.so.13 nvrtc)

  add_custom_command(
    TARGET unwarp_runtime_static POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:Boost::context>
            ${UNWARP_LIBRARY_DIR}/libunwarp_context.a
    VERBATIM)
  set(system_libraries -lstdc++ -lm -ldl -lpthread)
  unwarp_add_linker_script(libcudart_static.a libunwarp_thunks.a libunwarp.a libunwarp_context.a
                           -lgomp ${system_libraries})
  # These leave libgomp to the shared library. Named here, it would come ahead of the libomp that
  # Clang adds last, and a program's OpenMP calls would be split between the two.
  foreach(name cudart cuda nvidia-ml nvrtc nvJitLink cutil cutil_x86_64 cutilD cutil_x86_64D)
    unwarp_add_linker_script(lib${name}.so libunwarp_thunks.a libunwarp.so
                             "AS_NEEDED(" ${system_libraries} ")")
  endforeach()
  # For the CMake package. A name that ends in .so would put lib64 on the run path.
  unwarp_add_linker_script(libcudart_shared.a libcudart.so)
  file(GENERATE OUTPUT ${UNWARP_LIBRARY_DIR}/libcudadevrt.a CONTENT "!<arch>\n")
  configure_file(${UNWARP_RUNTIME_SOURCE_DIR}/cmake/exports.list
                 ${UNWARP_LIBRARY_DIR}/libunwarp.exports COPYONLY)
endfunction()
