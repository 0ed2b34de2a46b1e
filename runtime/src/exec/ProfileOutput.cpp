#include "ProfileOutput.h"

#include "Grid.h"
#include "support/Format.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <set>

namespace unwarp {
namespace {

// Launches shorter than this would not be shared out anyway.
constexpr uint64_t NarrowLaunchWorthNoting = 20'000;

/// `Value / 10^Places`, with a point whatever the program's locale is.
std::string decimal(uint64_t Value, int Places) {
  std::string Digits = format("%0*" PRIu64, Places + 1, Value);
  return Digits.insert(Digits.size() - Places, ".");
}

std::string bytes(uint64_t Count) {
  return Count < 1'000'000 ? std::to_string(Count) + " bytes" : decimal(Count / 100'000, 1) + " MB";
}

/// The length of the well-formed UTF-8 sequence at the start of `Text`, or 0.
size_t sequenceLength(std::string_view Text) {
  auto Byte = [&](size_t I) { return I < Text.size() ? static_cast<unsigned char>(Text[I]) : 0; };
  int Lead = Byte(0);
  size_t Length = Lead > 0xf4 ? 0 : Lead >= 0xf0 ? 4 : Lead >= 0xe0 ? 3 : Lead >= 0xc2 ? 2 : 0;
  for (size_t I = 1; I < Length; ++I)
    if ((Byte(I) & 0xc0) != 0x80)
      return 0;
  return Length;
}

/// Bytes that are not UTF-8 are taken as Latin-1.
std::string jsonString(std::string_view Text) {
  std::string Out = "\"";
  while (!Text.empty()) {
    auto Byte = static_cast<unsigned char>(Text.front());
    size_t Length = Byte < 0x80 ? Byte >= ' ' && Byte != '"' && Byte != '\\' : sequenceLength(Text);
    Out += Length ? std::string(Text.substr(0, Length)) : format("\\u%04x", Byte);
    Text.remove_prefix(std::max<size_t>(Length, 1));
  }
  return Out + '"';
}

template <class Items, class Print> std::string jsonList(const Items &All, Print Each) {
  std::string Out = "[";
  for (const auto &Item : All)
    Out += (Out.size() > 1 ? ",\n" : "\n") + Each(Item);
  return Out + "\n]";
}

const char *verdict(const KernelTotals &Kernel) {
  if (!Kernel.Optimized)
    return "not optimized";
  return Kernel.How == Execution::LaneLoops ? "optimized" : "optimized (scalar)";
}

std::string notes(const KernelTotals &Kernel) {
  std::string Out, Head = format("%s:%u: note: kernel '%s' ", Kernel.File.c_str(), Kernel.Line,
                                 Kernel.Name.c_str());
  if (Kernel.NarrowNanoseconds > Kernel.NarrowLaunches * NarrowLaunchWorthNoting)
    Out +=
        Head + format("had too few blocks in %" PRIu64 " of %" PRIu64 " launches (%" PRIu64
                      " for %u cores); a block runs on one core\n",
                      Kernel.NarrowLaunches, Kernel.Launches, Kernel.NarrowBlocks, Kernel.Workers);
  if (Kernel.FallbackLaunches)
    Out += Head +
           format("ran without its lane loops in %" PRIu64 " of %" PRIu64 " launches, %s\n",
                  Kernel.FallbackLaunches, Kernel.Launches,
                  allowsLaneLoops() ? "whose shape they do not cover" : "as UNWARP_LOWERING asks");
  return Out;
}

// Streams and host threads are shown as two processes.
constexpr int DeviceProcess = 1, HostProcess = 2;

bool isOnStream(const TraceEvent &Event) {
  return Event.What == TraceEvent::Kind::Kernel || Event.What == TraceEvent::Kind::Transfer ||
         Event.What == TraceEvent::Kind::Library;
}

std::string label(const char *What, int Process, uint64_t Track, const std::string &Name) {
  return format(R"({"ph":"M","name":"%s_name","pid":%d,"tid":%)" PRIu64 R"(,"args":{"name":"%s"}})",
                What, Process, Track, Name.c_str());
}

std::string eventJson(const TraceEvent &Event, uint64_t Origin, size_t Number) {
  auto Phase = [&](char Letter, const char *Category, uint64_t Time, const std::string &More = "") {
    // Track 0 means "the process" to a viewer.
    return format(R"({"ph":"%c","cat":"%s","name":%s,"pid":%d,"tid":%)" PRIu64 R"(,"ts":%s%s})",
                  Letter, Category, jsonString(Event.Name).c_str(),
                  isOnStream(Event) ? DeviceProcess : HostProcess, Event.Track + isOnStream(Event),
                  decimal(Time - Origin, 3).c_str(), More.c_str());
  };
  switch (Event.What) {
  case TraceEvent::Kind::Kernel:
  case TraceEvent::Kind::Transfer:
    return Phase('X', Event.What == TraceEvent::Kind::Kernel ? "kernel" : "transfer", Event.Start,
                 R"(,"dur":)" + decimal(Event.Duration, 3) + R"(,"args":{"size":)" +
                     jsonString(Event.Detail) + "}");
  case TraceEvent::Kind::Library:
    return Phase('X', "library", Event.Start, R"(,"dur":)" + decimal(Event.Duration, 3));
  case TraceEvent::Kind::RangeBegin:
    return Phase('B', "nvtx", Event.Start);
  case TraceEvent::Kind::RangeEnd:
    return Phase('E', "nvtx", Event.Start);
  case TraceEvent::Kind::OverlappingRange:
    return Phase('b', "nvtx", Event.Start, format(R"(,"id":%zu)", Number)) + ",\n" +
           Phase('e', "nvtx", Event.Start + Event.Duration, format(R"(,"id":%zu)", Number));
  case TraceEvent::Kind::Mark:
    break;
  }
  return Phase('i', "nvtx", Event.Start);
}

} // namespace

void ProfileSummary::sort() {
  std::ranges::stable_sort(Kernels, std::greater(), &KernelTotals::Nanoseconds);
  std::ranges::stable_sort(Transfers, std::greater(), &WorkTotals::Nanoseconds);
  std::ranges::stable_sort(Libraries, std::greater(), &WorkTotals::Nanoseconds);
}

std::string profileTable(const ProfileSummary &Summary) {
  uint64_t Total = 1;
  for (const KernelTotals &Each : Summary.Kernels)
    Total += Each.Nanoseconds;
  for (const auto *List : {&Summary.Libraries, &Summary.Transfers})
    for (const WorkTotals &Each : *List)
      Total += Each.Nanoseconds;
  auto Row = [&](uint64_t Nanoseconds, uint64_t Count, const char *Verdict,
                 const std::string &Name) {
    return format("%12s %5s%% %10" PRIu64 " %12s  %-18s  %s\n",
                  decimal(Nanoseconds / 1000, 3).c_str(),
                  decimal((Nanoseconds * 1000 + Total / 2) / Total, 1).c_str(), Count,
                  decimal(Nanoseconds / Count / 100, 1).c_str(), Verdict, Name.c_str());
  };

  std::string Out = format("unwarp profile\n%12s %6s %10s %12s  %-18s  %s\n", "time (ms)", "share",
                           "launches", "each (us)", "verdict", "kernel");
  for (const KernelTotals &Each : Summary.Kernels)
    Out += Row(Each.Nanoseconds, Each.Launches, verdict(Each),
               format("%s (%s:%u)", Each.Name.c_str(), Each.File.c_str(), Each.Line));
  for (const WorkTotals &Each : Summary.Libraries)
    Out += Row(Each.Nanoseconds, Each.Count, "", "[" + Each.Name + "]");
  for (const WorkTotals &Each : Summary.Transfers)
    Out += Row(Each.Nanoseconds, Each.Count, "", "[" + Each.Name + ", " + bytes(Each.Bytes) + "]");
  for (const KernelTotals &Each : Summary.Kernels)
    Out += notes(Each);
  return Out;
}

std::string profileJson(const ProfileSummary &Summary) {
  std::string Kernels = jsonList(Summary.Kernels, [](const KernelTotals &Each) {
    return format(
        R"({"name":%s,"file":%s,"line":%u,"optimized":%s,"launches":%)" PRIu64 R"(,"seconds":%s})",
        jsonString(Each.Name).c_str(), jsonString(Each.File).c_str(), Each.Line,
        Each.Optimized ? "true" : "false", Each.Launches, decimal(Each.Nanoseconds, 9).c_str());
  });
  std::string Transfers = jsonList(Summary.Transfers, [](const WorkTotals &Each) {
    return format(R"({"name":%s,"count":%)" PRIu64 R"(,"bytes":%)" PRIu64 R"(,"seconds":%s})",
                  jsonString(Each.Name).c_str(), Each.Count, Each.Bytes,
                  decimal(Each.Nanoseconds, 9).c_str());
  });
  std::string Libraries = jsonList(Summary.Libraries, [](const WorkTotals &Each) {
    return format(R"({"name":%s,"count":%)" PRIu64 R"(,"seconds":%s})",
                  jsonString(Each.Name).c_str(), Each.Count, decimal(Each.Nanoseconds, 9).c_str());
  });
  return R"({"version":1,"kernels":)" + Kernels + R"(,"transfers":)" + Transfers +
         R"(,"libraries":)" + Libraries + "}\n";
}

std::string traceJson(std::span<const TraceEvent> Events) {
  std::vector<std::string> Lines = {label("process", DeviceProcess, 0, "Device"),
                                    label("process", HostProcess, 0, "Host")};
  uint64_t Origin = UINT64_MAX;
  std::set<uint64_t> Streams;
  for (const TraceEvent &Each : Events) {
    Origin = std::min(Origin, Each.Start);
    if (isOnStream(Each) && Streams.insert(Each.Track).second)
      Lines.push_back(
          label("thread", DeviceProcess, Each.Track + 1,
                Each.Track ? "stream " + std::to_string(Each.Track) : "default stream"));
  }
  for (const TraceEvent &Each : Events)
    Lines.push_back(eventJson(Each, Origin, Lines.size()));
  return R"({"traceEvents":)" + jsonList(Lines, std::identity()) + "}\n";
}

} // namespace unwarp
