// What the checkers of kernels and of libraries' work share.
#pragma once

#include "check/GlobalChecker.h"

namespace unwarp::check {

/// Where one place's last access lay, since its next one most likely lies there too.
struct alignas(64) Shortcut {
  /// `Paged` is global memory that the host may use too.
  enum Way : unsigned char { Slow, Unchecked, Global, Paged, Shared };

  bool holds(const Access &Made) const { return Range.holds(Made.Address, Made.Size); }
  void leadTo(Way By, char *Start, size_t Size, void *History, Region *In = nullptr) {
    Range = {Start, Size, In};
    Leads = By;
    Cells = History;
  }

  const Place *For = nullptr;
  Window Range;
  /// Those of the range's first word.
  void *Cells = nullptr;
  Record Bits = 0;
  Way Leads = Slow;
  /// How often in a row it has moved up through the host's memory.
  unsigned Steps = 0;
};

class AccessChecker {
public:
  void workStarts(Operation &Starting) {
    Global.workStarts(Starting);
    for (Shortcut &Each : Shortcuts)
      Each.For = nullptr;
  }

  /// It may still be another place's.
  Shortcut &shortcutFor(const Place &At) {
    return Shortcuts[uintptr_t(&At) / alignof(Place) % Shortcuts.size()];
  }

  /// Returns whether the access is safe to make.
  bool checkGlobal(const Access &Made, Shortcut &Way, unsigned Rank);

  Ordering Order;
  GlobalChecker Global{Order};

private:
  std::array<Shortcut, 256> Shortcuts;
};

/// Follows the work of a library on this thread, whose loops are like kernels.
class LibraryChecker : public AccessChecker {
public:
  /// The stack below `Callers` is the work's own.
  LibraryChecker(const Ticket *Turn, const char *Library, const void *Callers);
  LibraryChecker(const LibraryChecker &) = delete;
  LibraryChecker &operator=(const LibraryChecker &) = delete;
  ~LibraryChecker();

  void beginLoop(uint64_t Items);
  void beginItem(uint64_t Item);
  void endLoop();
  bool check(const Access &Made, Shortcut &Way);

  unsigned Rank = 0, Depth = 0;
  bool MayUseHost = false;

private:
  void checkHostAccess(const Access &Made, Shortcut &Way);
  void begin(Activity::Form Is, uint64_t Blocks);

  const Ticket *Turn;
  const char *Library, *Callers;
  LibraryChecker *Outer;
  std::optional<Operation> Current;
  uint64_t BlockNumber = 0;
};

inline constinit thread_local LibraryChecker *CurrentLibrary
    __attribute__((tls_model("initial-exec"))) = nullptr;

/// Whether some checked thread has stored or started since a block that waits last looked.
inline constinit std::atomic<bool> Active = false;

inline void noteActivity() {
  if (!Active.load(std::memory_order_relaxed))
    Active.store(true, std::memory_order_relaxed);
}

/// For a finding of the running thread, or of the library's running item.
void reportHere(Finding Found);

} // namespace unwarp::check
