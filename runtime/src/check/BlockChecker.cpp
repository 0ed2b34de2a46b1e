#include "check/BlockChecker.h"

#include "exec/Checker.h"
#include "support/Clock.h"
#include "support/Format.h"

#include <algorithm>
#include <cstdlib>

namespace unwarp::check {
namespace {

/// Blocks that wait keep the time at which some checked thread was last seen to store or start.
constinit std::atomic<uint64_t> LastActive = 0;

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

} // namespace

BlockChecker::~BlockChecker() { Running = {}; }

void BlockChecker::launchStarts() {
  Running = {};
  workStarts(*Checked.Run->Options.Checked);
  States.resize(Checked.Threads.size());
  for (unsigned Rank = 0; FullState &Each : States) {
    Each.Block = &State;
    Each.Rank = recordOfRank(Rank++);
  }
}

void BlockChecker::blockStarts() {
  noteActivity(&Active);
  Shared.blockStarts();
  Order.blockStarts(Checked.Threads.size());
  const Extent Grid = Checked.Run->Shape.GridDim;
  Global.blockStarts((uint64_t{Checked.Index.z} * Grid.y + Checked.Index.y) * Grid.x +
                     Checked.Index.x);
  for (FullState &Each : States) {
    Each.Innermost = nullptr;
    Each.Poll.File = nullptr;
    Each.StackBytes = Each.Path = 0;
    Each.Returned = false;
  }
  AnyReturned = false;
}

void BlockChecker::blockMeets() {
  if (AnyReturned || !allTookOnePath())
    checkBarrier();
  Order.meetAll();
}

void BlockChecker::lanesMeet(const Warp &In, LaneMask Group) {
  // A group's lanes have all given the same mask.
  if (Group != ~LaneMask{0} || In.Requests[0].Mask != Group)
    checkMask(In, Group);
  if (AnyReturned)
    forEachLane(Group, [&](unsigned Lane) { stateOf(In.Lanes[Lane]).Returned = false; });
  const unsigned Number = &In - Checked.Warps.data();
  if (Group == In.Live)
    return Order.meetWarp(Number, Group);
  ThreadSet Members{};
  Members[Number] = Group;
  Order.meet(Members);
}

[[gnu::noinline]] void BlockChecker::release(const Thread &By, bool ToOtherBlocks) {
  Order.release(By.Rank);
  if (ToOtherBlocks)
    Global.release();
}

Window BlockChecker::argumentAt(const Access &Made) const {
  const GridRun &Run = *Checked.Run;
  for (unsigned I = 0; I < Run.Launched.ParameterCount; ++I)
    if (const Window Each{static_cast<char *>(const_cast<void *>(Run.Shape.Arguments[I])),
                          Run.Launched.Parameters[I].Size};
        Each.holds(Made.Address, Made.Size))
      return Each;
  return {};
}

bool BlockChecker::check(const Thread &By, const Access &Made, Shortcut &Way) {
  if (By.stack().contains(Made.Address))
    return true;
  if ((Made.How & (Writes | Atomic)) == Writes)
    noteActivity(&Active);
  if ((Made.How & Atomic) || ((Made.How & Reads) && (Made.How & Volatile)))
    notePoll(By, Made.At);
  bool IsSafe = true;
  const bool IsShared = Checked.Shared.contains(Made.Address);
  if (IsShared) {
    const SharedArena::Placed *In = Shared.check(Made, Way.Bits, By.Rank);
    if ((IsSafe = In))
      leadTo(Way, Shortcut::Shared, {In->Address, In->Size}, Shared.historyAt(In->Address));
  } else if (const Window Argument =
                 Way.Range.holds(Made.Address, Made.Size) ? Window() : argumentAt(Made);
             Argument.Size) {
    leadTo(Way, Shortcut::Unchecked, Argument);
  } else {
    IsSafe = checkGlobal(Made, Way, By.Rank);
  }
  if (Made.How & Swaps)
    release(By, !IsShared);
  return IsSafe;
}

bool BlockChecker::reportEndlessWait(double Seconds) {
  for (const Thread &Each : Checked.Threads)
    if (((Each.Owner->Ready | Each.Owner->AtStep) & Each.Bit) && stateOf(Each).Poll.File) {
      Global.report({Kind::Deadlock, stateOf(Each).Poll,
                     format("waits for a value, but no thread has stored anything for %g s; "
                            "UNWARP_CHECK_TIMEOUT sets the limit",
                            Seconds)},
                    Each.Rank);
      return true;
    }
  return false;
}

/// The barrier or warp function that the thread is in, unless it came there by inline PTX.
const Call *BlockChecker::meetingOf(const Thread &Of) {
  const Call *Innermost = stateOf(Of).Innermost;
  return Innermost && Innermost->Meets ? Innermost : nullptr;
}

/// An early `return` is the accepted way for surplus threads to leave.
bool BlockChecker::ranOffTheEnd(const Thread &Of) {
  return !(Of.Owner->Live & Of.Bit) && !stateOf(Of).Returned;
}

/// Whether no thread has left, and all have come by the same calls.
bool BlockChecker::allTookOnePath() const {
  uint32_t Differences = 0;
  for (const FullState &Each : States)
    Differences |= Each.Path ^ States.front().Path;
  return !Differences && std::ranges::all_of(Checked.Warps, [&](const Warp &Each) {
    return size_t(std::popcount(Each.Live)) ==
           std::min<size_t>(LanesPerWarp, States.size() - Each.Lanes->Rank);
  });
}

void BlockChecker::checkBarrier() {
  auto Live = [](const Thread &Each) { return Each.Owner->Live & Each.Bit; };
  const Thread &First = *std::ranges::find_if(Checked.Threads, Live);
  const Call *Barrier = meetingOf(First);
  const uint32_t Path = stateOf(First).Path;
  for (const Thread &Each : Checked.Threads) {
    FullState &Known = stateOf(Each);
    const bool IsLive = Live(Each);
    Known.Returned &= !IsLive;
    if (!Barrier || (IsLive && Known.Path == Path))
      continue;
    if (auto [Own, Other] = firstDifference(Barrier, meetingOf(Each)); Own) {
      Global.report({Kind::DivergentBarrier,
                     Own->At,
                     "the block's threads wait at different barriers",
                     {{Other->At, "thread " + describe(Each.Index) + " waits here"}}},
                    First.Rank);
      Barrier = nullptr;
    } else if (ranOffTheEnd(Each)) {
      Global.report(
          {Kind::DivergentBarrier, Barrier->At,
           "thread " + describe(Each.Index) + " has gone past this barrier to the kernel's end"},
          First.Rank);
      Barrier = nullptr;
    }
  }
}

std::string BlockChecker::maskFault(const Warp &In, LaneMask Group, unsigned Lane) {
  const WarpRequest &Request = In.Requests[Lane];
  if (!(Request.Mask >> Lane & 1))
    return format("mask 0x%08x lacks the calling lane, %u", Request.Mask, Lane);
  if (LaneMask Missing = Request.Mask & In.Live & ~Group)
    return format("mask 0x%08x names lanes that never arrive (0x%08x)", Request.Mask, Missing);
  if (Request.Operation != WarpOperation::Shuffle || (Group >> Request.Source & 1))
    return {};
  // A reduction may read beyond its lanes and drop the value. Nobody broadcasts one to drop it.
  bool IsBroadcast = std::popcount(Group) > 1;
  forEachLane(Group,
              [&](unsigned Other) { IsBroadcast &= In.Requests[Other].Source == Request.Source; });
  size_t Rank = In.Lanes[0].Rank + Request.Source;
  if (IsBroadcast || ((Request.Mask >> Request.Source & 1) && Rank < Checked.Threads.size() &&
                      ranOffTheEnd(Checked.Threads[Rank])))
    return format("a shuffle reads lane %u, which does not take part", Request.Source);
  return {};
}

void BlockChecker::checkMask(const Warp &In, LaneMask Group) {
  bool Reported = false;
  forEachLane(Group, [&](unsigned Lane) {
    const WarpRequest &Request = In.Requests[Lane];
    if (Reported || (Request.Mask == Group && (Request.Operation != WarpOperation::Shuffle ||
                                               (Group >> Request.Source & 1))))
      return;
    const Call *Operation = meetingOf(In.Lanes[Lane]);
    const std::string Fault = Operation ? maskFault(In, Group, Lane) : "";
    if ((Reported = !Fault.empty()))
      Global.report({Kind::BadMask, Operation->At, Fault}, In.Lanes[Lane].Rank);
  });
}

void beginOrdering(Site At) noexcept {
  withChecker([&](BlockChecker &Own, const Thread &Self) {
    Own.stateOf(Self).Poll = At;
    Own.release(Self, /*ToOtherBlocks=*/true);
  });
}

void endOrdering() noexcept {
  withChecker([](BlockChecker &Own, const Thread &Self) {
    Own.Global.acquire();
    Own.Order.acquire(Self.Rank);
  });
}

void noteReturn() noexcept {
  withChecker([](BlockChecker &Own, const Thread &Self) { Own.noteReturn(Self); });
}

void noteSystemScope() noexcept {
  withChecker([](BlockChecker &Own, const Thread &) {
    if (!Own.Global.work().Signals.exchange(true))
      assumeOrdered();
  });
}

void pushFrame(unsigned Bytes, Site At) noexcept {
  withChecker([&](BlockChecker &Own, const Thread &Self) {
    const size_t Limit = Own.Checked.Run->Options.StackSize;
    size_t &Used = Own.stateOf(Self).StackBytes;
    if (Used <= Limit && Used + Bytes > Limit)
      Own.Global.report({Kind::StackOverflow, At,
                         format("on a GPU, this recursion needs more than the %zu bytes of "
                                "cudaLimitStackSize",
                                Limit)},
                        Self.Rank);
    Used += Bytes;
  });
}

void popFrame(unsigned Bytes) noexcept {
  withChecker(
      [&](BlockChecker &Own, const Thread &Self) { Own.stateOf(Self).StackBytes -= Bytes; });
}

void beginAsyncCopy() noexcept {
  withChecker([](BlockChecker &Own, const Thread &) { Own.State.Times.IsCopying = true; });
}

void endAsyncCopy() noexcept {
  withChecker([](BlockChecker &Own, const Thread &) { Own.State.Times.IsCopying = false; });
}

void commitAsyncCopies() noexcept {
  withChecker([](BlockChecker &Own, const Thread &Self) { Own.Shared.commitCopies(Self.Rank); });
}

void awaitAsyncCopies(unsigned long long GroupsLeft) noexcept {
  withChecker([&](BlockChecker &Own, const Thread &Self) {
    Own.Shared.awaitCopies(Self.Rank, GroupsLeft);
  });
}

} // namespace unwarp::check

namespace unwarp {

void attachChecker(Block &Checked) {
  if (!Checked.Observer)
    Checked.Observer = std::make_unique<check::BlockChecker>(Checked);
  check::checkerOf(Checked)->launchStarts();
}

std::string describeCallSite(const Thread &Of) {
  check::BlockChecker *Own = check::checkerOf(*Of.Owner->Owner);
  const check::Call *Innermost = Own ? Own->stateOf(Of).Innermost : nullptr;
  return Innermost ? format(" (%s:%u)", Innermost->At.File, Innermost->At.Line & ~check::InLibrary)
                   : "";
}

bool waitsForever(Block &Stalled) {
  uint64_t Now = nanosecondsNow();
  if (const std::atomic_ref Active(check::Active); Active.load(std::memory_order_relaxed)) {
    check::LastActive = Now;
    Active = false;
  }
  double Limit = check::secondsUntilDeadlock();
  return Limit > 0 && double(int64_t(Now - check::LastActive)) > Limit * 1e9 &&
         check::checkerOf(Stalled)->reportEndlessWait(Limit);
}

} // namespace unwarp
