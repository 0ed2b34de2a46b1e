# One static library per stage. A stage may depend only on the stages listed before it.
function(unwarp_add_stage name)
  cmake_parse_arguments(PARSE_ARGV 1 STAGE "" "" "DEPENDS")
  add_library(unwarp${name} STATIC ${STAGE_UNPARSED_ARGUMENTS})
  list(TRANSFORM STAGE_DEPENDS PREPEND unwarp)
  target_include_directories(unwarp${name} PUBLIC ${PROJECT_SOURCE_DIR}/lib)
  target_include_directories(unwarp${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_link_libraries(unwarp${name} PUBLIC ${STAGE_DEPENDS} LLVM)
endfunction()

foreach(stage Support Frontend Host Fallback IR Import Target Analysis Transforms Schedule Vectorize Pipeline Emit
    Report Driver)
  add_subdirectory(${stage})
endforeach()
