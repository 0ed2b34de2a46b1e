// How the lanes of a warp meet: in shuffles and votes, and in lock-step.
#include "Block.h"

#include <algorithm>

namespace unwarp {
namespace {

// A warp that loops in lock-step may be waiting for another, and gives way this often.
constexpr unsigned IterationsPerTurn = 16;
// Lanes that are ahead wait this many iterations for the rest to leave a loop. After that, the loop
// is taken to be waiting for them.
constexpr unsigned FirstPatience = 4096, LaterPatience = 2;
// Enough for a lock to pass through all of a warp's lanes before the other warps poll it again.
constexpr unsigned EarlyResumptionsPerTurn = LanesPerWarp * LanesPerWarp;

template <class Word> uint64_t loadRelaxed(const void *Address) {
  return __atomic_load_n(static_cast<const Word *>(Address), __ATOMIC_RELAXED);
}

} // namespace

bool Watch::hasChanged() const {
  uint64_t Now = Size == 8   ? loadRelaxed<uint64_t>(Address)
                 : Size == 4 ? loadRelaxed<uint32_t>(Address)
                 : Size == 2 ? loadRelaxed<uint16_t>(Address)
                             : loadRelaxed<uint8_t>(Address);
  return Now != Seen;
}

void Warp::restart(LaneMask Members) {
  Live = Ready = Members;
  LastPosition = Furthest = 0;
  Iterations = Starved = EarlyResumptions = 0;
  Watching = 0;
}

void Warp::unpark() {
  Ready |= std::exchange(Parked, 0) & ~AtStep;
  Overtaken = 0;
  EarlyResumptions = 0;
}

bool Warp::watch(unsigned Lane, const Watch &Polled) {
  bool Again = Watching >> Lane & 1 && Watches[Lane] == Polled;
  Watching |= LaneMask{1} << Lane;
  Watches[Lane] = Polled;
  return Again;
}

// A lane that has just released a lock is best followed by one that waits for it. Otherwise each
// handover would cost a poll by every waiting thread of every resident block.
bool Warp::resumeWatcher() {
  for (LaneMask Left = Parked & Watching & ~AtStep; Left; Left &= Left - 1)
    if (unsigned Lane = std::countr_zero(Left); Watches[Lane].hasChanged())
      return resumeEarly(LaneMask{1} << Lane);
  return false;
}

bool Warp::resumeOvertaken() {
  return Overtaken && resumeEarly(std::exchange(Overtaken, 0)) && step();
}

bool Warp::resumeEarly(LaneMask Resumed) {
  if (EarlyResumptions == EarlyResumptionsPerTurn)
    return false;
  ++EarlyResumptions;
  Iterations = 0;
  Parked &= ~Resumed;
  Watching &= ~Resumed;
  Ready = Resumed & ~AtStep;
  return true;
}

LaneMask Warp::sameRequest(LaneMask Among, unsigned Lane) const {
  LaneMask Group = 0;
  forEachLane(Among, [&](unsigned Other) {
    Group |= LaneMask{Requests[Other].Mask == Requests[Lane].Mask} << Other;
  });
  return Group;
}

// Lanes meet by mask and not by statement, so those in two arms of a branch pair up.
bool Warp::completeOperations() {
  for (LaneMask Left = AtOperation; Left;) {
    unsigned First = std::countr_zero(Left);
    LaneMask Group = sameRequest(Left, First);
    if (!(Requests[First].Mask & Live & ~Group))
      complete(Group);
    Left &= ~Group;
  }
  return Ready != 0;
}

void Warp::forceOperation() { complete(sameRequest(AtOperation, std::countr_zero(AtOperation))); }

void Warp::complete(LaneMask Group) {
  if (Owner->Observer)
    Owner->Observer->lanesMeet(*this, Group);
  auto Holding = [&](auto &&Test) {
    LaneMask Found = 0;
    forEachLane(Group,
                [&](unsigned Lane) { Found |= LaneMask{Test(Requests[Lane].Value)} << Lane; });
    return Found;
  };
  std::optional<LaneMask> Votes;
  forEachLane(Group, [&](unsigned Lane) {
    const WarpRequest &Request = Requests[Lane];
    switch (Request.Operation) {
    case WarpOperation::Sync:
      break;
    case WarpOperation::Shuffle:
      Results[Lane] = Group >> Request.Source & 1 ? unsigned(Requests[Request.Source].Value) : 0;
      break;
    case WarpOperation::Ballot:
      if (!Votes)
        Votes = Holding([](uint64_t Value) { return Value != 0; });
      Results[Lane] = *Votes & Request.Mask;
      break;
    case WarpOperation::Match:
      Results[Lane] =
          Holding([&](uint64_t Value) { return Value == Request.Value; }) & Request.Mask;
      break;
    }
  });
  AtOperation &= ~Group;
  Ready |= Group;
}

// A turn ends where a loop does, if it can. Elsewhere a lane may hold a lock that others never get.
bool Warp::turnEndsAt(uint64_t Position) {
  Furthest = std::max(Furthest, Position);
  if (Iterations < (Position == Furthest ? 1 : 2) * IterationsPerTurn)
    return false;
  Iterations = 0;
  Furthest = 0;
  return true;
}

// The lanes that are furthest behind in the program go first, so that the warp comes together again
// after a branch or a loop, as a GPU's does.
bool Warp::step() {
  for (LaneMask Waiting = AtStep & ~Parked; Waiting; Waiting = AtStep & ~Parked) {
    uint64_t Position = UINT64_MAX;
    LaneMask Group = 0;
    forEachLane(Waiting, [&](unsigned Lane) {
      if (Requests[Lane].Value < Position) {
        Position = Requests[Lane].Value;
        Group = 0;
      }
      Group |= LaneMask{Requests[Lane].Value == Position} << Lane;
    });

    if (Group == AtStep)
      Starved = 0;
    if (Position <= LastPosition) {
      std::atomic<bool> &LanesSpin = Owner->Run->LanesSpin;
      if (Group != Waiting && ++Starved > (LanesSpin ? LaterPatience : FirstPatience)) {
        if (!LanesSpin)
          LanesSpin = true;
        Parked |= Group;
        Overtaken |= Group;
        Starved = 0;
        continue;
      }
      ++Iterations;
    }
    if (turnEndsAt(Position)) {
      Parked |= Waiting;
      return false;
    }
    LastPosition = Position;
    forEachLane(Group, [&](unsigned Lane) { Results[Lane] = Group; });
    AtStep &= ~Group;
    Ready |= Group;
    return true;
  }
  return false;
}

} // namespace unwarp
