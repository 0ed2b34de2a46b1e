# What RenameCalls.cmake and LinkLoader.cmake share.

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Writes `pattern` once for each further argument, which it names as \0.
function(write_each file pattern)
  list(TRANSFORM ARGN REPLACE "^.+$" "${pattern}")
  list(JOIN ARGN "" text)
  file(WRITE ${file} "${text}")
endfunction()

# Each further argument is a call, or else a name, a comma, and the call that the name stands for.
function(assemble_thunks object visibility)
  write_each(${object}.s "thunk \\0\n" ${ARGN})
  file(READ ${object}.s thunks)
  file(WRITE ${object}.s "
.macro thunk name, call
  .section .text.\\name, \"ax\"
  .weak \\name
  .${visibility} \\name
  .type \\name, %function
\\name:
  .ifb \\call
    ${JUMP} unwarp_\\name${JUMP_SUFFIX}
  .else
    ${JUMP} unwarp_\\call${JUMP_SUFFIX}
  .endif
.endm
${thunks}.section .note.GNU-stack, \"\"
")
  run(${COMPILER} -c ${object}.s -o ${object})
endfunction()
