#include "host/Work.h"
#include "exec/Solitude.h"
#include "ipc/Ipc.h"

#include "check/Operation.h"
#include "host/Heap.h"
#include "host/MoveBytes.h"
#include "host/Variables.h"

#include <unwarp/float_mode.h>

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

using namespace unwarp;

namespace {

constexpr size_t BriefTransferBytes = 32 << 10;

/// What one grid has queued. Running it in order, a piece at a time, satisfies every stream and
/// event that device code can name.
struct ChildWork {
  const WorkSite &Site;
  std::mutex QueueMutex = {}, RunMutex = {};
  std::vector<Work> Queued = {}, Tail = {};
};

class StreamWorkScope {
public:
  StreamWorkScope() : Outer(std::exchange(ThisThread.InStreamWork, true)) {
    ThisThread.LastDeviceError = cudaSuccess;
  }
  StreamWorkScope(const StreamWorkScope &) = delete;
  StreamWorkScope &operator=(const StreamWorkScope &) = delete;
  ~StreamWorkScope() { ThisThread.InStreamWork = Outer; }

private:
  bool Outer;
  DeviceFloatMode Arithmetic;
};

cudaError_t errorFor(DeviceFault Fault) {
  switch (Fault) {
  case DeviceFault::None:
    return cudaSuccess;
  case DeviceFault::Assert:
    return cudaErrorAssert;
  case DeviceFault::IllegalAddress:
  case DeviceFault::StackOverflow:
    return cudaErrorIllegalAddress;
  case DeviceFault::Misaligned:
    return cudaErrorMisalignedAddress;
  case DeviceFault::Deadlock:
    return cudaErrorLaunchTimeout;
  case DeviceFault::OutOfResources:
    return cudaErrorLaunchOutOfResources;
  default:
    return cudaErrorLaunchFailure;
  }
}

bool hasFaulted(const WorkSite &Site) { return Site.Owner.Fault.load(std::memory_order_relaxed); }

ByteRange rangeAround(const void *Address) {
  const std::optional<Allocation> Found = findAllocation(Address);
  if (!Found)
    return {};
  return {uintptr_t(Found->Base), Found->Size,
          !Found->isHost() && !Found->isManaged() && Found->Kind != MemoryKind::Mapped &&
              !ipc::hasExported()};
}

void runTask(const Task &Described, const WorkSite &Site) {
  std::optional<RunningWork> Running;
  if (Described.Kind == Task::Computes)
    Running.emplace();
  Described.Run(Site);
}

/// Runs one grid, and pushes what it queued onto `Stack` with the first to run on top.
void runOneGrid(const Kernel &Launched, const LaunchConfiguration &Configuration,
                const void *const *Arguments, RunOptions Options, const WorkSite &Site,
                std::vector<Work> &Stack) {
  ChildWork Children{Site};
  Options.LargestAllocation =
      std::max(largestAllocation(),
               Site.Owner.Limits[cudaLimitMallocHeapSize].load(std::memory_order_relaxed));
  Options.StackSize = Site.Owner.Limits[cudaLimitStackSize].load(std::memory_order_relaxed);
  Options.Find = rangeAround;
  Options.StreamId = Site.StreamId;
  Options.Context = &Children;
  std::optional<check::Operation> Checked;
  if (Launched.Checked || Site.Turn)
    Options.Checked = &Checked.emplace(Site.Turn, Launched, Configuration);
  if (cudaError_t Error = errorFor(runGrid(Launched, Configuration, Arguments, Options))) {
    cudaError_t None = cudaSuccess;
    Site.Owner.Fault.compare_exchange_strong(None, Error);
    if (Checked && (Error == cudaErrorAssert || Error == cudaErrorLaunchFailure))
      check::noteTrap(Error, Site.Turn);
  }
  for (std::vector<Work> *List : {&Children.Tail, &Children.Queued})
    std::move(List->rbegin(), List->rend(), std::back_inserter(Stack));
}

void runOneGrid(const KernelWork &Launch, const WorkSite &Site, std::vector<Work> &Stack) {
  const LaunchRecord &Record = Launch.Record;
  RunOptions Options;
  Options.Workers = Launch.Workers;
  Options.Cooperative = Launch.Cooperative;
  runOneGrid(Record.kernel(), Record.configuration(), Record.arguments(), Options, Site, Stack);
}

void runTransfer(const Work &Described, const WorkSite &Site) {
  if (const auto *Copy = std::get_if<CopyWork>(&Described)) {
    if (Site.Turn)
      check::checkCopy(Site.Turn, *Copy);
    copyBytes(*Copy, Site.StreamId);
  } else if (const auto *Fill = std::get_if<FillWork>(&Described)) {
    if (Site.Turn)
      check::checkFill(Site.Turn, *Fill);
    fillBytes(*Fill, Site.StreamId);
  }
}

/// A loop and not recursion, since a kernel may relaunch itself any number of times.
void runDescendants(std::vector<Work> &Stack, const WorkSite &Site) {
  while (!Stack.empty() && !hasFaulted(Site)) {
    Work Next = std::move(Stack.back());
    Stack.pop_back();
    if (const auto *Launch = std::get_if<KernelWork>(&Next))
      runOneGrid(*Launch, Site, Stack);
    else if (const auto *Other = std::get_if<Task>(&Next))
      runTask(*Other, Site);
    else
      runTransfer(Next, Site);
  }
}

bool touchesVariables(const Work &Described) {
  if (const auto *Copy = std::get_if<CopyWork>(&Described))
    return isPerDeviceVariable(Copy->To.Base) || isPerDeviceVariable(Copy->From.Base);
  if (const auto *Fill = std::get_if<FillWork>(&Described))
    return isPerDeviceVariable(Fill->To.Base);
  return std::holds_alternative<KernelWork>(Described);
}

ChildWork &childrenOfCaller() { return *static_cast<ChildWork *>(runningGridContext()); }

} // namespace

Context *unwarp::contextOfKernel() {
  return calledByKernel() ? &childrenOfCaller().Site.Owner : nullptr;
}

bool unwarp::mayWait(const Work &Described) {
  if (const auto *Launch = std::get_if<KernelWork>(&Described))
    return Launch->Record.kernel().MayWait;
  const auto *Other = std::get_if<Task>(&Described);
  return isCallback(Described) || (Other && Other->Kind == Task::Waits);
}

bool unwarp::isCallback(const Work &Described) {
  const auto *Other = std::get_if<Task>(&Described);
  return std::holds_alternative<HostWork>(Described) || (Other && Other->Kind == Task::Callback);
}

bool unwarp::isBrief(const Work &Described) {
  if (const auto *Copy = std::get_if<CopyWork>(&Described))
    return Copy->Size.bytes() <= BriefTransferBytes;
  if (const auto *Fill = std::get_if<FillWork>(&Described))
    return Fill->Size.bytes() <= BriefTransferBytes;
  if (const auto *Other = std::get_if<Task>(&Described))
    return Other->Kind == Task::Records;
  return std::holds_alternative<std::monostate>(Described);
}

void unwarp::run(const Work &Described, const WorkSite &Site) {
  const auto *Other = std::get_if<Task>(&Described);
  bool RunsAfterFault = Other && (Other->Kind == Task::Callback || Other->Kind == Task::Records);
  if (hasFaulted(Site) && !RunsAfterFault)
    return;

  const bool IsCallback = isCallback(Described);
  if (IsCallback) {
    flushDeviceOutput();
    // It may tell the host's threads, in ways that the checker cannot see.
    check::hostSees(Site.Turn);
  }
  const check::OpenMemory Open(!IsCallback && !RunsAfterFault && Described.index() != 0);
  StreamWorkScope Scope;
  ResidentVariables Resident(Site.Owner.Device, touchesVariables(Described));
  if (const auto *Launch = std::get_if<KernelWork>(&Described)) {
    std::vector<Work> Stack;
    runOneGrid(*Launch, Site, Stack);
    runDescendants(Stack, Site);
  } else if (const auto *Host = std::get_if<HostWork>(&Described)) {
    Host->Function(Host->UserData);
  } else if (Other) {
    runTask(*Other, Site);
  } else {
    runTransfer(Described, Site);
  }
  if (Site.Turn && IsCallback)
    check::deviceSeesHost();
  else if (Site.Turn && Other && Other->Kind == Task::Waits)
    check::assumeOrdered();
}

void unwarp::runKernel(const Kernel &Launched, const LaunchConfiguration &Configuration,
                       const void *const *Arguments, const WorkSite &Site) {
  StreamWorkScope Scope;
  ResidentVariables Resident(Site.Owner.Device, true);
  std::vector<Work> Stack;
  runOneGrid(Launched, Configuration, Arguments, RunOptions(), Site, Stack);
  runDescendants(Stack, Site);
}

void unwarp::submitFromDevice(Work Submitted, bool IsTail) {
  ChildWork &Children = childrenOfCaller();
  std::lock_guard Lock(Children.QueueMutex);
  (IsTail ? Children.Tail : Children.Queued).push_back(std::move(Submitted));
}

void unwarp::synchronizeOnDevice() {
  ChildWork &Children = childrenOfCaller();
  // Another block may be running this one's children; then they are done once it lets go.
  std::lock_guard Running(Children.RunMutex);
  std::vector<Work> Stack;
  {
    std::lock_guard Lock(Children.QueueMutex);
    Stack.swap(Children.Queued);
  }
  std::ranges::reverse(Stack);
  runDescendants(Stack, Children.Site);
}
