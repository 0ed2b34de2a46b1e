#include "check/Findings.h"

#include "exec/Checker.h"
#include "host/Output.h"
#include "support/Fork.h"
#include "support/Format.h"
#include "support/ProcessWide.h"

#include <unistd.h>

#include <mutex>
#include <set>

namespace unwarp {
namespace {

struct Reported {
  std::mutex Lock;
  std::set<std::set<std::string>> Places;
};

constinit std::atomic<unsigned> Findings = 0;

// The lowest priority runs last, after the program's own clean-up and the profile.
[[gnu::destructor(101)]] void failAtExit() {
  if (unsigned Count = Findings; Count && !isForkedChild()) {
    flushDeviceOutput();
    std::fflush(nullptr);
    std::fprintf(stderr, "unwarp: --check found %u %s\n", Count, Count == 1 ? "fault" : "faults");
    _exit(1);
  }
}

} // namespace

void noteFailure() {
  unsigned None = 0;
  Findings.compare_exchange_strong(None, 1);
}

void check::report(const Finding &Found) {
  const Block &In = *Found.By.Owner->Owner;
  std::string Notes;
  // A race is the same one from either end.
  std::set<std::string> Place{Found.Kind, format("%s:%u", Found.At.File, Found.At.Line)};
  for (const Note &Each : Found.Notes) {
    Notes += format("%s:%u: note: %s\n", Each.At.File, Each.At.Line, Each.Text.c_str());
    Place.insert(format("%s:%u", Each.At.File, Each.At.Line));
  }
  auto &Earlier = processWide<Reported>();
  std::scoped_lock Guard(Earlier.Lock);
  if (!Earlier.Places.insert(Place).second)
    return;
  ++Findings;
  std::fprintf(stderr, "%s:%u: error: in kernel '%s', block %s, thread %s: %s [%s]\n%s",
               Found.At.File, Found.At.Line, In.Run->Launched.Name, describe(In.Index).c_str(),
               describe(Found.By.Index).c_str(), Found.Text.c_str(), Found.Kind, Notes.c_str());
}

std::string check::describeAccess(size_t Size, unsigned How) {
  return format("%zu-byte %s", Size, How & Atomic ? "atomic" : How & Writes ? "write" : "read");
}

std::string check::describeOffset(const void *Address, const void *Start, size_t Size) {
  auto Offset = ptrdiff_t(uintptr_t(Address) - uintptr_t(Start));
  if (Offset < 0)
    return format("%td bytes before", -Offset);
  if (size_t(Offset) >= Size)
    return format("%zu bytes after", size_t(Offset) - Size);
  return format("at offset %td of", Offset);
}

} // namespace unwarp
