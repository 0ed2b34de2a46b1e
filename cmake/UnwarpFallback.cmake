# unwarp_add_cpu_fallback(<target> ENTRIES <function>... [LIBRARIES <name>...] [OPTIONS <option>...])
#
# Builds the target's .cu files a second time, with unwarp, and adds the result to the target. Of
# that copy, only the `extern "C"` ENTRIES can be seen, each with `_cpu` after its name. Call it in
# the target's own folder, after the sources have been added.
#
# LIBRARIES are those that the files use, such as cublas. OPTIONS are unwarp's.

cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

function(unwarp_add_cpu_fallback target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ENTRIES;LIBRARIES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_ENTRIES)
    message(FATAL_ERROR "unwarp_add_cpu_fallback: expected a target, then ENTRIES and their names")
  endif()
  _unwarp_cuda_sources(unwarp_add_cpu_fallback ${target} sources)
  get_target_property(unwarp unwarp::unwarp IMPORTED_LOCATION)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.unwarp/$<CONFIG>")
  _unwarp_target_options(${target} "${folder}" options)

  # Symbols that g++ calls unique could not be made local.
  set(objects)
  foreach(source IN LISTS sources)
    _unwarp_output_stem("${folder}" source base)
    add_custom_command(
      OUTPUT "${base}.o"
      COMMAND "${unwarp}" -c ${options} -Xcompiler=-fPIC
              "$<$<STREQUAL:${CMAKE_CXX_COMPILER_ID},GNU>:-Xcompiler=-fno-gnu-unique>"
              ${arg_OPTIONS} "${source}"
              -o "${base}.o" -MD -MF "${base}.d"
      DEPENDS "${source}" "${unwarp}" "${folder}/flags"
      DEPFILE "${base}.d"
      COMMENT "Building the CPU's copy of ${source}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${base}.o")
  endforeach()

  # The two copies define the same functions and templates, and must not lend them to each other.
  list(TRANSFORM arg_ENTRIES REPLACE "^.+$" "--redefine-sym=\\0=\\0_cpu;--keep-global-symbol=\\0_cpu"
       OUTPUT_VARIABLE renames)
  add_custom_command(
    OUTPUT "${folder}/fallback.o"
    COMMAND ld -r --force-group-allocation ${objects} -o "${folder}/joined.o"
    COMMAND "${CMAKE_OBJCOPY}" --wildcard ${renames} --keep-global-symbol=*unwarp*
            --keep-global-symbol=DW.ref.* "${folder}/joined.o" "${folder}/fallback.o"
    DEPENDS ${objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${folder}/fallback.o")

  # These libraries have none of CUDA's own names, which stay NVIDIA's. Were they not named through a
  # linker script, CMake would put their folder on the search path, and with it our libcudart.
  list(TRANSFORM arg_LIBRARIES PREPEND _)
  set(libraries "")
  foreach(suffix IN LISTS arg_LIBRARIES ITEMS "")
    string(APPEND libraries "INPUT(\"${UNWARP_CUDA_ROOT}/lib64/libunwarp${suffix}.so\")\n")
  endforeach()
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.unwarp/libraries.ld")
  file(CONFIGURE OUTPUT "${script}" CONTENT "${libraries}" @ONLY)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${script}")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${script}")
endfunction()

cmake_policy(POP)
