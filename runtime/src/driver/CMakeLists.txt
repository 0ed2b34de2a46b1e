unwarp_runtime_united_sources(
  Contexts.cpp
  Devices.cpp
  EntryPoints.cpp
  Errors.cpp
  Forwarded.cpp
  Graphs.cpp
  Launch.cpp
  Libraries.cpp
  Links.cpp
  Loading.cpp
  Management.cpp
  Memory.cpp
  ModuleImage.cpp
  Modules.cpp
  Pointers.cpp
  Streams.cpp
  Versions.cpp
  VirtualMemory.cpp)

# These must not see the C++ overloads that their neighbours include.
set_source_files_properties(EntryPoints.cpp Forwarded.cpp TARGET_DIRECTORY unwarp_runtime_objects
                            PROPERTIES UNITY_GROUP driver_tables)
