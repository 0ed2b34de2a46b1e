#include "check/Findings.h"

#include "check/Hooks.h"
#include "exec/Checker.h"
#include "host/Output.h"
#include "support/Files.h"
#include "support/Fork.h"
#include "support/Format.h"
#include "support/ProcessWide.h"

#include <unwarp/check_host.h>

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <mutex>
#include <set>

/// For a debugger's breakpoint.
extern "C" [[gnu::noinline]] void unwarp_check_finding(const char *Text) {
  asm volatile("" : : "r"(Text) : "memory");
}

namespace unwarp::check {

struct Findings {
  /// The child of a fork starts afresh.
  void adopt() {
    if (Owner == getpid())
      return;
    Places.clear();
    Printed.clear();
    Owner = getpid();
  }

  void writeReport() {
    if (ReportPath.empty())
      return;
    std::string Path = ReportPath;
    for (size_t At = 0; (At = Path.find("%p", At)) != Path.npos;)
      Path.replace(At, 2, std::to_string(getpid()));
    if (writeWholeFile(std::filesystem::path(Directory) / Path, renderSarif(Printed, Directory)))
      return;
    std::fprintf(stderr, "unwarp: cannot write UNWARP_CHECK_REPORT '%s': %s\n", Path.c_str(),
                 std::strerror(errno));
    ReportPath.clear();
    Failed = getpid();
  }

  std::mutex Lock;
  std::once_flag Started;
  pid_t Owner = getpid();
  /// The process that is to exit with a failure.
  std::atomic<pid_t> Failed = 0;
  std::set<std::set<std::string>> Places;
  std::vector<Finding> Printed;
  std::string ReportPath, Directory;
  bool Halts = false;
};

namespace {

constexpr size_t MaxCallers = 3;

std::string describeSite(Site At) {
  return !At.File ? "unwarp" : At.Line ? format("%s:%u", At.File, At.Line) : At.File;
}

Site firstOf(const std::vector<Site> &Lines) { return Lines.empty() ? Site{} : Lines.front(); }

void conclude(int Status, void *) {
  if (!isForkedChild()) {
    reportUnreadErrors();
    reportLeaks();
    if (Status != 0 && !hasFindings())
      explainFailure(Status);
  }
  if (!hasFindings())
    return;
  if (!isForkedChild())
    flushDeviceOutput();
  std::fflush(nullptr);
  leave(Status);
}

// A handler that is added now runs after every destructor, and so after gcov's.
[[gnu::destructor(101)]] void concludeLast() {
  static constinit std::atomic<bool> IsAdded = false;
  if (isOn() && !IsAdded.exchange(true))
    on_exit(conclude, nullptr);
}

void startOnce(Findings &All) {
  // The handler for the exit must outlast a plugin that holds the runtime.
  if (Dl_info Own; dladdr(reinterpret_cast<void *>(&conclude), &Own))
    dlopen(Own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  loadSuppressions();
  const char *Halt = std::getenv("UNWARP_CHECK_HALT"), *Report = std::getenv("UNWARP_CHECK_REPORT");
  All.Halts = Halt && *Halt && std::strcmp(Halt, "0") != 0;
  All.ReportPath = Report ? Report : "";
  std::error_code Ignored;
  All.Directory = std::filesystem::current_path(Ignored);
  All.writeReport();
  if (hasFindings())
    _exit(1);
  IsOn = true;
}

} // namespace

void start(const char *Header) {
  if (const std::string_view Path = Header ? Header : ""; Path.ends_with("/unwarp/checked_file.h"))
    addLibraryDirectory(Path.substr(0, Path.rfind("/unwarp/")));
  Findings &All = processWide<Findings>();
  std::call_once(All.Started, startOnce, All);
}

bool hasFindings() { return processWide<Findings>().Failed == getpid(); }

void leave(int Status) {
  if (hasFindings()) {
    const Findings &All = processWide<Findings>();
    const size_t Count = std::max<size_t>(All.Owner == getpid() ? All.Printed.size() : 0, 1);
    if (isOn())
      dprintf(STDERR_FILENO, "unwarp: --check found %zu %s\n", Count,
              Count == 1 ? "fault" : "faults");
    Status = Status & 0xff ? Status : 1;
  }
  while (true)
    syscall(SYS_exit_group, Status);
}

void report(Finding Found) {
  const std::vector<Site> Callers = userLines(Found.From);
  const bool IsPlaced = Found.At.File && !(Found.At.Line & InLibrary);
  if (!IsPlaced && !Callers.empty()) {
    if (Found.At.File)
      Found.Notes.push_back({Found.At, "the access is here, in a library"});
    Found.At = Callers.front();
  }
  // A race is the same one from either end.
  std::set<std::string> Place{Kinds[size_t(Found.What)].Code};
  const auto Settle = [&](Site &At) {
    At = {At.File ? intern(At.File) : nullptr, At.Line & ~InLibrary};
    Place.insert(describeSite(At));
  };
  std::erase_if(Found.Notes, [](const Note &Each) { return !Each.At.File; });
  Settle(Found.At);
  for (Note &Each : Found.Notes)
    Settle(Each.At);
  for (size_t I = !IsPlaced; I < std::min(Callers.size(), MaxCallers + 1); ++I)
    Found.Notes.push_back({Callers[I], I == 0 ? "launched here" : "called from here"});
  if (isSuppressed(Found))
    return;

  Findings &All = processWide<Findings>();
  std::unique_lock Guard(All.Lock);
  All.adopt();
  if (!All.Places.insert(Place).second)
    return;
  std::string Text = format("%s: error: %s [%s]\n", describeSite(Found.At).c_str(),
                            Found.Text.c_str(), Kinds[size_t(Found.What)].Code);
  for (const Note &Each : Found.Notes)
    Text += format("%s: note: %s\n", describeSite(Each.At).c_str(), Each.Text.c_str());
  std::fputs(Text.c_str(), stderr);
  All.Failed = getpid();
  All.Printed.push_back(std::move(Found));
  All.writeReport();
  unwarp_check_finding(Text.c_str());
  if (All.Halts) {
    std::fflush(stdout);
    std::abort();
  }
}

Note noteAt(const CallStack *Stack, std::string Text) {
  return {firstOf(userLines(Stack)), std::move(Text)};
}

std::string describeOffset(const void *Address, const void *Start, size_t Size) {
  auto Offset = ptrdiff_t(uintptr_t(Address) - uintptr_t(Start));
  if (Offset < 0)
    return format("%td bytes before", -Offset);
  if (size_t(Offset) >= Size)
    return format("%zu bytes after", size_t(Offset) - Size);
  return format("at offset %td of", Offset);
}

} // namespace unwarp::check

void unwarp::startChecking() { check::start(nullptr); }

void unwarp::noteFailure() {
  auto &All = processWide<check::Findings>();
  All.Failed = getpid();
  if (All.Halts)
    std::abort();
}
