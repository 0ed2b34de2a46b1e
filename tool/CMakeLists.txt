add_executable(unwarp Main.cpp)
target_link_libraries(unwarp PRIVATE unwarpDriver)
set_target_properties(unwarp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
                                        INSTALL_RPATH_USE_LINK_PATH ON)
