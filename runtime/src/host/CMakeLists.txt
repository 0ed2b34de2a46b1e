unwarp_runtime_united_sources(
  Absent.cpp
  Allocations.cpp
  Batches.cpp
  Capture.cpp
  Context.cpp
  DeviceHeap.cpp
  Devices.cpp
  Events.cpp
  ForeignCode.cpp
  GraphMemory.cpp
  Heap.cpp
  Kernels.cpp
  Launch.cpp
  Limits.cpp
  Managed.cpp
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

# These must not see the C++ overloads that their neighbours include.
set_source_files_properties(Absent.cpp PerThreadCalls.cpp TARGET_DIRECTORY unwarp_runtime_objects
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
