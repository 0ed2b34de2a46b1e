# How a grid runs.

target_sources(
  unwarp_runtime_objects
  PRIVATE Block.cpp
          Fault.cpp
          Fiber.cpp
          FiberScheduler.cpp
          FloatMode.cpp
          Grid.cpp
          GridRun.cpp
          HostThreads.cpp
          LaunchRecord.cpp
          PendingSums.cpp
          Primitives.cpp
          Profile.cpp
          ProfileOutput.cpp
          Registry.cpp
          SharedArena.cpp
          Warp.cpp
          WorkerMemory.cpp
          Workers.cpp)

# A fault jumps from one stack to another, which the fortified longjmp takes for an error.
target_compile_options(unwarp_runtime_objects PRIVATE -U_FORTIFY_SOURCE)

# The runtime takes in Boost.Context's three assembly routines, so that programs need no Boost.
find_path(UNWARP_BOOST_INCLUDE_DIR boost/context/detail/fcontext.hpp REQUIRED)
find_library(UNWARP_BOOST_CONTEXT_ARCHIVE libboost_context.a REQUIRED)
target_include_directories(unwarp_runtime_objects SYSTEM PRIVATE ${UNWARP_BOOST_INCLUDE_DIR})

set(members ${CMAKE_CURRENT_BINARY_DIR}/boost_context)
if(NOT EXISTS ${members})
  file(MAKE_DIRECTORY ${members})
  execute_process(COMMAND ${CMAKE_AR} x ${UNWARP_BOOST_CONTEXT_ARCHIVE}
                  WORKING_DIRECTORY ${members} COMMAND_ERROR_IS_FATAL ANY)
endif()
file(GLOB routines ${members}/make_*.o ${members}/jump_*.o ${members}/ontop_*.o)
target_sources(unwarp_runtime_objects INTERFACE ${routines})
