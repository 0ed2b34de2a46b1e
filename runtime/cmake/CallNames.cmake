# Keeps our calls apart from NVIDIA's, which one process or one link may hold too.
#
# The libraries are written and compiled with CUDA's names, but export `cudaMalloc` only as
# `unwarp_cudaMalloc`. Programs get there in one of four ways:
#
#   - unwarp_names.h, which every header includes, renames what the headers declare;
#   - a declaration by hand gets a weak, hidden thunk from an archive that `-lcudart` brings along;
#   - libunwarp_plain.so exports the plain names, for dlsym;
#   - a loader, such as libcuda.so.1, passes for NVIDIA's library to programs that were not built here.
#
# All of these are made from the objects' symbols, so a new call or library needs nothing here.

set(UNWARP_NAMES_DIR ${CMAKE_CURRENT_BINARY_DIR}/names)
file(MAKE_DIRECTORY ${UNWARP_NAMES_DIR})
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(UNWARP_JUMP -DJUMP=b)
else()
  set(UNWARP_JUMP -DJUMP=jmp -DJUMP_SUFFIX=@PLT)
endif()

# Run paths lead to by-name/, since in lib64 the loaders would take the place of NVIDIA's libraries.
function(unwarp_offer_by_name file)
  file(MAKE_DIRECTORY ${UNWARP_LIBRARY_DIR}/by-name)
  file(CREATE_LINK ../${file} ${UNWARP_LIBRARY_DIR}/by-name/${file} SYMBOLIC)
endfunction()

# `library` is a shared one, built from the objects of `source`. Further arguments get thunks too.
function(unwarp_rename_calls library source file_stem)
  set(stem ${UNWARP_NAMES_DIR}/${library})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/RenameCalls.cmake)
  add_custom_command(
    TARGET ${library} PRE_LINK
    COMMAND ${CMAKE_COMMAND} "-DOBJECTS=$<TARGET_OBJECTS:${source}>" -DSTEM=${stem}
            -DTHUNKS=${UNWARP_LIBRARY_DIR}/${file_stem}_thunks.a -DEXTRA_THUNKS=${ARGN} ${UNWARP_JUMP}
            -DCOMPILER=${CMAKE_CXX_COMPILER} -DNM=${CMAKE_NM} -DAR=${CMAKE_AR} -P ${script}
    VERBATIM)
  target_link_options(${library} PRIVATE ${stem}.ld)
  set_property(TARGET ${library} APPEND PROPERTY LINK_DEPENDS ${script})
  set_property(GLOBAL APPEND PROPERTY UNWARP_RENAMED_LIBRARIES ${library})
  unwarp_offer_by_name(${file_stem}.so)
endfunction()

# For the static twin of a library whose calls are renamed.
function(unwarp_rename_calls_in_archive archive library)
  add_dependencies(${archive} ${library})
  add_custom_command(
    TARGET ${archive} POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} --redefine-syms=${UNWARP_NAMES_DIR}/${library}.syms
            $<TARGET_FILE:${archive}>
    VERBATIM)
endfunction()

# With a version of their own, these names cannot answer a call that asks for one of NVIDIA's.
function(unwarp_add_plain_names_library library)
  set(stem ${UNWARP_NAMES_DIR}/${library})
  file(GENERATE OUTPUT ${stem}.version CONTENT "UNWARP { global: cu*; nv*; };\n")
  add_custom_command(
    TARGET ${library} POST_BUILD
    COMMAND ${CMAKE_CXX_COMPILER} -shared ${stem}.exported.o -Wl,--version-script=${stem}.version
            -L${UNWARP_LIBRARY_DIR} -l:$<TARGET_FILE_NAME:${library}> -Wl,-rpath,$ORIGIN
            -o ${UNWARP_LIBRARY_DIR}/libunwarp_plain.so
    VERBATIM)
  unwarp_offer_by_name(libunwarp_plain.so)
endfunction()

# `file` gets those of the library's calls whose names begin with a match of `prefix`.
function(unwarp_add_loader library file prefix)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/LinkLoader.cmake)
  add_custom_command(
    TARGET ${library} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DLOADER=${file} -DLIBRARY=$<TARGET_FILE:${library}> -DPREFIX=${prefix}
            -DSTEM=${UNWARP_NAMES_DIR}/${library} -DHEADERS=${UNWARP_RUNTIME_SOURCE_DIR}/include
            ${UNWARP_JUMP} -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${script}
    VERBATIM)
  set_property(TARGET ${library} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()

function(unwarp_add_names_header)
  get_property(libraries GLOBAL PROPERTY UNWARP_RENAMED_LIBRARIES)
  list(TRANSFORM libraries REPLACE "^.+$" "${UNWARP_NAMES_DIR}/\\0.calls" OUTPUT_VARIABLE lists)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteNamesHeader.cmake)
  add_custom_command(
    OUTPUT ${UNWARP_NAMES_HEADER}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${lists}" -DHEADER=${UNWARP_NAMES_HEADER} -P ${script}
    DEPENDS ${libraries} ${script}
    VERBATIM)
  add_custom_target(unwarp_names ALL DEPENDS ${UNWARP_NAMES_HEADER})
endfunction()

# Once every folder has added its library.
cmake_language(DEFER CALL unwarp_add_names_header)
