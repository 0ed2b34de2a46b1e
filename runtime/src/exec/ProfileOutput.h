// A profile as a table, as JSON and as a timeline.
#pragma once

#include <unwarp/launch.h>

#include <span>
#include <string>
#include <vector>

namespace unwarp {

struct KernelTotals {
  std::string Name, File;
  unsigned Line = 0;
  Execution How = Execution::Fibers;
  bool Optimized = false;
  uint64_t Launches = 0, Nanoseconds = 0;
  /// Launches that the kernel's lane loops turned down.
  uint64_t FallbackLaunches = 0;
  /// Launches with fewer blocks than workers, and the shape of the last.
  uint64_t NarrowLaunches = 0, NarrowNanoseconds = 0, NarrowBlocks = 0;
  unsigned Workers = 0;
};

struct WorkTotals {
  std::string Name;
  uint64_t Count = 0, Bytes = 0, Nanoseconds = 0;
};

struct ProfileSummary {
  /// Puts the costliest first.
  void sort();

  std::vector<KernelTotals> Kernels;
  std::vector<WorkTotals> Transfers, Libraries;
};

struct TraceEvent {
  enum class Kind { Kernel, Transfer, Library, RangeBegin, RangeEnd, OverlappingRange, Mark };

  Kind What;
  std::string Name;
  /// The stream of a kernel, a transfer or a library's call; otherwise the host thread.
  uint64_t Track;
  uint64_t Start, Duration;
  std::string Detail;
};

std::string profileTable(const ProfileSummary &Summary);
std::string profileJson(const ProfileSummary &Summary);
/// In the Trace Event format, which Perfetto and Chromium open.
std::string traceJson(std::span<const TraceEvent> Events);

} // namespace unwarp
