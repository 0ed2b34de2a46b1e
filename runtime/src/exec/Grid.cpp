#include "Grid.h"

#include "Checker.h"
#include "Fault.h"
#include "FiberScheduler.h"
#include "HostThreads.h"
#include "Profile.h"
#include "Workers.h"
#include "support/Clock.h"
#include "support/Mapping.h"
#include "support/PerThread.h"

#include <unwarp/atomic.h>

#include <algorithm>

namespace unwarp {
namespace {

constexpr uint64_t LongestInterruption = 20'000'000;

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
  bool MayWait = Launched.MayWait || (Run.Options.Cooperative && !Run.Lowered);
  std::atomic_ref<float> Cost(Launched.NanosecondsPerThread);
  float Known = Cost.load(std::memory_order_relaxed);
  uint64_t Spent = shareWork({.Count = Run.Blocks,
                              .Workers = Workers,
                              .NanosecondsPerItem = double(Known) * Run.ThreadsPerBlock,
                              .InOrder = MayWait || !Run.Lowered,
                              .OneAtATime = MayWait},
                             Run.Lowered ? visitWithLaneLoops : visitWithFibers, &Run);

  auto Measured = float(double(Spent + 1) / (double(Run.Blocks) * Run.ThreadsPerBlock));
  // One launch may only have been interrupted, and one that is longer than expected finds out
  // itself.
  if (Known > 0 && Spent < LongestInterruption)
    Measured = std::min(Measured, 8 * Known);
  // The workers read the descriptor, so it is left alone while the estimate is near enough.
  if (Measured < 0.8F * Known || Measured > 1.25F * Known)
    Cost.store(Measured, std::memory_order_relaxed);
}

struct WorkerMemory {
  Mapping Memory;
  size_t Largest = 0;
};

} // namespace

DeviceFault runGrid(const Kernel &Launched, const LaunchConfiguration &Configuration,
                    const void *const *Arguments, const RunOptions &Options) {
  GridRun Run(Launched, Configuration, Arguments, Options);
  if (Launched.Select)
    Run.Lowered = Launched.Select(Run.Shape);
  unsigned Workers = CurrentVisit ? 1 : Options.Workers ? Options.Workers : workerCount();

  uint64_t Start = profiling() ? nanosecondsNow() : 0;
  if (Launched.CallsHost && !Run.Lowered)
    runOnHostThreads(Run);
  else
    runOnWorkers(Run, Workers);
  if (Start)
    profileLaunch(Run, Workers, Start);
  if (Launched.Checked && Run.failed())
    noteFailure();
  return Run.Fault;
}

void *workerMemory(size_t Size) {
  // Kernels read a little beyond their shared arrays, on either side.
  constexpr size_t Margin = size_t{64} * 1024;
  constexpr size_t MaxVectorBytes = 64;
  auto &[Memory, Largest] = perThread<WorkerMemory>();
  if (Memory.size() < Size + 2 * Margin) {
    Memory = Mapping(std::bit_ceil(Size + 2 * Margin));
    if (!Memory.data())
      failGrid(DeviceFault::OutOfResources, "no memory is left for the block's variables");
  }
  // A masked access is slow if its idle lanes reach into a page that has never been touched.
  if (Size > Largest) {
    Largest = Size;
    Memory.data()[Margin - 1] = Memory.data()[Margin + Size + MaxVectorBytes] = 0;
  }
  return Memory.data() + Margin;
}

bool isInGlobalMemory(const void *Address) noexcept {
  if (CurrentThread)
    return !CurrentThread->Owner->Owner->Shared.contains(Address);
  const Mapping &Own = perThread<WorkerMemory>().Memory;
  return insideDeviceCode() && !osThreadStack().contains(Address) &&
         uintptr_t(Address) - uintptr_t(Own.data()) >= Own.size();
}

} // namespace unwarp
