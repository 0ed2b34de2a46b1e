#include "host/SystemMemory.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <fcntl.h>
#include <optional>
#include <string>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>

using namespace unwarp;

namespace {

/// Empty if there is no such file. Streams would cost more to set up than all the reading.
std::string readSmallFile(const std::string &Path) {
  int File = open(Path.c_str(), O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return {};
  std::array<char, 4096> Buffer;
  ssize_t Length = read(File, Buffer.data(), Buffer.size());
  close(File);
  return {Buffer.data(), static_cast<size_t>(std::max<ssize_t>(Length, 0))};
}

std::optional<size_t> numberAfter(std::string_view Text, std::string_view Label = "") {
  size_t Place = Text.find(Label);
  if (Place != Text.npos)
    Place = Text.find_first_not_of(' ', Place + Label.size());
  size_t Value = 0;
  if (Place == Text.npos || std::from_chars(&Text[Place], Text.end(), Value).ec != std::errc())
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
    std::optional<size_t> Limit = numberAfter(readSmallFile(Folder + Files.Limit));
    if (Limit && *Limit < Info.Total) {
      // The group's usage counts the page cache too, which would make way.
      std::optional<size_t> Used =
          numberAfter(readSmallFile(Folder + "/memory.stat"), Files.Anonymous);
      if (!Used)
        Used = numberAfter(readSmallFile(Folder + Files.Usage));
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
  std::optional<size_t> FreeKiB = numberAfter(readSmallFile("/proc/meminfo"), "MemAvailable:");
  MemoryInfo Info = {FreeKiB ? std::min(*FreeKiB << 10, Total) : Total, Total};
  std::string Groups = readSmallFile("/proc/self/cgroup");
  for (const GroupFiles &Files : GroupVersions)
    applyGroupLimits(Files, Groups, Info);
  return Info;
}
