// Runs a grid with an OS thread for each CUDA thread, so that calls that block in the host's
// libraries overlap. This is for -deviceemu.
#pragma once

#include "Block.h"

#include <condition_variable>
#include <mutex>

namespace unwarp {

/// The OS threads that run one resident block after another. A ready lane is one that is running.
class HostThreadTeam {
public:
  HostThreadTeam(GridRun &Run, std::atomic<uint64_t> &NextBlock);

  /// The life of the OS thread for one rank.
  void serve(unsigned Rank);
  /// Wakes all threads after a fault.
  void interrupt();

  /// Guards the block's state.
  void lock() { Lock.lock(); }
  void unlock() { Lock.unlock(); }
  /// With the lock held, waits until `Self` is ready again. Unlocks.
  void suspend(Thread &Self);

private:
  void stop(Thread &Self);
  bool settleWarps();
  void startNextBlock();

  GridRun &Run;
  std::atomic<uint64_t> &NextBlock;
  Block Resident;
  std::mutex Lock;
  std::array<std::condition_variable_any, MaxWarps> Wakeups;
  bool Finished = false;
};

inline std::unique_lock<HostThreadTeam> lockIfOnHostThreads(Block &Shared) {
  return Shared.Team ? std::unique_lock(*Shared.Team) : std::unique_lock<HostThreadTeam>();
}

void runOnHostThreads(GridRun &Run);

} // namespace unwarp
