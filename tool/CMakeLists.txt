add_executable(unwarp Main.cpp)
target_link_libraries(unwarp PRIVATE unwarpDriver)
set_target_properties(unwarp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
                                        INSTALL_RPATH_USE_LINK_PATH ON)

# For tests, so it is not installed.
if(UNWARP_TESTS)
  add_executable(unwarp-opt Opt.cpp)
  target_link_libraries(unwarp-opt PRIVATE unwarpPipeline)
  set_target_properties(unwarp-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
