#include "Grid.h"

#include "Checker.h"
#include "Fault.h"
#include "FiberScheduler.h"
#include "HostThreads.h"
#include "Profile.h"
#include "Solitude.h"
#include "Workers.h"
#include "support/Clock.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace unwarp {
namespace {

constexpr uint64_t LongestInterruption = 20'000'000;

bool readLowering() {
  const char *Setting = std::getenv("UNWARP_LOWERING");
  const std::string_view Way = Setting ? Setting : "";
  if (!Way.empty() && Way != "loops" && Way != "fibers")
    std::fprintf(stderr, "unwarp: UNWARP_LOWERING must be loops or fibers, not '%s'; using loops\n",
                 Setting);
  return Way != "fibers";
}

void runLaneLoops(GridRun &Run, Claimer &Source) noexcept {
  while (!Run.failed()) {
    std::optional<Range> Blocks = Source.next();
    if (!Blocks)
      return;
    Run.Lowered(Run.Shape, Blocks->First, Blocks->Last);
  }
}

bool visitWithLaneLoops(void *Context, Claimer &Source) noexcept {
  GridVisit Visit(*static_cast<GridRun *>(Context));
  if (sigsetjmp(Visit.Exit, 0) == 0)
    runLaneLoops(Visit.Run, Source);
  return !Visit.Run.failed();
}

bool visitWithFibers(void *Context, Claimer &Source) noexcept {
  GridVisit Visit(*static_cast<GridRun *>(Context));
  FiberScheduler Scheduler(Visit, Source);
  if (sigsetjmp(Visit.Exit, 0) == 0)
    Scheduler.run();
  return !Visit.Run.failed();
}

void runOnWorkers(GridRun &Run, unsigned Workers) {
  const Kernel &Launched = Run.Launched;
  bool OnFibers = !Run.Lowered || Run.Shape.Fibers != FiberUnit::None;
  bool MayWait = Launched.MayWait || (OnFibers && (Run.Options.Cooperative || Run.Lowered));
  std::atomic_ref<float> Cost(Launched.NanosecondsPerThread);
  float Known = Cost.load(std::memory_order_relaxed);
  uint64_t Spent = shareWork({.Count = Run.Blocks,
                              .Workers = Workers,
                              .NanosecondsPerItem = double(Known) * Run.ThreadsPerBlock,
                              .InOrder = MayWait || OnFibers,
                              .OneAtATime = MayWait},
                             OnFibers ? visitWithFibers : visitWithLaneLoops, &Run);

  auto Measured = float(double(Spent + 1) / (double(Run.Blocks) * Run.ThreadsPerBlock));
  // One launch may only have been interrupted, and one that is longer than expected finds out
  // itself.
  if (Known > 0 && Spent < LongestInterruption)
    Measured = std::min(Measured, 8 * Known);
  // The workers read the descriptor, so it is left alone while the estimate is near enough.
  if (Measured < 0.8F * Known || Measured > 1.25F * Known)
    Cost.store(Measured, std::memory_order_relaxed);
}

} // namespace

bool allowsLaneLoops() {
  static const bool Allows = readLowering();
  return Allows;
}

DeviceFault runGrid(const Kernel &Launched, const LaunchConfiguration &Configuration,
                    const void *const *Arguments, const RunOptions &Options) {
  GridRun Run(Launched, Configuration, Arguments, Options);
  if (Launched.Select && allowsLaneLoops())
    Run.Lowered = Launched.Select(Run.Shape);
  unsigned Workers = CurrentVisit ? 1 : Options.Workers ? Options.Workers : workerCount();
  // With more, locked instructions side by side are faster than plain ones in turn.
  constexpr unsigned MaxTakingTurns = 8;
  Run.Shape.Find = Workers <= MaxTakingTurns ? Options.Find : nullptr;
  const RunningWork Running;

  uint64_t Start = profiling() ? nanosecondsNow() : 0;
  if (Launched.CallsHost && !Run.Lowered)
    runOnHostThreads(Run);
  else
    runOnWorkers(Run, Workers);
  if (Start)
    profileLaunch(Run, Workers, Start);
  // A test may well provoke an assertion or a trap.
  if (Launched.Checked && Run.Fault > DeviceFault::Trap)
    noteFailure();
  return Run.Fault;
}

} // namespace unwarp
