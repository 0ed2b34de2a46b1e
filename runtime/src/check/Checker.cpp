// Follows one block under --check: passes its accesses on, and checks how its threads meet.
#include "exec/Checker.h"

#include "check/GlobalMemory.h"
#include "exec/Fault.h"
#include "exec/HostThreads.h"
#include "support/Clock.h"
#include "support/Format.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace unwarp::check {
namespace {

/// When some checked thread was last seen to store or start. Blocks that wait keep the time.
constinit std::atomic<bool> Active = false;
constinit std::atomic<uint64_t> LastActive = 0;

void noteActivity() {
  if (!Active.load(std::memory_order_relaxed))
    Active.store(true, std::memory_order_relaxed);
}

double secondsUntilDeadlock() {
  static const double Seconds = [] {
    const char *Setting = std::getenv("UNWARP_CHECK_TIMEOUT");
    return Setting ? std::strtod(Setting, nullptr) : 10;
  }();
  return Seconds;
}

/// The calls at which two threads' paths part, or nulls if they took the same one.
std::pair<const Call *, const Call *> firstDifference(const Call *A, const Call *B) {
  std::pair<const Call *, const Call *> Found{};
  for (; A && B; A = A->Caller, B = B->Caller)
    if (!Found.first && (A->Number != B->Number || A->At.Line != B->At.Line))
      Found = {A, B};
  return Found;
}

class Checker final : public BlockObserver {
public:
  explicit Checker(Block &Checked)
      : Checked(Checked), Order(Checked.Threads.size()), Shared(Checked, Order),
        Global(*Checked.Run), States(Checked.Threads.size()) {}

  struct State {
    const Call *Innermost = nullptr;
    /// Its last volatile or atomic read.
    Site Poll{};
    /// It has passed a `return` since it last met other threads.
    bool Returned = false;
  };

  State &stateOf(const Thread &Of) { return States[Of.Rank]; }

  void blockStarts() override {
    noteActivity();
    Order.meetAll();
    Shared.blockStarts();
    std::ranges::fill(States, State{});
  }

  void blockEnds() override { Shared.settle(); }
  void sharedMemoryUsed() override { Shared.variablesAdded(); }

  void blockMeets() override {
    Shared.settle();
    checkBarrier();
    Order.meetAll();
  }

  void threadsMeet(const ThreadSet &Members) override {
    Shared.settle();
    Order.meet(Members);
  }

  void lanesMeet(const Warp &In, LaneMask Group) override {
    checkMask(In, Group);
    forEachLane(Group, [&](unsigned Lane) { stateOf(In.Lanes[Lane]).Returned = false; });
    ThreadSet Members{};
    Members[&In - Checked.Warps.data()] = Group;
    threadsMeet(Members);
  }

  bool check(const Access &Made, size_t Alignment) {
    Shared.settle();
    if ((Made.How & (Writes | Atomic)) == Writes)
      noteActivity();
    if ((Made.How & Atomic) || ((Made.How & Reads) && (Made.How & Volatile))) {
      stateOf(Made.By).Poll = Made.At;
      Order.acquire(Made.By.Rank);
    }
    bool IsSafe = Checked.Shared.contains(Made.Address) ? Shared.check(Made) : Global.check(Made);
    if (Made.How & Swaps)
      Order.release(Made.By.Rank);
    if (!IsSafe || uintptr_t(Made.Address) % Alignment == 0)
      return IsSafe;
    report({"misaligned", Made.At, Made.By,
            describeAccess(Made.Size, Made.How) +
                format(" at an address that is not a multiple of %zu", Alignment)});
    return false;
  }

  /// Reports a thread that polls memory, if there is one.
  bool reportEndlessWait(double Seconds) {
    for (const Thread &Each : Checked.Threads)
      if (((Each.Owner->Ready | Each.Owner->AtStep) & Each.Bit) && stateOf(Each).Poll.File) {
        report({"deadlock", stateOf(Each).Poll, Each,
                format("waits for a value, but no thread has stored anything for %g s; "
                       "UNWARP_CHECK_TIMEOUT sets the limit",
                       Seconds)});
        return true;
      }
    return false;
  }

  Block &Checked;
  Ordering Order;

private:
  /// The barrier or warp function that the thread is in, unless it came there by inline PTX.
  const Call *meetingOf(const Thread &Of) {
    const Call *Innermost = stateOf(Of).Innermost;
    return Innermost && Innermost->What == Call::Meets ? Innermost : nullptr;
  }

  /// An early `return` is the accepted way for surplus threads to leave.
  bool ranOffTheEnd(const Thread &Of) {
    return !(Of.Owner->Live & Of.Bit) && !stateOf(Of).Returned;
  }

  void checkBarrier() {
    auto Live = [](const Thread &Each) { return Each.Owner->Live & Each.Bit; };
    const Thread &First = *std::ranges::find_if(Checked.Threads, Live);
    const Call *Barrier = meetingOf(First);
    for (const Thread &Each : Checked.Threads) {
      if (Live(Each))
        stateOf(Each).Returned = false;
      if (!Barrier)
        continue;
      if (auto [Own, Other] = firstDifference(Barrier, meetingOf(Each)); Own) {
        report({"divergent-barrier",
                Own->At,
                First,
                "the block's threads wait at different barriers",
                {{Other->At, "thread " + describe(Each.Index) + " waits here"}}});
        Barrier = nullptr;
      } else if (ranOffTheEnd(Each)) {
        report(
            {"divergent-barrier", Barrier->At, First,
             "thread " + describe(Each.Index) + " has gone past this barrier to the kernel's end"});
        Barrier = nullptr;
      }
    }
  }

  std::string maskFault(const Warp &In, LaneMask Group, unsigned Lane) {
    const WarpRequest &Request = In.Requests[Lane];
    if (!(Request.Mask >> Lane & 1))
      return format("mask 0x%08x lacks the calling lane, %u", Request.Mask, Lane);
    if (LaneMask Missing = Request.Mask & In.Live & ~Group)
      return format("mask 0x%08x names lanes that never arrive (0x%08x)", Request.Mask, Missing);
    if (Request.Operation != WarpOperation::Shuffle || (Group >> Request.Source & 1))
      return {};
    // A reduction may read beyond its lanes and drop the value. Nobody broadcasts one to drop it.
    bool IsBroadcast = std::popcount(Group) > 1;
    forEachLane(
        Group, [&](unsigned Other) { IsBroadcast &= In.Requests[Other].Source == Request.Source; });
    size_t Rank = In.Lanes[0].Rank + Request.Source;
    if (IsBroadcast || ((Request.Mask >> Request.Source & 1) && Rank < Checked.Threads.size() &&
                        ranOffTheEnd(Checked.Threads[Rank])))
      return format("a shuffle reads lane %u, which does not take part", Request.Source);
    return {};
  }

  void checkMask(const Warp &In, LaneMask Group) {
    bool Reported = false;
    forEachLane(Group, [&](unsigned Lane) {
      const Call *Operation = meetingOf(In.Lanes[Lane]);
      if (!Operation || Reported)
        return;
      std::string Fault = maskFault(In, Group, Lane);
      if ((Reported = !Fault.empty()))
        report({"bad-mask", Operation->At, In.Lanes[Lane], Fault});
    });
  }

  SharedChecker Shared;
  GlobalChecker Global;
  std::vector<State> States;
};

Checker *checkerOf(const Block &Checked) { return static_cast<Checker *>(Checked.Observer.get()); }

/// Calls `Use(Checker, Thread)` if the caller is a thread of a checked kernel.
template <class Function> void withChecker(Function Use) {
  if (Checker *Own = CurrentThread ? checkerOf(*CurrentThread->Owner->Owner) : nullptr) {
    auto Guard = lockIfOnHostThreads(Own->Checked);
    Use(*Own, *CurrentThread);
  }
}

bool isSafe(const volatile void *Address, size_t Size, size_t Alignment, unsigned How, Site At) {
  bool Safe = true;
  withChecker([&](Checker &Own, const Thread &Self) {
    auto *First = static_cast<char *>(const_cast<void *>(Address));
    Safe = Size == 0 || Own.check({Self, First, Size, How, At}, Alignment);
  });
  return Safe;
}

} // namespace

void *access(const volatile void *Address, size_t Size, size_t Alignment, unsigned How,
             Site At) noexcept {
  if (isSafe(Address, Size, Alignment, How, At))
    return const_cast<void *>(Address);
  // Going on with zeros shows all of a program's faults in one run.
  alignas(256) static char Substitute[4096];
  if (Size > sizeof Substitute)
    failGrid(DeviceFault::IllegalAddress, "stopped after a bad access");
  return std::memset(Substitute, 0, Size);
}

long long badIndex(long long Index, long long Length, const char *Array, Site At) noexcept {
  withChecker([&](Checker &, const Thread &Self) {
    report({"out-of-bounds", At, Self,
            format("index %lld of '%s', which has %lld elements", Index, Array, Length)});
    Index = Index < 0 ? 0 : Length - 1;
  });
  return Index;
}

void *memcpy(Site At, unsigned How, void *To, const void *From, size_t Size) noexcept {
  bool CanRead = isSafe(From, Size, 1, How | Reads, At);
  return isSafe(To, Size, 1, How | Writes, At) && CanRead ? std::memmove(To, From, Size) : To;
}

void *memset(Site At, unsigned How, void *To, int Byte, size_t Size) noexcept {
  return isSafe(To, Size, 1, How | Writes, At) ? std::memset(To, Byte, Size) : To;
}

Call::Call(Kind What, unsigned Number, Site At) noexcept : What(What), Number(Number), At(At) {
  withChecker([&](Checker &Own, const Thread &Self) {
    Caller = std::exchange(Own.stateOf(Self).Innermost, this);
    if (What == Orders) {
      Own.stateOf(Self).Poll = At;
      Own.Order.release(Self.Rank);
    }
  });
}

Call::~Call() {
  withChecker([&](Checker &Own, const Thread &Self) {
    Own.stateOf(Self).Innermost = Caller;
    if (What == Orders)
      Own.Order.acquire(Self.Rank);
  });
}

void noteReturn() noexcept {
  withChecker([](Checker &Own, const Thread &Self) { Own.stateOf(Self).Returned = true; });
}

} // namespace unwarp::check

namespace unwarp {

using namespace check;

std::unique_ptr<BlockObserver> makeChecker(Block &Checked) {
  return std::make_unique<Checker>(Checked);
}

std::string describeCallSite(const Thread &Of) {
  Checker *Own = checkerOf(*Of.Owner->Owner);
  const Call *Innermost = Own ? Own->stateOf(Of).Innermost : nullptr;
  return Innermost ? format(" (%s:%u)", Innermost->At.File, Innermost->At.Line) : "";
}

void noteFence() {
  withChecker([](Checker &Own, const Thread &Self) { Own.Order.release(Self.Rank); });
}

bool waitsForever(Block &Stalled) {
  uint64_t Now = nanosecondsNow();
  if (Active.load(std::memory_order_relaxed)) {
    LastActive = Now;
    Active = false;
  }
  double Limit = secondsUntilDeadlock();
  return Limit > 0 && double(int64_t(Now - LastActive)) > Limit * 1e9 &&
         checkerOf(Stalled)->reportEndlessWait(Limit);
}

} // namespace unwarp
