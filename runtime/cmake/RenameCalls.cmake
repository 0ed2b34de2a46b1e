# A script that runs before a library is linked; see CallNames.cmake. It reads the calls that OBJECTS
# define and use, and writes, with names that begin with STEM:
#
#   .ld           for the library's link: exports each call under its own name alone
#   .syms         the same for objcopy
#   .calls        the list, for WriteNamesHeader.cmake
#   .exported.o   thunks for a library that exports the plain names
#
# THUNKS becomes the archive that gives the calls their plain names within one link.

cmake_minimum_required(VERSION 3.25)

include(${CMAKE_CURRENT_LIST_DIR}/Thunks.cmake)

# The old SDK's cut* calls are in no library of NVIDIA's.
function(list_calls which result)
  execute_process(COMMAND ${NM} --extern-only ${which} --format=just-symbols ${OBJECTS}
                  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" symbols "${symbols}")
  list(FILTER symbols INCLUDE REGEX "^(cu|nv)[a-z]*[A-Z]")
  list(FILTER symbols EXCLUDE REGEX "^cut[A-Z]")
  list(REMOVE_DUPLICATES symbols)
  set(${result} ${symbols} PARENT_SCOPE)
endfunction()

list_calls(--defined-only defined)
list_calls(--undefined-only used)
list(REMOVE_ITEM used ${defined})

write_each(${STEM}.calls "\\0\n" ${defined})
write_each(${STEM}.syms "\\0 unwarp_\\0\n" ${defined} ${used})

assemble_thunks(${STEM}.used.o hidden ${used})
string(REGEX REPLACE "[^;]+" "\nunwarp_\\0 = \\0" aliases "${defined};")
file(WRITE ${STEM}.ld "INPUT(\"${STEM}.used.o\")${aliases}\nVERSION { { local: ${defined}; }; }\n")

assemble_thunks(${STEM}.thunks.o hidden ${defined} ${EXTRA_THUNKS})
file(REMOVE ${THUNKS})
run(${AR} qcsD ${THUNKS} ${STEM}.thunks.o)

assemble_thunks(${STEM}.exported.o weak ${defined})
