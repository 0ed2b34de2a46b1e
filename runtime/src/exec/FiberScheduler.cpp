#include "FiberScheduler.h"

#include "Checker.h"
#include "Fault.h"
#include "support/Arithmetic.h"
#include "support/Clock.h"
#include "support/PerThread.h"

#include <unwarp/math.h>

#include <sched.h>

#include <algorithm>

namespace unwarp {
namespace {

// A worker whose blocks have all waited this many times in a row starts another.
constexpr unsigned RoundsBeforeAdmitting = 4;
// It holds this many threads at first, and twice as many after each long wait, since a program may
// count on a large GPU's worth being resident. A kernel that waits for the host must not get more.
constexpr size_t FirstResidentThreads = 8192, MostResidentThreads = 131'072;
constexpr uint64_t LongWait = 2'000'000'000;
// In a cooperative launch a worker holds its share, and more only if the others do not come.
constexpr uint64_t CooperativeWait = 20'000'000;
// What stays allocated between launches.
constexpr size_t KeptFibers = 8192, KeptBlocks = 64;
// A round of lane loops can be far shorter than a system call, or than the start of a block.
constexpr uint64_t ShortestRound = 2'000;

void runLaneLoopsOfFiber(const void *const * /*Arguments*/) {
  const Block &Own = *CurrentThread->Owner->Owner;
  Own.Run->Lowered(Own.Run->Shape, Own.Number, Own.Number + 1);
}

} // namespace

struct FiberScheduler::Cache {
  std::optional<FiberPool> Fibers;
  std::vector<std::unique_ptr<Block>> Blocks;
  /// How many of those, from the back, are assigned to the running grid.
  size_t Assigned = 0;
};

FiberScheduler::FiberScheduler(GridVisit &Visit, Claimer &Source)
    : Visit(Visit), Run(Visit.Run), Source(Source),
      Resources(std::move(perThread<std::unique_ptr<Cache>>())),
      ResidentLimit(Run.Options.Cooperative ? divideCeil(Run.Blocks, Source.teamSize())
                                            : FirstResidentThreads / Run.ThreadsPerBlock) {
  if (!Resources)
    Resources = std::make_unique<Cache>();
  if (!Resources->Fibers || Resources->Fibers->stackSize() != Run.stackSize())
    Resources->Fibers.emplace(Run.stackSize(), fiberMain);
  Resources->Assigned = 0;
  Pool = &*Resources->Fibers;
  Visit.Fibers = this;
}

FiberScheduler::~FiberScheduler() {
  Visit.Fibers = nullptr;
  // After a fault, fibers and blocks are in the middle of things.
  if (Run.failed())
    return;
  if (Pool->size() > KeptFibers)
    Resources->Fibers.reset();
  Resources->Blocks.resize(std::min(Resources->Blocks.size(), KeptBlocks));
  perThread<std::unique_ptr<Cache>>() = std::move(Resources);
}

void FiberScheduler::run() {
  if (!admitBlock(false))
    return;
  enter(*nextInAnyBlock());
  size_t Room = uintptr_t(__builtin_frame_address(0)) - uintptr_t(HostStack.Bottom);
  sigjmp_buf Base;
  HostStack.Base = &Base;
  // --check must be able to tell the host's local variables from a thread's.
  if (Room >= Run.stackSize() && Room <= HostStack.Size && !Run.Launched.Checked)
    if (sigsetjmp(Base, 0) == 0 || finishThread(*CurrentThread))
      runThreads(HostStack);
  if (CurrentThread)
    completeSwitch(beginSwitch(Host, stackForCurrent()));
  if (Starting && Pool->anyCanaryIsDead())
    failGrid(DeviceFault::StackOverflow, StackOverflowMessage);
}

void FiberScheduler::fiberMain(transfer_t From) {
  completeFirstSwitch(From);
  // A fiber outlives its scheduler, and serves the thread's next one.
  Stack &Own = *CurrentVisit->Fibers->Starting;
  sigjmp_buf Base;
  Own.Base = &Base;
  const auto Park = [&Own] {
    FiberScheduler &Self = *CurrentVisit->Fibers;
    completeSwitch(
        beginSwitch(Self.Pool->park(Own), CurrentThread ? CurrentThread->Resume : Self.Host));
  };
  if (sigsetjmp(Base, 0) != 0 && !CurrentVisit->Fibers->finishThread(*CurrentThread))
    Park();
  for (;; Park()) {
    // Each fiber has its own floating-point settings, which its last kernel may have changed.
    math::setProcessorFlushing(false);
    CurrentVisit->Fibers->runThreads(Own);
  }
}

// Starts the current thread and those after it, up to one that has a stack already, or to the end.
[[gnu::always_inline]] inline void FiberScheduler::runThreads(Stack &Own) {
  auto *RunThread = Run.Lowered ? runLaneLoopsOfFiber : Run.Launched.RunThread;
  const void *const *Arguments = Run.Shape.Arguments;
  Thread *Self = CurrentThread;
  do {
    Self->Resume.Runs = &Own;
    Self->Spins = 0;
    RunThread(Arguments);
  } while ((Self = finishThread(*Self)));
}

// Enters the next thread, and returns it if it has yet to start.
inline Thread *FiberScheduler::finishThread(Thread &Self) {
  Self.Resume.Context = nullptr;
  Warp &Left = *Self.Owner;
  Left.Live &= ~Self.Bit;
  Thread *Next = Left.Ready ? &Left.takeReady() : nextThread(Left);
  if (!Next) {
    CurrentThread = nullptr;
    return nullptr;
  }
  enter(*Next);
  return Next->Resume.Context ? nullptr : Next;
}

Handover FiberScheduler::suspendSlowly(Thread &Self) {
  Warp &Own = *Self.Owner;
  Thread &Next = Own.Ready ? Own.takeReady() : *nextThread(Own);
  enter(Next);
  if (&Next == &Self)
    return nothingToHandOver(Self.Resume);
  return beginSwitch(Self.Resume, stackForCurrent());
}

const Continuation &FiberScheduler::stackForCurrent() {
  if (CurrentThread->Resume.Context)
    return CurrentThread->Resume;
  const Continuation &Fresh = Pool->take();
  if (!Fresh.Context)
    failGrid(DeviceFault::OutOfResources, "no memory is left for the threads' stacks");
  Starting = Fresh.Runs;
  return Fresh;
}

Thread *FiberScheduler::nextThread(Warp &After) {
  Block &Own = *After.Owner;
  for (Warp &Each : std::span(&After, Own.Warps.data() + Own.Warps.size()))
    if (Each.Ready || Each.settle())
      return &Each.takeReady();
  return nextInAnyBlock();
}

Thread *FiberScheduler::nextInAnyBlock() {
  while (true) {
    Block &Current = *Resident[Active];
    blockIdx = Current.Index;
    for (Warp &Each : Current.Warps)
      if (Each.Ready || Each.settle())
        return &Each.takeReady();

    switch (Current.settle()) {
    case Block::State::Running:
      break;
    case Block::State::Stalled:
      if (!afterStall())
        leaveGrid();
      break;
    case Block::State::Finished:
      IdleRounds = 0;
      Resources->Blocks.push_back(std::move(Resident[Active]));
      ++Resources->Assigned;
      Resident.erase(Resident.begin() + ptrdiff_t(Active));
      if (Active == Resident.size())
        Active = 0;
      if (Resident.empty() && !admitBlock(false))
        return nullptr;
      break;
    case Block::State::Deadlocked:
      CurrentThread = nullptr;
      Message = Current.describeDeadlock();
      failGrid(DeviceFault::Deadlock, Message);
    }
  }
}

// Moves on to another block. Returns false if the grid has failed.
bool FiberScheduler::afterStall() {
  if (Run.Launched.Checked && waitsForever(*Resident[Active]))
    Run.fail(DeviceFault::Deadlock);
  if (++Active < Resident.size())
    return true;
  Active = 0;
  if (Run.Lowered && !Run.Options.Cooperative) {
    uint64_t Now = nanosecondsNow();
    if (Now - RoundStart < ShortestRound)
      return true;
    RoundStart = Now;
  }
  if (!shouldAdmitWhileWaiting() || !admitBlock(true))
    sched_yield();
  return !Run.failed();
}

bool FiberScheduler::shouldAdmitWhileWaiting() {
  bool Cooperative = Run.Options.Cooperative;
  if (SourceIsDry)
    return false;
  if (IdleRounds++ == 0)
    IdleSince = nanosecondsNow();
  if (Resident.size() < ResidentLimit)
    return Cooperative || IdleRounds >= RoundsBeforeAdmitting;
  if (nanosecondsNow() - IdleSince > (Cooperative ? CooperativeWait : LongWait) &&
      (Cooperative || ResidentLimit * Run.ThreadsPerBlock < MostResidentThreads))
    ResidentLimit *= 2;
  return false;
}

bool FiberScheduler::admitBlock(bool Waiting) {
  if (Run.failed())
    return false;
  if (Claimed.First == Claimed.Last) {
    std::optional<Range> More = Waiting ? Source.nextWhileWaiting() : Source.next();
    SourceIsDry = !More;
    if (!More)
      return false;
    Claimed = *More;
  }

  std::vector<std::unique_ptr<Block>> &Spare = Resources->Blocks;
  if (Spare.empty())
    Spare.push_back(std::make_unique<Block>());
  if (Resources->Assigned)
    --Resources->Assigned;
  else
    Spare.back()->assign(Run, nullptr);
  Spare.back()->start(Claimed.First++);
  Active = Resident.size();
  Resident.push_back(std::move(Spare.back()));
  Spare.pop_back();
  IdleRounds = 0;
  return true;
}

void FiberScheduler::abandon() {
  // Only the sanitizers need to be told that the jump changes stacks.
  Continuation Target = Host;
  for (const std::unique_ptr<Block> &Each : Resident)
    for (const Thread &Waiting : Each->Threads)
      if (Waiting.Resume.Runs == &HostStack && Waiting.Resume.Context)
        Target = Waiting.Resume;
  if (!sanitizer::active() || HostStack.contains(__builtin_frame_address(0)) || !Target.Context)
    siglongjmp(Visit.Exit, 1);
  landOn(Target, [](transfer_t From) -> transfer_t {
    completeFirstSwitch(From);
    siglongjmp(CurrentVisit->Exit, 1);
  });
}

bool FiberScheduler::overflowedAt(const void *Address) const {
  if (CurrentThread && CurrentThread->Resume.Runs &&
      uintptr_t(CurrentThread->Resume.Runs->Bottom) + 4096 - uintptr_t(Address) <=
          FiberPool::GuardSize + 4096)
    return true;
  return Pool->anyCanaryIsDead();
}

} // namespace unwarp
