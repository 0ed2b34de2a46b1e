# The math libraries are shared libraries of their own, so that a program links only those it uses.

# Offers `target` under the names that CUDA builds link as `name`.
function(unwarp_add_library_names name target)
  foreach(file lib${name}.so lib${name}_static.a)
    unwarp_add_linker_script(${file} lib${target}_thunks.a lib${target}.so)
  endforeach()
endfunction()

function(unwarp_add_cuda_library name)
  set(target unwarp_${name})
  add_library(${target} SHARED ${ARGN})
  unwarp_runtime_options(${target})
  # These let loops over complex numbers and math functions vectorize.
  target_compile_options(${target} PRIVATE -ftree-vectorize -fno-math-errno -fno-trapping-math
                                           $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
  # By name, since the linker would record a path as it is given.
  add_dependencies(${target} unwarp_runtime)
  target_link_libraries(${target} PRIVATE -L${UNWARP_LIBRARY_DIR} -lunwarp)
  # As with the runtime, a program records where the library is. The library finds the runtime
  # beside it, and the rest where they were at build time.
  set_target_properties(${target} PROPERTIES NO_SONAME ON
                                             LIBRARY_OUTPUT_DIRECTORY ${UNWARP_LIBRARY_DIR}
                                             BUILD_WITH_INSTALL_RPATH ON
                                             INSTALL_RPATH $ORIGIN
                                             INSTALL_RPATH_USE_LINK_PATH ON)
  unwarp_rename_calls(${target} ${target} lib${target})
  unwarp_add_library_names(${name} ${target})
endfunction()

# NVTX is in the runtime. Static builds of the other libraries name culibos, and need nothing of it.
unwarp_add_linker_script(libnvToolsExt.so libcudart.so)
file(GENERATE OUTPUT ${UNWARP_LIBRARY_DIR}/libculibos.a CONTENT "!<arch>\n")
