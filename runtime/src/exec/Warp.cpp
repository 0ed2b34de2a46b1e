// How the lanes of a warp meet: in shuffles and votes, and in lock-step.
#include "Block.h"

namespace unwarp {
namespace {

// A warp that loops in lock-step may be waiting for another, and gives way this often.
constexpr unsigned IterationsPerTurn = 16;
// Lanes that are ahead wait this many iterations for the rest to leave a loop. After that, the loop
// is taken to be waiting for them.
constexpr unsigned FirstPatience = 4096, LaterPatience = 2;

} // namespace

void Warp::restart(LaneMask Members) {
  Live = Ready = Members;
  LastPosition = 0;
  Iterations = Starved = 0;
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
      if (Group != Waiting && ++Starved > (Owner->LanesSpin ? LaterPatience : FirstPatience)) {
        Owner->LanesSpin = true;
        Parked |= Group;
        Starved = 0;
        continue;
      }
      if (++Iterations % IterationsPerTurn == 0) {
        Parked |= Waiting;
        return false;
      }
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
