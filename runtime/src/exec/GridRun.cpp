#include "GridRun.h"

#include "Fault.h"

constinit UNWARP_THREAD_LOCAL uint3 threadIdx{};
constinit UNWARP_THREAD_LOCAL uint3 blockIdx{};
constinit UNWARP_THREAD_LOCAL dim3 blockDim;
constinit UNWARP_THREAD_LOCAL dim3 gridDim;

namespace unwarp {
namespace {

// A GPU gives a thread up to this much for its local variables, whatever cudaLimitStackSize says.
constexpr size_t LocalMemory = size_t{512} * 1024;
// For printf, signal frames and the like.
constexpr size_t LibraryStack = size_t{64} * 1024;
// How much larger a CPU's frames may be than a GPU's.
constexpr size_t FrameGrowth = 8;

void publishShape(const Grid &Shape) {
  blockDim = {Shape.BlockDim.x, Shape.BlockDim.y, Shape.BlockDim.z};
  gridDim = {Shape.GridDim.x, Shape.GridDim.y, Shape.GridDim.z};
}

} // namespace

constinit UNWARP_THREAD_LOCAL GridVisit *CurrentVisit = nullptr;
constinit UNWARP_THREAD_LOCAL Thread *CurrentThread = nullptr;

uint64_t GridBarrier::arrive() {
  std::scoped_lock Guard(Lock);
  uint64_t Joined = Round;
  ++Arrived;
  endRoundIfFull();
  return Joined;
}

void GridBarrier::leave() {
  std::scoped_lock Guard(Lock);
  --Members;
  endRoundIfFull();
}

void GridBarrier::endRoundIfFull() {
  if (Arrived != Members)
    return;
  Arrived = 0;
  ++Round;
}

GridRun::GridRun(const Kernel &Launched, const LaunchConfiguration &Configuration,
                 const void *const *Arguments, const RunOptions &Options)
    : Launched(Launched), Options(Options),
      Shape{Configuration.GridDim, Configuration.BlockDim,
            unsigned(Configuration.DynamicSharedSize), Options.LargestAllocation, Arguments},
      Blocks(uint64_t{Shape.GridDim.x} * Shape.GridDim.y * Shape.GridDim.z),
      ThreadsPerBlock(Shape.BlockDim.x * Shape.BlockDim.y * Shape.BlockDim.z), Barrier(Blocks) {}

uint3 GridRun::blockIndex(uint64_t Number) const {
  if (Number < Shape.GridDim.x)
    return {unsigned(Number), 0, 0};
  uint64_t Row = Number / Shape.GridDim.x;
  return {unsigned(Number % Shape.GridDim.x), unsigned(Row % Shape.GridDim.y),
          unsigned(Row / Shape.GridDim.y)};
}

size_t GridRun::stackSize() const {
  return LocalMemory + LibraryStack + FrameGrowth * Options.StackSize;
}

bool GridRun::fail(DeviceFault Cause) {
  DeviceFault Before = DeviceFault::None;
  return Fault.compare_exchange_strong(Before, Cause);
}

GridVisit::GridVisit(GridRun &Run)
    : Run(Run), OuterVisit(CurrentVisit), OuterThread(CurrentThread), OuterThreadIndex(threadIdx),
      OuterBlockIndex(blockIdx) {
  catchBadAccesses();
  CurrentVisit = this;
  CurrentThread = nullptr;
  publishShape(Run.Shape);
}

GridVisit::~GridVisit() {
  CurrentVisit = OuterVisit;
  CurrentThread = OuterThread;
  threadIdx = OuterThreadIndex;
  blockIdx = OuterBlockIndex;
  if (OuterVisit)
    publishShape(OuterVisit->Run.Shape);
}

std::string describe(uint3 Index) {
  return "(" + std::to_string(Index.x) + "," + std::to_string(Index.y) + "," +
         std::to_string(Index.z) + ")";
}

bool insideKernel() noexcept { return CurrentVisit != nullptr; }

void *runningGridContext() { return CurrentVisit ? CurrentVisit->Run.Options.Context : nullptr; }

} // namespace unwarp
