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
          Solitude.cpp
          Warp.cpp
          WorkerMemory.cpp
          Workers.cpp)

# A fault jumps from one stack to another, which the fortified longjmp takes for an error.
target_compile_options(unwarp_runtime_objects PRIVATE -U_FORTIFY_SOURCE)

# Programs need no Boost: the shared runtime takes in the few routines that it uses, and the static
# one brings their archive along.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context GLOBAL)
target_link_libraries(unwarp_runtime_objects PUBLIC Boost::context)
