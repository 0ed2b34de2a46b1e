// The state that all workers of one running grid share, and each worker's way out of it.
#pragma once

#include "Grid.h"

#include <device_launch_parameters.h>

#include <atomic>
#include <csetjmp>
#include <mutex>
#include <string>

namespace unwarp {

struct Thread;
class FiberScheduler;

/// Counts the blocks of a cooperative launch that wait for the rest.
class GridBarrier {
public:
  explicit GridBarrier(uint64_t Blocks) : Members(Blocks) {}

  /// Returns the round that `isOver` is to be asked about.
  uint64_t arrive();
  /// A finished block counts as arrived from now on.
  void leave();
  bool isOver(uint64_t Joined) const { return Round.load(std::memory_order_acquire) != Joined; }

private:
  void endRoundIfFull();

  std::mutex Lock;
  uint64_t Members, Arrived = 0;
  std::atomic<uint64_t> Round = 0;
};

struct GridRun {
  GridRun(const Kernel &Launched, const LaunchConfiguration &Configuration,
          const void *const *Arguments, const RunOptions &Options);

  uint3 blockIndex(uint64_t Number) const;
  /// The bytes of stack that each thread is promised.
  size_t stackSize() const;

  bool failed() const { return Fault.load(std::memory_order_relaxed) != DeviceFault::None; }
  /// Returns whether this was the first fault.
  bool fail(DeviceFault Cause);

  const Kernel &Launched;
  const RunOptions &Options;
  Grid Shape;
  uint64_t Blocks;
  unsigned ThreadsPerBlock;
  RunBlocks Lowered = nullptr;
  std::atomic<DeviceFault> Fault = DeviceFault::None;
  /// The lanes of a warp have been seen to wait for one another in a volatile loop.
  std::atomic<bool> LanesSpin = false;
  GridBarrier Barrier;
  /// Given out when a thread first asks.
  std::atomic<uint64_t> Number = 0;
};

/// An OS thread's time inside a grid. These nest when device code launches a kernel. The owner
/// calls `sigsetjmp(Exit, 0)`, and holds nothing that needs destroying in deeper frames.
struct GridVisit {
  explicit GridVisit(GridRun &Run);
  GridVisit(const GridVisit &) = delete;
  GridVisit &operator=(const GridVisit &) = delete;
  ~GridVisit();

  GridRun &Run;
  FiberScheduler *Fibers = nullptr;
  sigjmp_buf Exit;
  /// `Stack::Base`, for a thread that has the OS thread to itself.
  sigjmp_buf *ThreadBase = nullptr;

private:
  GridVisit *OuterVisit;
  Thread *OuterThread;
  uint3 OuterThreadIndex{}, OuterBlockIndex{};
};

extern constinit UNWARP_THREAD_LOCAL GridVisit *CurrentVisit;
/// Null on the host, and in lane loops that have no fibers.
extern constinit UNWARP_THREAD_LOCAL Thread *CurrentThread;

/// Like "(32,0,0)".
std::string describe(uint3 Index);

} // namespace unwarp
