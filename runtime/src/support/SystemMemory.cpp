#include "support/SystemMemory.h"

#include "support/Files.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>

using namespace unwarp;

namespace {

std::optional<size_t> numberInFile(const std::string &Path, std::string_view Label = "") {
  const std::string Text = readWholeFile(Path).value_or("");
  size_t Place = Text.find(Label);
  if (Place != Text.npos)
    Place = Text.find_first_not_of(' ', Place + Label.size());
  size_t Value = 0;
  if (Place == Text.npos ||
      std::from_chars(&Text[Place], Text.data() + Text.size(), Value).ec != std::errc())
    return std::nullopt;
  return Value;
}

struct GroupFiles {
  const char *Controller, *Root, *Limit, *Usage, *Anonymous;
};

constexpr GroupFiles GroupVersions[] = {
    {"0::", "/sys/fs/cgroup", "/memory.max", "/memory.current", "anon "},
    {":memory:", "/sys/fs/cgroup/memory", "/memory.limit_in_bytes", "/memory.usage_in_bytes",
     "total_rss "}};

/// Applies the limits of the process's control group and of those above it.
void applyGroupLimits(const GroupFiles &Files, const std::string &Groups, MemoryInfo &Info) {
  size_t Start = Groups.find(Files.Controller);
  if (Start == Groups.npos)
    return;
  Start += std::string_view(Files.Controller).size();
  std::string Group = Groups.substr(Start, Groups.find('\n', Start) - Start);
  while (true) {
    std::string Folder = Files.Root + Group;
    std::optional<size_t> Limit = numberInFile(Folder + Files.Limit);
    if (Limit && *Limit < Info.Total) {
      // The group's usage counts the page cache too, which would make way.
      std::optional<size_t> Used = numberInFile(Folder + "/memory.stat", Files.Anonymous);
      if (!Used)
        Used = numberInFile(Folder + Files.Usage);
      Info.Total = *Limit;
      Info.Free = std::min(Info.Free, *Limit - std::min(*Limit, Used.value_or(0)));
    }
    size_t Slash = Group.rfind('/');
    if (Slash == Group.npos)
      return;
    Group.resize(Slash);
  }
}

} // namespace

void unwarp::preferHugePages(void *Start, size_t Size) {
  size_t Skipped = -reinterpret_cast<uintptr_t>(Start) % HugePage;
  if (Size >= Skipped + HugePage)
    madvise(static_cast<char *>(Start) + Skipped, (Size - Skipped) / HugePage * HugePage,
            MADV_HUGEPAGE);
}

MemoryInfo unwarp::systemMemory() {
  size_t Total = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::optional<size_t> FreeKiB = numberInFile("/proc/meminfo", "MemAvailable:");
  MemoryInfo Info = {FreeKiB ? std::min(*FreeKiB << 10, Total) : Total, Total};
  std::string Groups = readWholeFile("/proc/self/cgroup").value_or("");
  for (const GroupFiles &Files : GroupVersions)
    applyGroupLimits(Files, Groups, Info);
  return Info;
}
