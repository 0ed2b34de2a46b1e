unwarp_runtime_united_sources(
  Allocations.cpp
  Context.cpp
  DeviceHeap.cpp
  Devices.cpp
  Events.cpp
  ForeignCode.cpp
  Heap.cpp
  Kernels.cpp
  Launch.cpp
  Memory.cpp
  MoveBytes.cpp
  Output.cpp
  PerThreadCalls.cpp
  Pools.cpp
  Properties.cpp
  PtxRegisters.cpp
  Scheduler.cpp
  Sides.cpp
  Status.cpp
  Streams.cpp
  Symbols.cpp
  Transfers.cpp
  Variables.cpp
  Work.cpp)

# It must not see the C++ overloads that its neighbours include.
set_source_files_properties(PerThreadCalls.cpp TARGET_DIRECTORY unwarp_runtime_objects
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
