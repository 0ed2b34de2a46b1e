// What the checkers of kernels and of libraries' work share.
#pragma once

#include "check/GlobalChecker.h"

namespace unwarp::check {

/// Whether some checked thread has stored or started since a block that waits last looked.
inline constinit bool Active = false;

/// `First` is the shadow of the range's first word.
template <class Shadow = Cell>
void leadTo(Shortcut &Way, Shortcut::Way By, const Window &Range, Shadow *First = nullptr) {
  Way.Range = Range;
  Way.Leads = By;
  Way.Origin = uintptr_t(First) - uintptr_t(Range.Start) * (sizeof(Shadow) / WordSize);
  Way.Reach = 0;
}

class AccessChecker {
public:
  void workStarts(Operation &Starting) {
    Global.workStarts(Starting);
    for (Shortcut &Each : State.Shortcuts)
      Each.For = nullptr;
  }

  /// It may still be another place's.
  Shortcut &shortcutFor(const Place &At) { return State.Shortcuts[At.Slot]; }
  /// Lets the place's inlined test settle as much of the shortcut's range as it may.
  void extendReach(Shortcut &Way, const Place &At) const;

  /// Returns whether the access is safe to make.
  bool checkGlobal(const Access &Made, Shortcut &Way, unsigned Rank);

  BlockState State{.Times = {}, .Active = &Active, .Shortcuts = {}};
  Ordering Order{State.Times};
  GlobalChecker Global{Order};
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
  void beginItem(uint64_t Number);
  void endLoop();
  bool check(const Access &Made, Shortcut &Way);

  unsigned rank() const { return rankOf(Item.Rank); }

  ThreadState Item{.Block = &State};
  unsigned Depth = 0;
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

/// For a finding of the running thread, or of the library's running item.
void reportHere(Finding Found);

} // namespace unwarp::check
