# The run-time half of --check.
unwarp_runtime_united_sources(
  Accesses.cpp
  BlockChecker.cpp
  CallStacks.cpp
  Errors.cpp
  Findings.cpp
  GlobalChecker.cpp
  HostGuard.cpp
  Leaks.cpp
  Operands.cpp
  Operation.cpp
  Ordering.cpp
  Records.cpp
  Regions.cpp
  Sarif.cpp
  SharedChecker.cpp
  Suppressions.cpp
  Timelines.cpp
  TrackedMemory.cpp)

# The runtime takes in GCC's libbacktrace, which finds the lines of host code.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libbacktrace.a
                OUTPUT_VARIABLE archive OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET archive PARENT_PATH archive_directory)

set(members ${CMAKE_CURRENT_BINARY_DIR}/backtrace)
if(NOT EXISTS ${members})
  file(MAKE_DIRECTORY ${members})
  execute_process(COMMAND ${CMAKE_AR} x ${archive}
                  WORKING_DIRECTORY ${members} COMMAND_ERROR_IS_FATAL ANY)
  # Its neighbours are GCC's own headers, which another compiler must not see.
  file(COPY ${archive_directory}/include/backtrace.h DESTINATION ${members})
endif()
file(GLOB routines ${members}/*.o)
target_sources(unwarp_runtime_objects INTERFACE ${routines})
target_include_directories(unwarp_runtime_objects SYSTEM PRIVATE ${members})
