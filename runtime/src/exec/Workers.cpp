#include "Workers.h"

#include "Checker.h"
#include "FloatMode.h"
#include "Grid.h"
#include "support/Arithmetic.h"
#include "support/Clock.h"
#include "support/Sanitizers.h"
#include "target/Ranks.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <span>
#include <system_error>
#include <thread>
#include <vector>

// What `#pragma omp parallel` compiles to under g++. Both libgomp and libomp provide it, so that
// the runtime shares the program's OpenMP library whichever compilers built the two.
extern "C" void GOMP_parallel(void (*Body)(void *), void *Context, unsigned Threads,
                              unsigned Flags);

namespace unwarp {
namespace {

// Work shorter than this, in nanoseconds, does not repay a parallel region. Inside the user's own
// region, ours has to start its threads anew.
constexpr double RegionPayoff = 4'000, NestedRegionPayoff = 200'000;
// Long ranges hide the cost of claiming them; short ones at the end keep the workers level.
constexpr double LongestRange = 200'000, ShortestRange = 2'000;
// A range is at most this many times the one that was timed before it.
constexpr uint64_t RangeGrowth = 8;

/// The threads at work for all grids of the process.
alignas(64) constinit std::atomic<unsigned> BusyCores = 0;

unsigned idleCores(unsigned Workers) {
  return Workers - std::min(Workers, BusyCores.load(std::memory_order_relaxed));
}

unsigned reserveCores(unsigned Wanted, unsigned Workers) {
  unsigned Busy = BusyCores.load(std::memory_order_relaxed), Taken = 0;
  do
    Taken = std::min(Wanted, Workers - std::min(Workers, Busy));
  while (Taken && !BusyCores.compare_exchange_weak(Busy, Busy + Taken, std::memory_order_relaxed));
  return Taken;
}

/// On a machine that other processes keep busy, a region lasts until its last thread has been given
/// a core, which takes milliseconds. After two such losses in a row, work that is shorter than the
/// loss stays on its own thread for a while.
class RegionLosses {
public:
  void record(uint64_t Elapsed, uint64_t Work, uint64_t Now) {
    uint64_t Loss = Elapsed - std::min(Elapsed, Work), Repeated = std::min(Loss, LastLoss);
    LastLoss = Loss;
    if (Repeated) {
      Payoff = double(Repeated);
      Until = Now + Caution * Repeated;
    }
  }

  bool rulesOut(double Time) const { return Time < Payoff && nanosecondsNow() < Until; }

private:
  static constexpr uint64_t Caution = 16;

  uint64_t LastLoss = 0, Until = 0;
  double Payoff = 0;
};

constinit thread_local RegionLosses Losses;

/// How many threads, up to `Wanted`, the system lets us have beside the caller.
unsigned countStartableThreads(unsigned Wanted) {
  std::latch AllStarted(1);
  std::vector<std::jthread> Started;
  try {
    while (Started.size() < Wanted)
      Started.emplace_back([&] { AllStarted.wait(); });
  } catch (const std::system_error &) {
    Wanted = Started.size();
  }
  AllStarted.count_down();
  return Wanted;
}

/// OpenMP ends the process if it cannot start a team, so we try first. It keeps the threads of a
/// team that is not nested.
unsigned startableTeam(unsigned Wanted, bool Nested) {
  static constinit thread_local unsigned Tried = 1, Granted = 1;
  if (Nested)
    return 1 + countStartableThreads(Wanted - 1);
  if (Wanted > Tried) {
    Granted += countStartableThreads(Wanted - Granted);
    Tried = Wanted;
  }
  return std::min(Wanted, Granted);
}

void runTeam(void (*Member)(void *), void *Context, unsigned Size) {
  HostFloatMode Inherited;
  GOMP_parallel(Member, Context, Size, 0);
}

/// A library's regions run on the same threads as the ones that make and end these.
constinit thread_local DeviceFloatMode *LeasedMode = nullptr;

void leaseFloatMode(void * /*Context*/) {
  if (omp_get_thread_num())
    LeasedMode = new DeviceFloatMode;
}

void returnFloatMode(void * /*Context*/) {
  if (omp_get_thread_num())
    delete std::exchange(LeasedMode, nullptr);
}

} // namespace

struct alignas(64) WorkShare {
  std::atomic<uint64_t> Next = 0;
  uint64_t End = 0;

  uint64_t remaining() const { return End - std::min(End, Next.load(std::memory_order_relaxed)); }
};

class SharedWork {
public:
  SharedWork(const WorkPlan &Plan, bool (*Body)(void *, Claimer &), void *Context)
      : Plan(Plan), Body(Body), Context(Context), Estimate(Plan.NanosecondsPerItem) {
    Whole.End = Plan.Count;
  }

  uint64_t run() {
    DeviceFloatMode Arithmetic;
    BusyCores.fetch_add(1, std::memory_order_relaxed);
    for (uint64_t Left = Plan.Count; Left && !Stopped; Left = remaining()) {
      unsigned Wanted = worthSharing(Left, Estimate) ? std::min<uint64_t>(Plan.Workers, Left) : 1;
      if (Wanted > 1)
        Wanted = std::min(Wanted, fullTeam());
      Helpers = reserveCores(Wanted - 1, Plan.Workers);
      TeamSize = Helpers + 1;
      Regroup.store(false, std::memory_order_relaxed);
      if (TeamSize == 1)
        work(0);
      else
        workAsTeam();
    }
    BusyCores.fetch_sub(1, std::memory_order_relaxed);
    return Spent;
  }

private:
  friend class Claimer;

  unsigned fullTeam() {
    if (!FullTeam)
      FullTeam = startableTeam(Plan.Workers, omp_in_parallel());
    return FullTeam;
  }

  bool worthSharing(uint64_t Items, double NanosecondsPerItem) const {
    if (Items < 2 || Plan.Workers < 2 || FullTeam == 1)
      return false;
    double Time = NanosecondsPerItem * double(Items);
    return Time == 0 || (Time > RegionPayoff && (Time > NestedRegionPayoff || !omp_in_parallel()) &&
                         !Losses.rulesOut(Time));
  }

  uint64_t remaining() const {
    uint64_t Sum = 0;
    for (const WorkShare &Each : Shares)
      Sum += Each.remaining();
    return Sum;
  }

  void work(unsigned Rank) {
    Claimer Source(*this, Rank);
    if (!Body(Context, Source))
      Stopped = true;
    Spent.fetch_add(Source.elapsed(), std::memory_order_relaxed);
  }

  void split() {
    uint64_t First = Whole.Next, Left = Whole.remaining();
    Split = std::vector<WorkShare>(TeamSize);
    for (unsigned I = 0; I < TeamSize; ++I) {
      Split[I].Next.store(First, std::memory_order_relaxed);
      Split[I].End = First += Left / TeamSize + (I < Left % TeamSize);
    }
    Shares = Split;
  }

  void workAsTeam() {
    if (!Plan.InOrder && Split.empty())
      split();
    bool Nested = omp_in_parallel();
    int Levels = Nested ? omp_get_max_active_levels() : 0;
    if (Nested)
      omp_set_max_active_levels(std::max(Levels, omp_get_active_level() + 1));
    // A lasting team always has the full size, since libgomp ends the threads that it leaves out.
    uint64_t Start = nanosecondsNow(), SpentBefore = Spent;
    sanitizer::release(this);
    runTeam(member, this, Nested ? TeamSize : FullTeam);
    sanitizer::acquire(&Spent);
    uint64_t End = nanosecondsNow();
    Losses.record(End - Start, Spent - SpentBefore, End);
    if (Nested)
      omp_set_max_active_levels(Levels);
    BusyCores.fetch_sub(Helpers, std::memory_order_relaxed);
  }

  static void member(void *Self) {
    sanitizer::acquire(Self);
    auto &Work = *static_cast<SharedWork *>(Self);
    DeviceFloatMode Arithmetic;
    if (unsigned Rank = omp_get_thread_num(); Rank < Work.TeamSize)
      Work.work(Rank);
    sanitizer::release(&Work.Spent);
  }

  const WorkPlan &Plan;
  bool (*Body)(void *, Claimer &);
  void *Context;
  std::atomic<double> Estimate;
  std::span<WorkShare> Shares{&Whole, 1};
  std::vector<WorkShare> Split;
  /// The largest team that can be had, or 0 until one is wanted.
  unsigned FullTeam = 0;
  unsigned TeamSize = 1;
  /// The cores that this work holds beside the calling thread's.
  std::atomic<unsigned> Helpers = 0;
  std::atomic<bool> Regroup = false, Stopped = false;
  WorkShare Whole;
  std::atomic<uint64_t> Spent = 0;
};

Claimer::Claimer(SharedWork &Work, unsigned Rank)
    : Work(Work), Rank(Rank), Part(Rank % Work.Shares.size()), Start(nanosecondsNow()),
      Latest(Start), NanosecondsPerItem(Work.Estimate.load(std::memory_order_relaxed)) {}

unsigned Claimer::teamSize() const { return Work.TeamSize; }

void Claimer::measure() {
  uint64_t Now = nanosecondsNow();
  NanosecondsPerItem = double(Now - Latest + 1) / double(Claimed);
  Latest = Now;
}

bool Claimer::shouldReturn() {
  if (Work.Regroup.load(std::memory_order_relaxed))
    return true;
  unsigned Workers = Work.Plan.Workers;
  if (Rank != 0) {
    // Another stream has started since: leave it a core.
    unsigned Busy = BusyCores.load(std::memory_order_relaxed);
    if (Busy <= Workers || !BusyCores.compare_exchange_strong(Busy, Busy - 1))
      return false;
    --Work.Helpers;
    return true;
  }
  // The work is longer than expected, or another stream has finished: take on more cores. Timing
  // the first few cache misses alone would mislead.
  unsigned Members = Work.Helpers + 1;
  if (double(elapsed()) < (Work.TeamSize == 1 ? ShortestRange : LongestRange) ||
      !idleCores(Workers) || Members == Work.FullTeam || Work.remaining() <= Members ||
      !Work.worthSharing(Work.remaining(), NanosecondsPerItem))
    return false;
  Work.Estimate = NanosecondsPerItem;
  Work.Regroup = true;
  return true;
}

std::optional<Range> Claimer::claim(uint64_t Most) {
  size_t Parts = Work.Shares.size();
  for (size_t Tried = 0; Tried < Parts; ++Tried, Part = Part + 1 == Parts ? 0 : Part + 1) {
    WorkShare &From = Work.Shares[Part];
    uint64_t Left = From.remaining(), Size = std::min(Most, Left);
    if (!Left)
      continue;
    if (Work.TeamSize > 1 && Size > 1) {
      uint64_t Fair = Left / (Parts == 1 ? 2 * Work.TeamSize : 3);
      Size = std::min(Size, std::max(Fair, uint64_t(ShortestRange / NanosecondsPerItem) + 1));
    }
    uint64_t First = From.Next.fetch_add(Size, std::memory_order_relaxed);
    if (First < From.End)
      return Range{First, std::min(From.End, First + Size)};
  }
  return std::nullopt;
}

std::optional<Range> Claimer::next() {
  uint64_t Most = 1;
  if (Claimed) {
    measure();
    if (shouldReturn())
      return std::nullopt;
    Most = std::min(Claimed * RangeGrowth, uint64_t(LongestRange / NanosecondsPerItem) + 1);
  } else if (Work.Plan.Workers == 1) {
    Most = Work.Plan.Count;
  } else if (Work.TeamSize > 1 && NanosecondsPerItem > 0) {
    // Alone, a worker tries one item first, in case the estimate no longer holds.
    Most = uint64_t(LongestRange / NanosecondsPerItem) + 1;
  }
  std::optional<Range> Taken = claim(Work.Plan.OneAtATime ? 1 : Most);
  Claimed = Taken ? Taken->Last - Taken->First : 0;
  return Taken;
}

std::optional<Range> Claimer::nextWhileWaiting() {
  std::optional<Range> Taken = claim(1);
  Claimed += Taken.has_value();
  return Taken;
}

uint64_t shareWork(const WorkPlan &Plan, bool (*Body)(void *, Claimer &), void *Context) {
  return SharedWork(Plan, Body, Context).run();
}

unsigned workerCount() { return limitToRankShare(omp_get_max_threads()); }

CoreLease::CoreLease()
    : Held(workerCount()), Threads(omp_get_max_threads()), Dynamic(omp_get_dynamic()) {
  const bool InTeam = omp_in_parallel();
  if (unsigned None = 0;
      InTeam || omp_get_max_active_levels() < 1 || !BusyCores.compare_exchange_strong(None, Held)) {
    // A member of a team is counted already.
    Held = InTeam ? 0 : 1;
    BusyCores += Held;
  }
  omp_set_dynamic(0);
  const unsigned Team = startableTeam(std::clamp(int(Held), 1, omp_get_thread_limit()), false);
  omp_set_num_threads(int(Team));
  // Two more regions would cost a small call several times its own time. So unless the program has
  // been seen to change its settings, only a team that is new to us is asked.
  static constinit thread_local unsigned LargestTeam = 1;
  if (Team > LargestTeam || (Team > 1 && hostChangesFloatMode())) {
    LargestTeam = std::max(LargestTeam, Team);
    runTeam(leaseFloatMode, nullptr, TeamInDeviceMode = Team);
  }
}

CoreLease::~CoreLease() {
  if (TeamInDeviceMode)
    runTeam(returnFloatMode, nullptr, TeamInDeviceMode);
  BusyCores -= Held;
  omp_set_num_threads(Threads);
  omp_set_dynamic(Dynamic);
}

void parallelFor(uint64_t Count, uint64_t Grain, void (*Body)(void *, uint64_t, uint64_t),
                 void *Context) {
  if (isInCheckedLoop()) {
    for (uint64_t First = 0; First < Count; First += Grain)
      Body(Context, First, std::min(Count, First + Grain));
    return;
  }
  auto RunPieces = [&](Claimer &Source) {
    while (std::optional<Range> Pieces = Source.next())
      Body(Context, Pieces->First * Grain, std::min(Count, Pieces->Last * Grain));
    return true;
  };
  shareWork(
      {.Count = divideCeil(Count, Grain), .Workers = workerCount()},
      [](void *Run, Claimer &Source) { return (*static_cast<decltype(RunPieces) *>(Run))(Source); },
      &RunPieces);
}

} // namespace unwarp
