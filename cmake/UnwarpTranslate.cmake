# unwarp_translate(<target> [REPORT <file>...] [OPTIONS <option>...])
#
# Replaces the target's .cu files with their translations, made at build time with the target's
# includes and definitions, and links unwarp::runtime. Other targets may still compile the same
# files with nvcc. Call it in the target's own folder, after the sources have been added.
#
# REPORT names .json, .sarif or .html reports of all the target's kernels. OPTIONS are unwarp's.

cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

# The options that make the translator see a file as the C++ compiler will see its translation.
function(_unwarp_target_options target folder result)
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(standard "$<TARGET_PROPERTY:${target},CXX_STANDARD>")
  set(features "$<TARGET_PROPERTY:${target},COMPILE_FEATURES>")
  set(options "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")

  # Only file(GENERATE) can evaluate the options that are meant for C++ alone.
  set(flags "${CMAKE_CXX_FLAGS}")
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${config}" upper)
    string(APPEND flags " $<$<CONFIG:${config}>:${CMAKE_CXX_FLAGS_${upper}}>")
  endforeach()
  string(APPEND flags " $<JOIN:$<FILTER:${options},INCLUDE,^-([DUfm]|std=)>, >")
  string(APPEND flags " $<$<BOOL:$<FILTER:${options},INCLUDE,^SHELL:-fopenmp>>:-fopenmp>")
  file(GENERATE OUTPUT "${folder}/flags" CONTENT "${flags}\n" CONDITION "$<COMPILE_LANGUAGE:CXX>"
       TARGET ${target})

  set(${result} -ccbin "${CMAKE_CXX_COMPILER}" --forward-unknown-opts
      "$<$<BOOL:${includes}>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
      "$<$<BOOL:${macros}>:--define=$<JOIN:${macros},$<SEMICOLON>--define=>>"
      "$<$<BOOL:${standard}>:-std=gnu++${standard}>"
      "$<$<IN_LIST:cxx_std_20,${features}>:-std=gnu++20>"
      "@${folder}/flags" PARENT_SCOPE)
endfunction()

# The flags that compile a translation. The standard stays the target's own.
function(_unwarp_compile_flags unwarp result)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
  list(FILTER flags INCLUDE REGEX "^-m|^-f")
  execute_process(COMMAND "${unwarp}" --cflags --forward-unknown-opts ${flags} ${ARGN}
                  OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "^-std=[^ ]+" "" flags "${flags}")
  separate_arguments(flags UNIX_COMMAND "${flags}")
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(_unwarp_cuda_sources caller target result)
  get_target_property(home ${target} SOURCE_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    message(FATAL_ERROR "${caller}: call it in ${home}, where ${target} is made")
  endif()
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  if(NOT sources)
    message(FATAL_ERROR "${caller}: ${target} has no .cu files")
  endif()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# Also makes the path in `variable` absolute. Two folders may hold files of one name.
function(_unwarp_output_stem folder variable result)
  cmake_path(ABSOLUTE_PATH ${variable} NORMALIZE OUTPUT_VARIABLE path)
  string(MD5 hash "${path}")
  string(SUBSTRING ${hash} 0 8 hash)
  cmake_path(GET path STEM LAST_ONLY name)
  set(${variable} "${path}" PARENT_SCOPE)
  set(${result} "${folder}/${name}-${hash}" PARENT_SCOPE)
endfunction()

function(unwarp_translate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "REPORT;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "unwarp_translate: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  _unwarp_cuda_sources(unwarp_translate ${target} cuda_sources)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "\\.cu$")

  get_target_property(unwarp unwarp::unwarp IMPORTED_LOCATION)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.unwarp/$<CONFIG>")
  _unwarp_target_options(${target} "${folder}" options)
  _unwarp_compile_flags("${unwarp}" compile_flags ${arg_OPTIONS})

  set(translations)
  set(reports)
  foreach(source IN LISTS cuda_sources)
    _unwarp_output_stem("${folder}" source base)
    add_custom_command(
      OUTPUT "${base}.cpp" "${base}.json"
      COMMAND "${unwarp}" --translate ${options} ${arg_OPTIONS} "${source}" -o "${base}.cpp"
              -MD -MF "${base}.d" "--report=${base}.json"
      DEPENDS "${source}" "${unwarp}" "${folder}/flags"
      DEPFILE "${base}.d"
      COMMENT "Translating ${source}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND translations "${base}.cpp")
    list(APPEND reports "${base}.json")
  endforeach()

  # A source's properties are set by its plain name, which differs for each configuration.
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS "${CMAKE_BUILD_TYPE}")
    string(REPLACE "$<CONFIG>" "${config}" files "${translations}")
    set_source_files_properties(${files} PROPERTIES COMPILE_OPTIONS "${compile_flags}"
                                SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
  endforeach()

  foreach(report IN LISTS arg_REPORT)
    cmake_path(ABSOLUTE_PATH report BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    add_custom_command(OUTPUT "${report}"
                       COMMAND "${unwarp}" --merge-reports ${reports} "--report=${report}"
                       DEPENDS ${translations} VERBATIM)
    list(APPEND sources "${report}")
  endforeach()

  set_property(TARGET ${target} PROPERTY SOURCES ${sources} ${translations})
  target_compile_features(${target} PRIVATE cxx_std_17)
  # As properties, so that the project may use either signature of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES unwarp::runtime)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES unwarp::runtime)
endfunction()

cmake_policy(POP)
