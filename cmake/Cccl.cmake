# Puts NVIDIA's CCCL (libcu++, CUB and Thrust) where a toolkit has it, in include/cccl. The copy's
# device-wide algorithms give way to ours, which use some of its inner names: hence the one version.

set(cccl_version 3.2.0)
set(cccl_environment ${PROJECT_BINARY_DIR}/cccl)
set(cccl_query CCCL ${cccl_version} EXACT CONFIG QUIET COMPONENTS libcudacxx
               HINTS ${cccl_environment})

find_package(${cccl_query})
find_program(UNWARP_MICROMAMBA micromamba)
if(NOT CCCL_FOUND AND UNWARP_MICROMAMBA)
  execute_process(COMMAND ${UNWARP_MICROMAMBA} create --quiet --yes --prefix ${cccl_environment}
                          --channel conda-forge cccl=${cccl_version})
  find_package(${cccl_query})
endif()

if(CCCL_FOUND)
  get_target_property(cccl_search_path CCCL::libcudacxx INTERFACE_INCLUDE_DIRECTORIES)
  list(APPEND cccl_search_path ${cccl_search_path}/../../cub ${cccl_search_path}/../../thrust)
else()
  include(FetchContent)
  FetchContent_Declare(
    CCCL
    URL https://github.com/NVIDIA/cccl/archive/refs/tags/v${cccl_version}.tar.gz
    URL_HASH SHA256=5e69383b2f3355291c7ca66625448d87686360c84c347a37ad439bb48fbea8e8
    SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(CCCL)
  set(cccl_search_path libcudacxx/include cub thrust)
  list(TRANSFORM cccl_search_path PREPEND ${cccl_SOURCE_DIR}/)
endif()

# Installed, the four folders are side by side. In its source tree they are not. Toolkits before
# CUDA 13 had them directly in include/.
set(cccl_copy ${UNWARP_ROOT}/include/cccl)
set(UNWARP_CCCL_FOLDERS cub cuda nv thrust)
foreach(folder IN LISTS UNWARP_CCCL_FOLDERS)
  unset(original)
  find_file(original ${folder} PATHS ${cccl_search_path} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  file(COPY ${original} DESTINATION ${cccl_copy} PATTERN experimental EXCLUDE PATTERN cmake EXCLUDE)
  file(CREATE_LINK cccl/${folder} ${UNWARP_ROOT}/include/${folder} SYMBOLIC)
endforeach()

file(GLOB_RECURSE additions CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/runtime/cccl
     ${PROJECT_SOURCE_DIR}/runtime/cccl/*)
foreach(addition IN LISTS additions)
  configure_file(runtime/cccl/${addition} ${cccl_copy}/${addition} COPYONLY)
endforeach()

# Makes the header that PATTERN names, with each further argument for its `*`, include only TARGET.
function(unwarp_forward_headers target pattern)
  foreach(name IN LISTS ARGN)
    string(REPLACE * ${name} header ${pattern})
    file(WRITE ${cccl_copy}/${header} "// Replaced by unwarp.\n#pragma once\n#include <${target}>\n")
  endforeach()
endfunction()

unwarp_forward_headers(cub/device/cpu_algorithms.cuh cub/device/device_*.cuh
  adjacent_difference copy histogram memcpy merge merge_sort partition radix_sort reduce
  run_length_encode scan segmented_radix_sort segmented_reduce segmented_sort select)
unwarp_forward_headers(cub/iterator/removed.cuh cub/iterator/*_iterator.cuh
  constant_input counting_input discard_output transform_input)

set(back_end thrust/system/cuda/detail)
unwarp_forward_headers(${back_end}/cpu_memory.h ${back_end}/*.h
  assign_value cross_system get_value iter_swap)
unwarp_forward_headers(${back_end}/cpu_algorithms.h ${back_end}/*.h
  adjacent_difference binary_search copy copy_if equal extrema fill find for_each gather
  generate logical merge mismatch partition reduce reduce_by_key remove replace reverse
  scan scan_by_key scatter sequence set_operations swap_ranges tabulate transform transform_reduce
  transform_scan uninitialized_copy uninitialized_fill unique unique_by_key)
unwarp_forward_headers(${back_end}/execution_policy.h ${back_end}/*.h par par_to_seq)

function(unwarp_edit_header header pattern replacement)
  file(READ ${cccl_copy}/${header} text)
  string(REGEX REPLACE "${pattern}" "${replacement}" text "${text}")
  file(WRITE ${cccl_copy}/${header} "${text}// Changed by unwarp.\n")
endfunction()

# libcu++ would open whichever driver the machine has.
unwarp_edit_header(cuda/__driver/driver_api.h "dlopen.__driver_library_name" "dlopen(nullptr")
unwarp_edit_header(cuda/__driver/driver_api.h "::dlsym.__driver_library, __fn_name."
                   "(void*) ::cuGetProcAddress")
# A C++ file that nvcc compiles has __NVCC__ too, and no launches. Later releases know that.
unwarp_edit_header(cuda/std/__cccl/compiler.h "#if defined.__NVCC__."
                   "#if defined(__NVCC__) && defined(__CUDACC__)")
# These three take as long to read as all the rest. A file that names one still gets it.
unwarp_edit_header(cub/cub.cuh "#include <cub/device/device_(for|topk|transform).cuh>" "")
