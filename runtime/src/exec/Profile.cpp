// UNWARP_PROFILE=1 prints a table at exit, and UNWARP_PROFILE=FILE.json writes it for the HTML
// report too. UNWARP_TRACE=FILE writes a timeline.
#include "Profile.h"

#include "GridRun.h"
#include "ProfileOutput.h"
#include "support/Clock.h"
#include "support/Files.h"
#include "support/Fork.h"
#include "support/ProcessWide.h"

#include <unwarp/profile.h>

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string_view>
#include <unordered_map>

namespace unwarp {
namespace {

// About 100 MB. A longer run keeps its totals, and the start of its timeline.
constexpr size_t MostEvents = 1'000'000;

std::string environment(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value && std::string_view(Value) != "0" ? Value : "";
}

/// Each `%p` in the path stands for the process's id, so that MPI ranks keep their files apart.
void writeOutput(std::string Path, const std::string &Text) {
  for (size_t At = Path.find("%p"); At != std::string::npos; At = Path.find("%p", At))
    Path.replace(At, 2, std::to_string(getpid()));
  if (!writeWholeFile(Path, Text))
    std::fprintf(stderr, "unwarp: cannot write '%s': %s\n", Path.c_str(), std::strerror(errno));
}

struct Profiler {
  void record(TraceEvent Event) {
    if (TracePath.empty())
      return;
    if (Events.size() < MostEvents)
      Events.push_back(std::move(Event));
    else
      ++DroppedEvents;
  }

  std::string Setting = environment("UNWARP_PROFILE"), TracePath = environment("UNWARP_TRACE");
  std::mutex Lock;
  std::map<std::tuple<std::string, std::string, unsigned>, KernelTotals, std::less<>> Kernels;
  std::map<std::string, WorkTotals> Transfers, Libraries;
  std::vector<TraceEvent> Events;
  size_t DroppedEvents = 0;
  std::unordered_map<uint64_t, TraceEvent> OpenRanges;
};

Profiler &profiler() { return processWide<Profiler>(); }

constinit std::atomic<bool> Used = false;
constinit std::atomic<uint64_t> LastRange = 0;
constinit thread_local int RangeDepth = 0;

// Runs after the program's static destructors and exit handlers.
[[gnu::destructor]] void writeProfile() {
  if (!Used || isForkedChild())
    return;
  Profiler &All = profiler();
  std::scoped_lock Guard(All.Lock);
  ProfileSummary Summary;
  for (const auto &Each : All.Kernels)
    Summary.Kernels.push_back(Each.second);
  for (const auto &Each : All.Transfers)
    Summary.Transfers.push_back(Each.second);
  for (const auto &Each : All.Libraries)
    Summary.Libraries.push_back(Each.second);
  Summary.sort();

  if (!All.Setting.empty())
    std::fputs(profileTable(Summary).c_str(), stderr);
  if (All.Setting.ends_with(".json"))
    writeOutput(All.Setting, profileJson(Summary));
  if (!All.TracePath.empty())
    writeOutput(All.TracePath, traceJson(All.Events));
  if (All.DroppedEvents)
    std::fprintf(stderr, "unwarp: the trace holds the first %zu events, and lacks %zu more\n",
                 MostEvents, All.DroppedEvents);
}

TraceEvent hostEvent(TraceEvent::Kind Kind, const char *Name) {
  return {Kind, Name ? Name : "", uint64_t(gettid()), nanosecondsNow(), 0, {}};
}

void recordOnHost(TraceEvent::Kind Kind, const char *Name) {
  if (!profiling())
    return;
  std::scoped_lock Guard(profiler().Lock);
  profiler().record(hostEvent(Kind, Name));
}

std::string describe(Extent Size) { return unwarp::describe(uint3{Size.x, Size.y, Size.z}); }

} // namespace

bool profiling() {
  static const bool Enabled = Used = !profiler().Setting.empty() || !profiler().TracePath.empty();
  return Enabled;
}

void profileLaunch(const GridRun &Run, unsigned Workers, uint64_t Start) {
  uint64_t Duration = nanosecondsNow() - Start;
  const Kernel &Launched = Run.Launched;
  Profiler &All = profiler();
  std::scoped_lock Guard(All.Lock);

  // By name, since a kernel's module may be unloaded, and a template may be in several files.
  auto Found = All.Kernels.find(
      std::tuple(std::string_view(Launched.Name), std::string_view(Launched.File), Launched.Line));
  if (Found == All.Kernels.end()) {
    KernelTotals First{Launched.Name, Launched.File, Launched.Line};
    Found = All.Kernels.emplace(std::tuple(First.Name, First.File, First.Line), First).first;
  }
  KernelTotals &Totals = Found->second;
  Totals.Optimized = Launched.Optimized;
  Totals.How = Launched.How;
  ++Totals.Launches;
  Totals.Nanoseconds += Duration;
  if (Launched.Select && !Run.Lowered)
    ++Totals.FallbackLaunches;
  if (Run.Blocks < Workers && !Launched.CallsHost) {
    Totals.NarrowNanoseconds += Duration;
    ++Totals.NarrowLaunches;
    Totals.NarrowBlocks = Run.Blocks;
    Totals.Workers = Workers;
  }
  if (!All.TracePath.empty())
    All.record({TraceEvent::Kind::Kernel, Launched.Name, Run.Options.StreamId, Start, Duration,
                "grid " + describe(Run.Shape.GridDim) + ", block " + describe(Run.Shape.BlockDim)});
}

ProfiledWork::ProfiledWork(const char *Name, size_t Bytes, uint64_t StreamId)
    : Name(Name), Bytes(Bytes), StreamId(StreamId), Start(profiling() ? nanosecondsNow() : 0) {}

ProfiledWork::~ProfiledWork() {
  if (!Start)
    return;
  uint64_t Duration = nanosecondsNow() - Start;
  std::scoped_lock Guard(profiler().Lock);
  WorkTotals &Totals = (Bytes ? profiler().Transfers : profiler().Libraries)[Name];
  Totals.Name = Name;
  ++Totals.Count;
  Totals.Bytes += Bytes;
  Totals.Nanoseconds += Duration;
  profiler().record({Bytes ? TraceEvent::Kind::Transfer : TraceEvent::Kind::Library, Name, StreamId,
                     Start, Duration, Bytes ? std::to_string(Bytes) + " bytes" : ""});
}

} // namespace unwarp

using namespace unwarp;

int unwarpPushRange(const char *Name) {
  recordOnHost(TraceEvent::Kind::RangeBegin, Name);
  return RangeDepth++;
}

int unwarpPopRange() {
  if (RangeDepth == 0)
    return -1;
  recordOnHost(TraceEvent::Kind::RangeEnd, nullptr);
  return --RangeDepth;
}

uint64_t unwarpStartRange(const char *Name) {
  uint64_t Range = ++LastRange;
  if (profiling()) {
    std::scoped_lock Guard(profiler().Lock);
    profiler().OpenRanges.emplace(Range, hostEvent(TraceEvent::Kind::OverlappingRange, Name));
  }
  return Range;
}

void unwarpEndRange(uint64_t Range) {
  if (!profiling())
    return;
  std::scoped_lock Guard(profiler().Lock);
  if (auto Open = profiler().OpenRanges.extract(Range)) {
    Open.mapped().Duration = nanosecondsNow() - Open.mapped().Start;
    profiler().record(std::move(Open.mapped()));
  }
}

void unwarpMark(const char *Name) { recordOnHost(TraceEvent::Kind::Mark, Name); }
