# The run-time half of --check.
target_sources(unwarp_runtime_objects PRIVATE Checker.cpp Findings.cpp GlobalMemory.cpp
                                              Ordering.cpp SharedChecker.cpp TrackedMemory.cpp)
