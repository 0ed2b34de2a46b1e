# A script that links LOADER, which offers under NVIDIA's symbol names those of LIBRARY's calls that
# begin with PREFIX; see CallNames.cmake. STEM.calls lists them, and HEADERS is runtime/include.

cmake_minimum_required(VERSION 3.25)

include(${CMAKE_CURRENT_LIST_DIR}/Thunks.cmake)

file(STRINGS ${STEM}.calls all_calls REGEX "^${PREFIX}")
set(calls ${all_calls})
list(FILTER calls EXCLUDE REGEX "_ptsz$")

# Our headers say which numbered name is a plain one, and NVIDIA's libraries have only the number.
file(STRINGS ${HEADERS}/unwarp/api/driver_versions.h lines REGEX "^#define cu")
foreach(line IN LISTS lines)
  string(REGEX MATCH "^#define ([^ ]+) (.+)" unused ${line})
  list(APPEND names_of_${CMAKE_MATCH_2} ${CMAKE_MATCH_1})
endforeach()

# There, a plain name means the first version. We lack those that had 32-bit sizes.
file(STRINGS ${HEADERS}/unwarp/api/entry_points.def lines REGEX "^UNWARP_ENTRY")
foreach(line IN LISTS lines)
  string(REGEX MATCHALL "[^(), ]+" words ${line})
  list(POP_FRONT words unused name version)
  list(APPEND words ${name})
  list(GET words 0 call)
  if(NOT is_entry_${name} AND NOT (version EQUAL 3020 AND (names_of_${name} OR ${name}_v2 IN_LIST calls)))
    list(APPEND names_of_${call} ${name})
  endif()
  set(is_entry_${name} TRUE)
endforeach()

set(thunks)
foreach(call IN LISTS calls)
  if(NOT is_entry_${call} AND NOT call MATCHES "_v1$")
    list(APPEND names_of_${call} ${call})
  endif()
  set(per_thread _ptsz)
  if(call MATCHES "Mem(cpy|set)" AND NOT call MATCHES Async)
    set(per_thread _ptds)
  endif()
  foreach(name IN LISTS names_of_${call})
    list(APPEND thunks ${name},${call})
    if(${call}_ptsz IN_LIST all_calls)
      list(APPEND thunks ${name}${per_thread},${call}_ptsz)
    endif()
  endforeach()
endforeach()

# The driver's own libraries have no symbol versions, and the toolkit's have their file's name.
set(version ${LOADER})
if(LOADER MATCHES "\\.1$")
  set(version "")
endif()
cmake_path(GET LIBRARY PARENT_PATH folder)
cmake_path(GET LIBRARY FILENAME library_name)
assemble_thunks(${STEM}.${LOADER}.o weak ${thunks})
file(WRITE ${STEM}.${LOADER}.version "${version} { global: cu*; nv*; local: *; };\n")
run(${COMPILER} -shared ${STEM}.${LOADER}.o -Wl,--version-script=${STEM}.${LOADER}.version
    -Wl,-soname,${LOADER} -L${folder} -l:${library_name} -Wl,-rpath,$ORIGIN -o ${folder}/${LOADER})
