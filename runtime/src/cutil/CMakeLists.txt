unwarp_runtime_united_sources(Checks.cpp CommandLines.cpp Comparisons.cpp Files.cpp Timers.cpp)
