// unwarp/primitives.h and the hooks of unwarp/launch.h, for threads that run the user's own text;
// and unwarp/waiting.h, for lane loops.
#include "Checker.h"
#include "Fault.h"
#include "FiberScheduler.h"
#include "HostThreads.h"
#include "Registry.h"
#include "support/Clock.h"

#include <unwarp/primitives.h>
#include <unwarp/waiting.h>

#include <ctime>
#include <thread>

namespace unwarp {
namespace {

// An atomic that changes nothing is often not a wait at all, so a thread does this many per turn.
constexpr unsigned SpinsPerTurn = 32;

// A position in the program is the sites of the calls that lead there, outermost in the highest
// bits. Deeper calls are hashed into the last field, which keeps them apart but not in order.
constexpr unsigned SiteBits = 16, OrderedDepth = 64 / SiteBits;

uint64_t position(const Thread &Of, unsigned Site) {
  constexpr uint64_t Field = (1 << SiteBits) - 1;
  if (Of.CallDepth < OrderedDepth)
    return Of.CallPath | (Site % Field + 1) << (64 - SiteBits * (Of.CallDepth + 1));
  return (Of.CallPath & ~Field) | ((Of.CallPath * 40'503 + Site) & Field);
}

Thread &self() {
  if (!CurrentThread) [[unlikely]]
    failGrid(DeviceFault::Trap, "a device function was called from the host");
  return *CurrentThread;
}

Block &ownBlock() { return *self().Owner->Owner; }

template <class Record> [[gnu::noinline]] Handover waitOnHostThread(Thread &Self, Record Note) {
  HostThreadTeam &Team = *Self.Owner->Owner->Team;
  Team.lock();
  Note(*Self.Owner, Self);
  Team.suspend(Self);
  return nothingToHandOver(Self.Resume);
}

/// Lets `Note` record what the calling thread waits for, and returns when that has happened.
template <class Record> [[gnu::always_inline]] inline Handover beginWait(Record Note) {
  Thread &Self = self();
  if (Self.OnHostThread) [[unlikely]]
    return waitOnHostThread(Self, Note);
  Note(*Self.Owner, Self);
  return FiberScheduler::suspend(Self);
}

template <class Record> [[gnu::always_inline]] inline Thread &wait(Record Note) {
  completeSwitch(beginWait(Note));
  return *CurrentThread;
}

unsigned waitFor(LaneMask Warp::*Wait, WarpRequest Request) {
  Thread &Woken = wait([=](Warp &Own, Thread &Self) {
    Own.Requests[Self.lane()] = Request;
    Own.*Wait |= Self.Bit;
  });
  return Woken.Owner->Results[Woken.lane()];
}

unsigned waitAtStep(unsigned Site) {
  return waitFor(&Warp::AtStep, {position(self(), Site), 0, {}, 0});
}

void giveWay() {
  self().Spins = 0;
  wait([](Warp &Own, Thread &Self) { Own.Parked |= Self.Bit; });
}

[[gnu::noinline]] void *placeShared(Block &Own, const SharedVariable *Variable) {
  void *Address = nullptr;
  {
    auto Guard = lockIfOnHostThreads(Own);
    Address = Own.Shared.find(Variable);
    if (Own.Observer)
      Own.Observer->sharedVariableAdded();
  }
  if (!Address)
    failGrid(DeviceFault::OutOfResources, "no room is left in shared memory");
  return Address;
}

void *sharedAddress(const SharedVariable *Variable) {
  Block &Own = ownBlock();
  if (!Own.Team)
    for (const SharedArena::Placed &Each : Own.Shared.layout())
      if (Each.Variable == Variable)
        return Each.Address;
  return placeShared(Own, Variable);
}

void checkBarrierId(unsigned Id) {
  if (Id >= NamedBarrierCount)
    failGrid(DeviceFault::Trap, "a barrier's number must be below 16");
}

constinit UNWARP_THREAD_LOCAL PendingLaunch *HostPendingLaunch = nullptr;

// A fiber may be switched out while it evaluates a launch's arguments.
PendingLaunch *&innermostLaunch() {
  return CurrentThread ? CurrentThread->Pending : HostPendingLaunch;
}

} // namespace

unsigned primitive::threadRank() noexcept { return self().Rank; }
void *primitive::dynamicShared() noexcept { return sharedAddress(nullptr); }
unsigned primitive::dynamicSharedSize() { return ownBlock().Run->Shape.DynamicSharedSize; }
unsigned primitive::totalSharedSize() {
  return unsigned(ownBlock().Run->Launched.StaticSharedSize) + dynamicSharedSize();
}

unsigned long long primitive::gridNumber() {
  static constinit std::atomic<uint64_t> Last = 0;
  std::atomic<uint64_t> &Number = ownBlock().Run->Number;
  if (uint64_t None = 0; Number == None)
    Number.compare_exchange_strong(None, ++Last);
  return Number;
}

void primitive::exitThread() {
  Thread &Self = self();
  Self.CallPath = Self.CallDepth = 0;
  siglongjmp(*(Self.OnHostThread ? CurrentVisit->ThreadBase : Self.Resume.Runs->Base), 1);
}

bool primitive::isShared(const void *Address) { return ownBlock().Shared.contains(Address); }
bool primitive::isLocal(const void *Address) { return self().stack().contains(Address); }
bool primitive::isConstant(const void *Address) {
  std::optional<Variable> Holder = findVariable(Address);
  return Holder && Holder->Space == VariableSpace::Constant;
}
const void *primitive::argument(unsigned Index) noexcept {
  return ownBlock().Run->Shape.Arguments[Index];
}
bool primitive::isArgument(const void *Address) {
  const Kernel &Launched = ownBlock().Run->Launched;
  for (unsigned Index = 0; Index < Launched.ParameterCount; ++Index)
    if (uintptr_t(Address) - uintptr_t(argument(Index)) < Launched.Parameters[Index].Size)
      return true;
  return false;
}
void *primitive::sharedBase() { return ownBlock().Shared.data(); }

Handover waitAtBarrier() {
  return beginWait([](Warp &Own, Thread &Self) { Own.AtBarrier |= Self.Bit; });
}

unsigned primitive::barrierCount(bool Predicate) { return lanes::barrier(Predicate); }

unsigned lanes::barrier(unsigned Votes) {
  Thread &Woken = wait([=](Warp &Own, Thread &Self) {
    Own.AtBarrier |= Self.Bit;
    Own.Owner->Votes += Votes;
  });
  return Woken.Owner->Owner->BarrierResult;
}

unsigned primitive::namedBarrier(unsigned Id, unsigned Count, bool Predicate) {
  return lanes::namedBarrier(Id, Count, Predicate);
}

unsigned lanes::namedBarrier(unsigned Id, unsigned Count, unsigned Votes) {
  if (Id == 0 && Count == 0)
    return barrier(Votes);
  checkBarrierId(Id);
  Thread &Woken =
      wait([=](Warp &Own, Thread &Self) { Own.Owner->arriveNamed(Self, Id, Count, Votes, true); });
  return Woken.Owner->Results[Woken.lane()];
}

void primitive::namedArrive(unsigned Id, unsigned Count) {
  checkBarrierId(Id);
  Block &Own = ownBlock();
  auto Guard = lockIfOnHostThreads(Own);
  Own.arriveNamed(self(), Id, Count, 0, false);
}

void primitive::tileBarrier(unsigned First, unsigned Count) {
  waitFor(&Warp::AtTileBarrier, {uint64_t{First} << 32 | Count, 0, {}, 0});
}

bool primitive::isCooperative() { return CurrentVisit && CurrentVisit->Run.Options.Cooperative; }

void primitive::gridBarrier() {
  if (!isCooperative())
    failGrid(DeviceFault::Trap, "a grid can synchronize only after cudaLaunchCooperativeKernel");
  wait([](Warp &Own, Thread &Self) { Own.AtGridBarrier |= Self.Bit; });
}

void primitive::warpSync(unsigned Mask) {
  waitFor(&Warp::AtOperation, {0, Mask, WarpOperation::Sync, 0});
}

unsigned primitive::shuffle(unsigned Mask, unsigned Value, unsigned Source) {
  return waitFor(&Warp::AtOperation,
                 {Value, Mask, WarpOperation::Shuffle, uint8_t(Source % LanesPerWarp)});
}

unsigned primitive::ballot(unsigned Mask, bool Predicate) {
  return waitFor(&Warp::AtOperation, {Predicate, Mask, WarpOperation::Ballot, 0});
}

unsigned primitive::match(unsigned Mask, unsigned long long Value) {
  return waitFor(&Warp::AtOperation, {Value, Mask, WarpOperation::Match, 0});
}

unsigned primitive::activeMask() { return waitAtStep(0); }

void primitive::fence() {
  noteFence(/*ToOtherBlocks=*/true);
  // ThreadSanitizer does not model fences, but it does follow this.
  static constinit std::atomic<unsigned> Sequence = 0;
  if (sanitizer::checksThreads()) {
    sanitizer::release(&Sequence);
    sanitizer::acquire(&Sequence);
  }
  __sync_synchronize();
}

void primitive::blockFence() {
  if (CurrentThread && CurrentThread->OnHostThread)
    return fence();
  noteFence(/*ToOtherBlocks=*/false);
}

void primitive::pause(unsigned /*Nanoseconds*/) {
  if (CurrentThread)
    giveWay();
  else
    std::this_thread::yield();
}

void lanes::giveWay(bool WithinBlock) {
  ownBlock().WaitsForOthers |= !WithinBlock;
  primitive::pause(0);
}

unsigned long long nanosecondClock() noexcept { return nanosecondsNow(); }

long deviceClock() noexcept { return CurrentVisit ? long(nanosecondsNow()) : std::clock(); }

void *staticShared(const SharedVariable &Variable) noexcept { return sharedAddress(&Variable); }

void lockStep(unsigned Site) noexcept {
  if (CurrentThread)
    waitAtStep(Site);
}

void spin() noexcept {
  if (CurrentThread && ++CurrentThread->Spins == SpinsPerTurn)
    giveWay();
}

void polled(const void *Address, unsigned Size, uint64_t Seen) noexcept {
  Thread *Self = CurrentThread;
  if (Self && !Self->OnHostThread && ownBlock().Run->Launched.MayWait &&
      Self->Owner->watch(Self->lane(), {Address, Seen, Size}))
    giveWay();
  else
    spin();
}

CallSite::CallSite(unsigned Site) noexcept : Caller(CurrentThread ? CurrentThread->CallPath : 0) {
  if (Thread *Self = CurrentThread) {
    Self->CallPath = position(*Self, Site);
    ++Self->CallDepth;
  }
}

CallSite::~CallSite() {
  if (Thread *Self = CurrentThread) {
    Self->CallPath = Caller;
    --Self->CallDepth;
  }
}

PendingLaunch::PendingLaunch(const LaunchConfiguration &Configuration)
    : Configuration(Configuration), Outer(std::exchange(innermostLaunch(), this)) {}

PendingLaunch::~PendingLaunch() {
  if (innermostLaunch() == this)
    innermostLaunch() = Outer;
}

const LaunchConfiguration *PendingLaunch::take() {
  PendingLaunch *Taken = innermostLaunch();
  if (!Taken)
    return nullptr;
  innermostLaunch() = Taken->Outer;
  return &Taken->Configuration;
}

} // namespace unwarp
