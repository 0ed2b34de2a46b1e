#include "host/Scheduler.h"

#include "support/Fork.h"
#include "support/ProcessWide.h"

#include <unwarp/device_library.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

using namespace unwarp;
using namespace std::chrono_literals;

namespace unwarp {

class Scheduler {
public:
  using Phase = StreamQueue::Phase;
  using Lock = std::unique_lock<std::mutex>;

  Lock lock() { return Lock(Mutex); }

  static bool reached(const Mark &Point) {
    return !Point.On || Point.On->Queue.Completed >= Point.Count;
  }

  static Mark end(Stream &Target) { return {Target.shared_from_this(), Target.Queue.Submitted}; }

  static check::SharedTicket ticketFor(Stream &Target, const Work &Described, const Mark &After) {
    if (!check::isOn())
      return nullptr;
    return check::issueTicket(Target, After.Turn.get(),
                              !std::holds_alternative<std::monostate>(Described));
  }

  /// The ends of the streams that have work and that `Matches`.
  template <class Predicate> std::vector<Mark> busyEnds(Predicate Matches) const {
    std::vector<Mark> Ends;
    for (Stream *Other : Busy)
      if (Matches(*Other))
        Ends.push_back(end(*Other));
    return Ends;
  }

  /// What the rules of the legacy stream put ahead of new work in `Target`.
  std::vector<Mark> legacyOrder(const Stream &Target) const {
    if (Target.Kind == Stream::Origin::Legacy)
      return busyEnds(
          [&](const Stream &Other) { return &Other.Owner == &Target.Owner && Other.isBlocking(); });
    Stream &Legacy = *Target.Owner.LegacyStream;
    if (Target.isBlocking() && Legacy.Queue.Now != Phase::Idle)
      return {end(Legacy)};
    return {};
  }

  std::vector<Mark> implicitOrder(const Stream &Target) const {
    std::vector<Mark> Order = legacyOrder(Target);
    for (const auto &[Held, Until] : Holds)
      if (Held == &Target.Owner && !reached(Until))
        Order.push_back(Until);
    return Order;
  }

  void hold(const Context &Held, const Mark &Until) {
    std::erase_if(Holds, [](const auto &Each) { return reached(Each.second); });
    Holds.emplace_back(&Held, Until);
  }

  bool idle(const Stream &Target) const {
    return Busy.empty() || (Target.Queue.Now == Phase::Idle && implicitOrder(Target).empty());
  }

  void beginInline(Stream &Target) {
    markBusy(Target);
    Target.Queue.Now = Phase::Running;
    ++Target.Queue.Submitted;
  }

  void endInline(Stream &Target) {
    complete(Target);
    dispatch();
  }

  Mark append(Stream &Target, Work Described, const Mark &After, Lock &Held) {
    StreamQueue &Queue = Target.Queue;
    // As on a GPU, the host cannot run ahead without limit.
    if (Queue.Pending.size() >= MaxPending && !ThisThread.InStreamWork)
      wait({Target.shared_from_this(), Queue.Submitted - MaxPending / 2}, Held);

    std::vector<Mark> Order = implicitOrder(Target);
    if (!reached(After))
      Order.push_back(After);
    check::SharedTicket Turn = ticketFor(Target, Described, After);
    Queue.Pending.push_back({std::move(Described), std::move(Order), Turn});
    ++Queue.Submitted;
    Queue.KeepAlive = Target.shared_from_this();
    if (Queue.Now == Phase::Idle) {
      markBusy(Target);
      advance(Target);
    }
    dispatch();
    return {Target.shared_from_this(), Queue.Submitted, std::move(Turn)};
  }

  /// The checker sees the host's accesses only between pieces of work. So work that may wait gets
  /// a moment to finish, until we have often seen that it does wait.
  void giveHeadStart(const Mark &Point, Lock &Held) {
    StreamQueue &Queue = Point.On->Queue;
    const auto Deadline = std::chrono::steady_clock::now() + 200ms;
    while (HeadStartsLeft > 0 && !reached(Point)) {
      Queue.WakeAt = std::min(Queue.WakeAt, Point.Count);
      if (Queue.Progressed.wait_until(Held, Deadline) == std::cv_status::timeout) {
        --HeadStartsLeft;
        return;
      }
    }
  }

  void wait(const Mark &Point, Lock &Held) {
    for (unsigned Yields = 0; !reached(Point);) {
      StreamQueue &Queue = Point.On->Queue;
      if (Queue.Now == Phase::Ready && !isCallback(Queue.Pending.front().Described)) {
        std::erase(Ready, Point.On.get());
        runNext(*Point.On, Held);
      } else if (LacksThread && !Ready.empty()) {
        runNext(takeReady(), Held);
      } else if (Yields++ < YieldsBeforeSleep) {
        dispatch();
        Held.unlock();
        std::this_thread::yield();
        Held.lock();
      } else {
        dispatch();
        if (LacksThread && !Ready.empty())
          continue;
        Queue.WakeAt = std::min(Queue.WakeAt, Point.Count);
        Queue.Progressed.wait(Held);
      }
    }
    dispatch();
  }

  bool isExiting() const { return Exiting; }

private:
  static constexpr size_t MaxPending = 4096;
  static constexpr unsigned YieldsBeforeSleep = 32;

  struct Sleeper {
    std::condition_variable Wake;
    bool Woken = false;
  };

  void markBusy(Stream &Target) {
    Target.Queue.IndexInBusy = Busy.size();
    Busy.push_back(&Target);
  }

  /// Settles the phase of a busy stream that no thread is running. It may cease to exist.
  void advance(Stream &Target) {
    StreamQueue &Queue = Target.Queue;
    if (Queue.Pending.empty()) {
      Queue.Now = Phase::Idle;
      Busy[Queue.IndexInBusy] = Busy.back();
      Busy.back()->Queue.IndexInBusy = Queue.IndexInBusy;
      Busy.pop_back();
      std::shared_ptr<Stream> Last = std::move(Queue.KeepAlive);
      return;
    }
    std::vector<Mark> &After = Queue.Pending.front().After;
    while (!After.empty() && reached(After.back()))
      After.pop_back();
    if (!After.empty()) {
      Queue.Now = Phase::Blocked;
      After.back().On->Queue.Dependents.push_back(&Target);
      return;
    }
    Queue.Now = Phase::Ready;
    auto Place = Ready.end();
    while (Place != Ready.begin() && Place[-1]->Priority > Target.Priority)
      --Place;
    Ready.insert(Place, &Target);
  }

  void complete(Stream &Target) {
    StreamQueue &Queue = Target.Queue;
    if (++Queue.Completed >= Queue.WakeAt) {
      Queue.WakeAt = UINT64_MAX;
      Queue.Progressed.notify_all();
    }
    for (Stream *Dependent : std::exchange(Queue.Dependents, {}))
      advance(*Dependent);
    advance(Target);
  }

  /// Runs the next entry of a stream that has just left `Ready`.
  void runNext(Stream &Target, Lock &Held) {
    StreamQueue &Queue = Target.Queue;
    Queue.Now = Phase::Running;
    ++Started;
    Work Next = std::move(Queue.Pending.front().Described);
    const check::SharedTicket Turn = std::move(Queue.Pending.front().Turn);
    Queue.Pending.pop_front();
    dispatch();
    Held.unlock();
    run(Next, Target.site(Turn.get()));
    Next = {};
    Held.lock();
    complete(Target);
  }

  /// Makes sure that a thread will see to the ready streams. One is summoned at a time, and
  /// summons the next if need be.
  void dispatch() {
    if (Ready.empty() || Summoned || (Computing >= MaxComputing && HasStandby))
      return;
    Summoned = true;
    LacksThread = false;
    if (Sleepers.empty())
      return startThread();
    // The last to sleep has the warmest caches.
    Sleepers.back()->Woken = true;
    Sleepers.back()->Wake.notify_one();
    Sleepers.pop_back();
  }

  void startThread() {
    if (!std::exchange(HasThreads, true)) {
      MaxComputing = std::max(2U, workerCount());
      std::atexit([] { processWide<Scheduler>().drainAtExit(); });
    }
    try {
      std::thread([this] { serve(); }).detach();
    } catch (const std::system_error &Error) {
      Summoned = false;
      // A thread that only computes will come back for the rest.
      if (!Computing)
        abandonReadyWork(Error);
    }
  }

  /// Nothing may ever run it, so its contexts fail, and whoever waits clears it away.
  void abandonReadyWork(const std::system_error &Cause) {
    LacksThread = true;
    for (Stream *Each : Ready)
      if (cudaError_t None = cudaSuccess;
          Each->Owner.Fault.compare_exchange_strong(None, cudaErrorLaunchOutOfResources))
        std::fprintf(stderr, "unwarp: cannot start a thread for a stream: %s\n", Cause.what());
    for (Stream *Each : Busy)
      Each->Queue.Progressed.notify_all();
  }

  Stream &takeReady() {
    Stream &Next = *Ready.front();
    Ready.pop_front();
    return Next;
  }

  [[noreturn]] void serve() {
    Sleeper Self;
    Lock Held(Mutex);
    Summoned = false;
    while (true) {
      bool Saturated = Computing >= MaxComputing;
      if (Ready.empty() || (Saturated && HasStandby)) {
        Sleepers.push_back(&Self);
        Self.Wake.wait(Held, [&] { return std::exchange(Self.Woken, false); });
        Summoned = false;
      } else if (!Saturated || standBy(Self, Held)) {
        Stream &Target = takeReady();
        unsigned Cores = mayWait(Target.Queue.Pending.front().Described) ? 0 : 1;
        ThisThread.Current = &Target.Owner;
        Computing += Cores;
        runNext(Target, Held);
        Computing -= Cores;
      }
    }
  }

  /// While every core is taken, ready work waits. But the running work may be waiting for it in a
  /// way that we cannot see, so this returns true if nothing has started for a while.
  bool standBy(Sleeper &Self, Lock &Held) {
    uint64_t StartedBefore = Started;
    HasStandby = true;
    Self.Wake.wait_for(Held, 10ms * (1 + Computing - MaxComputing));
    HasStandby = false;
    return Started == StartedBefore && !Ready.empty();
  }

  /// Lets work that is nearly done finish before the process is torn down around it.
  void drainAtExit() {
    Exiting = true;
    if (ThisThread.InStreamWork || calledByKernel() || isForkedChild())
      return;
    auto Deadline = std::chrono::steady_clock::now() + 1s;
    Lock Held(Mutex);
    while (!Busy.empty() && std::chrono::steady_clock::now() < Deadline) {
      Mark Point = end(*Busy.front());
      Point.On->Queue.WakeAt = std::min(Point.On->Queue.WakeAt, Point.Count);
      Point.On->Queue.Progressed.wait_until(Held, Deadline);
    }
  }

  std::mutex Mutex;
  /// The streams that are not idle.
  std::vector<Stream *> Busy;
  /// The streams that only lack a thread, most urgent first.
  std::deque<Stream *> Ready;
  /// Contexts whose new work, in any stream, waits for a point.
  std::vector<std::pair<const Context *, Mark>> Holds;
  std::vector<Sleeper *> Sleepers;
  uint64_t Started = 0;
  int HeadStartsLeft = 3;
  /// How many of the pool's threads run work that keeps a core busy.
  unsigned Computing = 0, MaxComputing = 1;
  bool Summoned = false, HasStandby = false, HasThreads = false, LacksThread = false;
  std::atomic<bool> Exiting = false;
};

} // namespace unwarp

namespace {

Scheduler &scheduler() { return processWide<Scheduler>(); }

uint64_t newStreamId() {
  static constinit std::atomic<uint64_t> Last = 0;
  return ++Last;
}

} // namespace

Stream::Stream(Context &Owner, Origin Kind, unsigned Flags, int Priority)
    : Owner(Owner), Kind(Kind), Flags(Flags), Id(newStreamId()), Priority(Priority) {}

InlineTurn::InlineTurn(Stream &Wanted) {
  auto Held = scheduler().lock();
  if (scheduler().idle(Wanted)) {
    scheduler().beginInline(Wanted);
    Taken = &Wanted;
  }
}

InlineTurn::~InlineTurn() {
  if (Taken) {
    auto Held = scheduler().lock();
    scheduler().endInline(*Taken);
  }
}

Mark unwarp::schedule(Stream &Target, Work Described, bool CallerWaits, const Mark &After) {
  bool MayRunHere = isBrief(Described) || (CallerWaits && !isCallback(Described)) ||
                    ((Target.isDefault() || check::isOn()) && !mayWait(Described));
  auto Held = scheduler().lock();
  if (const bool MayStart = Scheduler::reached(After) && scheduler().idle(Target);
      !MayRunHere || !MayStart) {
    Mark End = scheduler().append(Target, std::move(Described), After, Held);
    if (End.Turn && MayStart && !ThisThread.InStreamWork)
      scheduler().giveHeadStart(End, Held);
    return End;
  }

  check::SharedTicket Turn = Scheduler::ticketFor(Target, Described, After);
  scheduler().beginInline(Target);
  Held.unlock();
  run(Described, Target.site(Turn.get()));
  Held.lock();
  scheduler().endInline(Target);
  Held.unlock();
  return {nullptr, 0, std::move(Turn)};
}

std::vector<Mark> unwarp::endsOfWork(const Context &Owner) {
  auto Held = scheduler().lock();
  std::vector<Mark> Ends =
      scheduler().busyEnds([&](const Stream &Other) { return &Other.Owner == &Owner; });
  if (check::isOn())
    Ends.push_back({nullptr, 0, check::ticketOf(Owner)});
  return Ends;
}

void unwarp::holdContext(const Context &Held, const Mark &Until) {
  auto Locked = scheduler().lock();
  scheduler().hold(Held, Until);
  if (Until.Turn)
    check::holdContext(Held, *Until.Turn);
}

bool unwarp::isReached(const Mark &Point) {
  auto Held = scheduler().lock();
  return Scheduler::reached(Point);
}

bool unwarp::isIdle(Stream &Target) {
  auto Held = scheduler().lock();
  return scheduler().idle(Target);
}

void unwarp::waitFor(const Mark &Point) {
  if (Point.On) {
    auto Held = scheduler().lock();
    scheduler().wait(Point, Held);
  }
  check::hostSees(Point.Turn.get());
}

void unwarp::waitFor(Stream &Target) {
  if (auto Held = scheduler().lock(); !scheduler().idle(Target)) {
    Mark End = Scheduler::end(Target);
    for (const Mark &Point : scheduler().implicitOrder(Target))
      scheduler().wait(Point, Held);
    scheduler().wait(End, Held);
  }
  if (check::isOn())
    check::hostSees(Target);
}

void unwarp::waitForAll(const Context *Owner) {
  {
    auto Held = scheduler().lock();
    for (const Mark &Point :
         scheduler().busyEnds([&](const Stream &Other) { return !Owner || &Other.Owner == Owner; }))
      scheduler().wait(Point, Held);
  }
  if (check::isOn())
    check::hostSees(Owner);
  flushDeviceOutput();
}

void unwarp::libraryUnloads() noexcept {
  if (!isForkedChild() && !ThisThread.InStreamWork && !calledByKernel() && !scheduler().isExiting())
    waitForAll(nullptr);
}
