#include "HostThreads.h"

#include "Checker.h"
#include "Fault.h"

#include <algorithm>
#include <cstdio>
#include <deque>
#include <system_error>
#include <thread>

namespace unwarp {
namespace {

// Blocks run side by side up to this many threads, unless a cooperative launch needs them all.
constexpr unsigned ResidentThreads = 1024;

void report(GridRun &Run, DeviceFault Cause, const std::string &Message) {
  if (Run.fail(Cause))
    reportFault(Run, Message);
}

} // namespace

HostThreadTeam::HostThreadTeam(GridRun &Run, std::atomic<uint64_t> &NextBlock)
    : Run(Run), NextBlock(NextBlock) {
  Resident.assign(Run, this);
  startNextBlock();
}

void HostThreadTeam::startNextBlock() {
  uint64_t Number = NextBlock++;
  if (Number < Run.Blocks)
    return Resident.start(Number);
  Finished = true;
  for (std::condition_variable_any &Each : Wakeups)
    Each.notify_all();
}

void HostThreadTeam::interrupt() {
  std::scoped_lock Guard(Lock);
  for (std::condition_variable_any &Each : Wakeups)
    Each.notify_all();
}

bool HostThreadTeam::settleWarps() {
  bool AnyReady = false;
  for (size_t I = 0; I < Resident.Warps.size(); ++I)
    if (Warp &Each = Resident.Warps[I]; Each.Ready || Each.settle()) {
      Wakeups[I].notify_all();
      AnyReady = true;
    }
  return AnyReady;
}

// The last thread to stop decides who runs next. All then sleep until their turn.
void HostThreadTeam::stop(Thread &Self) {
  Warp &Own = *Self.Owner;
  Own.Ready &= ~Self.Bit;
  while (!Own.Ready && !Finished && !Run.failed() && !settleWarps()) {
    Block::State State = Resident.settle();
    if (State == Block::State::Stalled && Run.Launched.Checked && waitsForever(Resident))
      Run.fail(DeviceFault::Deadlock);
    else if (State == Block::State::Stalled)
      std::this_thread::yield();
    else if (State == Block::State::Finished)
      startNextBlock();
    else if (State == Block::State::Deadlocked)
      report(Run, DeviceFault::Deadlock, Resident.describeDeadlock());
    if (settleWarps())
      break;
  }
  Wakeups[Self.Rank / LanesPerWarp].wait(
      Lock, [&] { return (Own.Ready & Self.Bit) || Finished || Run.failed(); });
}

void HostThreadTeam::suspend(Thread &Self) {
  stop(Self);
  Lock.unlock();
  if (Run.failed())
    leaveGrid();
}

void HostThreadTeam::serve(unsigned Rank) {
  Thread &Self = Resident.Threads[Rank];
  GridVisit Visit(Run);
  CurrentThread = &Self;
  threadIdx = Self.Index;
  sigjmp_buf Base;
  Visit.ThreadBase = &Base;
  if (sigsetjmp(Visit.Exit, 0) == 0) {
    while (!Finished && !Run.failed()) {
      blockIdx = Resident.Index;
      if (sigsetjmp(Base, 0) == 0)
        Run.Launched.RunThread(Run.Shape.Arguments);
      std::scoped_lock Guard(Lock);
      Self.Owner->Live &= ~Self.Bit;
      stop(Self);
    }
  }
  // Every team has a thread awake, which sees a fault elsewhere in the end and passes it on.
  if (Run.failed())
    interrupt();
}

void runOnHostThreads(GridRun &Run) {
  uint64_t TeamCount = Run.Options.Cooperative
                           ? Run.Blocks
                           : std::min<uint64_t>(Run.Blocks, ResidentThreads / Run.ThreadsPerBlock);
  std::atomic<uint64_t> NextBlock = 0;
  std::deque<HostThreadTeam> Teams;
  for (uint64_t I = 0; I < TeamCount; ++I)
    Teams.emplace_back(Run, NextBlock);

  std::vector<std::jthread> Threads;
  try {
    for (HostThreadTeam &Team : Teams)
      for (unsigned Rank = 0; Rank < Run.ThreadsPerBlock; ++Rank)
        Threads.emplace_back([&Team, Rank] { Team.serve(Rank); });
  } catch (const std::system_error &Error) {
    report(Run, DeviceFault::OutOfResources,
           std::string("cannot start an OS thread for each CUDA thread: ") + Error.what());
    for (HostThreadTeam &Team : Teams)
      Team.interrupt();
  }
}

} // namespace unwarp
