// A kernel, a copy or a library's work while it runs under --check.
#pragma once

#include "check/Regions.h"
#include "host/Work.h"

#include <unwarp/operands.h>

#include <set>

namespace unwarp::check {

/// What a block has let other blocks see. Each is a tick, below which its accesses are published.
struct BlockProgress {
  /// Writes need a fence or a lock. For reads, any later flag will do.
  std::atomic<uint16_t> Writes, Reads;
  /// How many grid barriers it has come to, and its ticks at the last two.
  struct Arrivals {
    uint32_t Count;
    uint16_t Last, Previous;
  };
  std::atomic<Arrivals> Grid;
};

class Operation {
public:
  Operation(const Ticket *Turn, const Activity &Starting);
  Operation(const Ticket *Turn, const Kernel &Launched, const LaunchConfiguration &Configuration);
  Operation(const Operation &) = delete;
  Operation &operator=(const Operation &) = delete;
  ~Operation();

  /// Finds a region, which then lasts as long as this does.
  Region *use(const void *Address);

  /// Says where in this work it was found.
  void report(Finding Found, Record By) const;
  /// For an access of this work, and an earlier one of `Other`, which may be this work too.
  void reportRace(const Region &In, const Access &Made, Record Later, const Activity &Other,
                  Record Earlier, bool EarlierWrites);

  const Ticket *const Turn;
  Activity Described;
  /// All work below this serial comes before it.
  const Serial Settled;
  /// For each serial of a kernel.
  std::vector<BlockProgress> Progress;
  std::atomic<bool> HasReleased = false;
  /// It may have synchronized with the host through memory.
  std::atomic<bool> Signals = false;

private:
  void checkDisplaced(Region &In);

  std::mutex Lock;
  std::set<std::shared_ptr<Region>> Used;
  std::set<std::pair<Record, Record>> Reported;
};

/// Like "kernel 'scan', block (1,0,0), thread (0,0,0)" or "a copy".
std::string describeActor(const Activity &In, Record By);
/// The notes that lead to an access of other work.
std::vector<Note> notesOn(const Activity &Other, Record Made, bool Writes, const char *Lacking);

/// These precede the work that they describe.
void checkCopy(const Ticket *Turn, const CopyWork &Copy);
void checkFill(const Ticket *Turn, const FillWork &Fill);
void checkFree(const Ticket *Turn, char *Base, size_t Size);

/// The operands that this thread has declared since it last queued a library's work.
std::vector<Operand> takeOperands();
/// Runs a library's work, unless an operand is unsafe to use.
void runLibraryWork(const Ticket *Turn, const char *Library, std::span<const Operand> Operands,
                    const std::function<void()> &Body);
/// The same for work that a library does on the calling thread, for as long as the result lives.
std::shared_ptr<void> beginWorkOnCaller(Stream &Target, const char *Library, const void *Callers);

} // namespace unwarp::check
