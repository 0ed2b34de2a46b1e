// Follows one block under --check: passes its accesses on, and checks how its threads meet.
#pragma once

#include "check/Accesses.h"
#include "check/SharedChecker.h"
#include "exec/HostThreads.h"

namespace unwarp::check {

class BlockChecker final : public BlockObserver, public AccessChecker {
public:
  struct FullState : ThreadState {
    /// Its last volatile or atomic read.
    Site Poll{};
    /// What its recursion would take of a GPU's stack.
    size_t StackBytes = 0;
    /// It has passed a `return` since it last met other threads.
    bool Returned = false;
  };

  explicit BlockChecker(Block &Checked) : Checked(Checked), Shared(Checked, Order, Global) {}
  ~BlockChecker() override;

  FullState &stateOf(const Thread &Of) { return States[Of.Rank]; }

  void launchStarts();
  void blockStarts() override;
  void sharedVariableAdded() override { Shared.variablesAdded(); }
  void blockWaitsForGrid() override { Global.arriveAtGridBarrier(); }
  void blockMeets() override;
  void threadsMeet(const ThreadSet &Members) override { Order.meet(Members); }
  void lanesMeet(const Warp &In, LaneMask Group) override;

  /// Returns whether the access is safe to make.
  bool check(const Thread &By, const Access &Made, Shortcut &Way);
  /// For a volatile or atomic read.
  void notePoll(const Thread &By, Site At) {
    stateOf(By).Poll = At;
    Order.acquire(By.Rank);
  }
  void noteReturn(const Thread &By) { stateOf(By).Returned = AnyReturned = true; }
  void release(const Thread &By, bool ToOtherBlocks);
  /// Reports a thread that polls memory, if there is one.
  bool reportEndlessWait(double Seconds);

  Block &Checked;
  SharedChecker Shared;

private:
  Window argumentAt(const Access &Made) const;
  const Call *meetingOf(const Thread &Of);
  bool ranOffTheEnd(const Thread &Of);
  bool allTookOnePath() const;
  void checkBarrier();
  std::string maskFault(const Warp &In, LaneMask Group, unsigned Lane);
  void checkMask(const Warp &In, LaneMask Group);

  std::vector<FullState> States;
  /// Some thread may have `Returned` set.
  bool AnyReturned = false;
};

inline BlockChecker *checkerOf(const Block &Checked) {
  return static_cast<BlockChecker *>(Checked.Observer.get());
}

/// The block whose fibers this OS thread ran last. The way there from a thread is three loads long.
struct RunningBlock {
  bool holds(const Thread *Self) const { return uintptr_t(Self) - uintptr_t(First) < Bytes; }

  const Thread *First = nullptr;
  size_t Bytes = 0;
  BlockChecker *Checker = nullptr;
};

inline constinit thread_local RunningBlock Running __attribute__((tls_model("initial-exec")));

template <class Function> [[gnu::noinline]] void withCheckerOfOtherBlock(Function Use) {
  if (BlockChecker *Own = CurrentThread ? checkerOf(*CurrentThread->Owner->Owner) : nullptr) {
    const std::vector<Thread> &Threads = Own->Checked.Threads;
    if (!Own->Checked.Team)
      Running = {Threads.data(), Threads.size() * sizeof(Thread), Own};
    auto Guard = lockIfOnHostThreads(Own->Checked);
    Use(*Own, *CurrentThread);
  }
}

/// Calls `Use(Checker, Thread)` if the caller is a thread of a checked kernel.
template <class Function> void withChecker(Function Use) {
  if (Running.holds(CurrentThread)) [[likely]]
    Use(*Running.Checker, *CurrentThread);
  else
    withCheckerOfOtherBlock(Use);
}

} // namespace unwarp::check
