// Follows one block under --check: passes its accesses on, and checks how its threads meet.
#pragma once

#include "check/Accesses.h"
#include "check/SharedChecker.h"
#include "exec/HostThreads.h"

namespace unwarp::check {

class BlockChecker final : public BlockObserver, public AccessChecker {
public:
  struct State {
    const Call *Innermost = nullptr;
    /// Its last volatile or atomic read.
    Site Poll{};
    /// What its recursion would take of a GPU's stack.
    size_t StackBytes = 0;
    /// It has passed a `return` since it last met other threads.
    bool Returned = false;
  };

  explicit BlockChecker(Block &Checked) : Checked(Checked), Shared(Checked, Order, Global) {}

  State &stateOf(const Thread &Of) { return States[Of.Rank]; }

  void launchStarts();
  void blockStarts() override;
  void sharedMemoryUsed() override { Shared.variablesAdded(); }
  void blockWaitsForGrid() override { Global.arriveAtGridBarrier(); }
  void blockMeets() override;
  void threadsMeet(const ThreadSet &Members) override { Order.meet(Members); }
  void lanesMeet(const Warp &In, LaneMask Group) override;

  /// Returns whether the access is safe to make.
  bool check(const Thread &By, const Access &Made, Shortcut &Way);
  void release(const Thread &By, bool ToOtherBlocks);
  /// Reports a thread that polls memory, if there is one.
  bool reportEndlessWait(double Seconds);

  Block &Checked;
  SharedChecker Shared;

private:
  Window argumentAt(const Access &Made) const;
  const Call *meetingOf(const Thread &Of);
  bool ranOffTheEnd(const Thread &Of);
  void checkBarrier();
  std::string maskFault(const Warp &In, LaneMask Group, unsigned Lane);
  void checkMask(const Warp &In, LaneMask Group);

  std::vector<State> States;
};

inline BlockChecker *checkerOf(const Block &Checked) {
  return static_cast<BlockChecker *>(Checked.Observer.get());
}

/// Calls `Use(Checker, Thread)` if the caller is a thread of a checked kernel.
template <class Function> void withChecker(Function Use) {
  if (BlockChecker *Own = CurrentThread ? checkerOf(*CurrentThread->Owner->Owner) : nullptr) {
    auto Guard = lockIfOnHostThreads(Own->Checked);
    Use(*Own, *CurrentThread);
  }
}

} // namespace unwarp::check
