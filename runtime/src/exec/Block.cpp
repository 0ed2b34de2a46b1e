#include "Block.h"

#include "Checker.h"
#include "support/Arithmetic.h"

#include <algorithm>

namespace unwarp {

Block::Block() = default;
Block::~Block() = default;

void Block::layOutThreads(Extent Size) {
  Threads.assign(size_t{Size.x} * Size.y * Size.z, {});
  Warps.assign(divideCeil(Threads.size(), LanesPerWarp), {});
  unsigned Rank = 0;
  for (unsigned Z = 0; Z < Size.z; ++Z)
    for (unsigned Y = 0; Y < Size.y; ++Y)
      for (unsigned X = 0; X < Size.x; ++X, ++Rank) {
        Thread &Each = Threads[Rank];
        Each.Owner = &Warps[Rank / LanesPerWarp];
        Each.Index = {X, Y, Z};
        Each.Rank = Rank;
        Each.Bit = LaneMask{1} << Each.lane();
        Each.OnHostThread = Team != nullptr;
      }
  for (size_t I = 0; I < Warps.size(); ++I) {
    Warps[I].Lanes = &Threads[I * LanesPerWarp];
    Warps[I].Owner = this;
  }
  LaidOut = Size;
}

void Block::layOutFibers(unsigned Count) {
  const Extent Size = Run->Shape.BlockDim;
  Threads.assign(Count, {});
  Warps.resize(Count);
  Frames.resize(Count);
  for (unsigned I = 0; I < Count; ++I) {
    Threads[I].Owner = &Warps[I];
    const unsigned Rank = Threads[I].Rank = I * LanesPerWarp;
    Threads[I].Index = {Rank % Size.x, Rank / Size.x % Size.y, Rank / Size.x / Size.y};
    Threads[I].Bit = 1;
    Warps[I].Lanes = &Threads[I];
    Warps[I].Owner = this;
  }
  LaidOut = {};
}

void Block::assign(GridRun &Grid, HostThreadTeam *OnTeam) {
  // Lane loops lay the static variables out themselves, ahead of the dynamic array, with padding.
  constexpr size_t Padding = size_t{64} * 1024;
  Run = &Grid;
  Team = OnTeam;
  Extent Size = Grid.Shape.BlockDim;
  if (Grid.Lowered)
    layOutFibers(
        Grid.Shape.Fibers == FiberUnit::Warp ? divideCeil(Grid.ThreadsPerBlock, LanesPerWarp) : 1);
  else if (Size.x != LaidOut.x || Size.y != LaidOut.y || Size.z != LaidOut.z)
    layOutThreads(Size);
  Shared.reset(Grid.Shape.DynamicSharedSize +
                   (Grid.Lowered ? Grid.Launched.StaticSharedSize + Padding : 0),
               Grid.Launched.Checked);
  if (Grid.Launched.Checked)
    attachChecker(*this);
  else
    Observer = nullptr;
}

void Block::start(uint64_t Which) {
  Number = Which;
  Index = Run->blockIndex(Number);
  for (Warp &Each : Warps)
    Each.restart(Run->Lowered ? 1 : ~LaneMask{0});
  if (unsigned Partial = Threads.size() % LanesPerWarp; Partial && !Run->Lowered)
    Warps.back().restart((LaneMask{1} << Partial) - 1);
  Named.clear();
  if (Observer)
    Observer->blockStarts();
}

bool Block::allWaitAt(LaneMask Warp::*Wait) const {
  return std::ranges::all_of(Warps, [&](const Warp &Each) { return Each.*Wait == Each.Live; });
}

void Block::releaseAll(LaneMask Warp::*Wait) {
  if (Observer)
    Observer->blockMeets();
  for (Warp &Each : Warps)
    Each.Ready = std::exchange(Each.*Wait, 0);
}

Block::State Block::settle() {
  if (!allWaitAt(&Warp::AtBarrier))
    return settleRarely();
  if (std::ranges::none_of(Warps, &Warp::Live)) {
    if (Run->Options.Cooperative)
      Run->Barrier.leave();
    return State::Finished;
  }
  BarrierResult = std::exchange(Votes, 0);
  releaseAll(&Warp::AtBarrier);
  return State::Running;
}

Block::State Block::settleRarely() {
  if (allWaitAt(&Warp::AtGridBarrier))
    return waitForGrid();

  bool Released = releaseTiles(), Spinning = false;
  for (NamedBarrier &Barrier : Named)
    Released |= releaseNamed(Barrier);
  for (Warp &Each : Warps) {
    Spinning |= Each.Parked != 0;
    Each.unpark();
  }
  if (Spinning && (std::exchange(WaitsForOthers, false) || !Run->Lowered))
    return State::Stalled;
  if (Spinning || Released)
    return State::Running;

  // A full mask under a branch is a common slip that GPUs often let pass, and lane loops always do.
  auto Stuck = std::ranges::find_if(Warps, &Warp::AtOperation);
  if (Stuck == Warps.end())
    return State::Deadlocked;
  Stuck->forceOperation();
  return State::Running;
}

Block::State Block::waitForGrid() {
  if (!GridRound) {
    if (Observer)
      Observer->blockWaitsForGrid();
    GridRound = Run->Barrier.arrive();
  }
  if (!Run->Barrier.isOver(*GridRound))
    return State::Stalled;
  GridRound.reset();
  releaseAll(&Warp::AtGridBarrier);
  return State::Running;
}

bool Block::releaseTiles() {
  bool Released = false;
  for (Warp &Asking : Warps) {
    if (!Asking.AtTileBarrier)
      continue;
    uint64_t Tile = Asking.Requests[std::countr_zero(Asking.AtTileBarrier)].Value;
    size_t First = (Tile >> 32) / LanesPerWarp;
    size_t Last = std::min(First + uint32_t(Tile) / LanesPerWarp, Warps.size());
    auto Members = std::span(Warps).subspan(First, Last - First);
    if (!std::ranges::all_of(Members, [&](const Warp &Each) {
          return Each.AtTileBarrier == Each.Live &&
                 (!Each.Live || Each.Requests[std::countr_zero(Each.Live)].Value == Tile);
        }))
      continue;
    ThreadSet Met{};
    for (size_t I = First; I < Last; ++I)
      Warps[I].Ready = Met[I] = std::exchange(Warps[I].AtTileBarrier, 0);
    if (Observer)
      Observer->threadsMeet(Met);
    Released = true;
  }
  return Released;
}

void Block::arriveNamed(Thread &Arriving, unsigned Id, unsigned Count, unsigned Votes, bool Waits) {
  Named.resize(NamedBarrierCount);
  NamedBarrier &Barrier = Named[Id];
  unsigned InWarp = Arriving.Rank / LanesPerWarp;
  Barrier.Arrived[InWarp] |= Arriving.Bit;
  Barrier.Count = Count;
  Barrier.Votes += Votes;
  if (Waits) {
    Barrier.Waiting[InWarp] |= Arriving.Bit;
    Arriving.Owner->AtNamedBarrier |= Arriving.Bit;
  }
}

// PTX counts whole warps, however many of their lanes have exited.
bool Block::releaseNamed(NamedBarrier &Barrier) {
  unsigned Arrived = 0, Missing = 0;
  ThreadSet Met{};
  for (size_t I = 0; I < Warps.size(); ++I) {
    if (Warps[I].Live & ~Barrier.Arrived[I])
      ++Missing;
    else if ((Met[I] = Barrier.Arrived[I]))
      ++Arrived;
  }
  bool ForAll = Barrier.Count == 0 || Barrier.Count >= Run->ThreadsPerBlock;
  if (!Arrived || (ForAll ? Missing != 0 : Arrived * LanesPerWarp < Barrier.Count))
    return false;

  if (Observer)
    Observer->threadsMeet(Met);
  for (size_t I = 0; I < Warps.size(); ++I) {
    LaneMask Woken = Barrier.Waiting[I] & Met[I];
    forEachLane(Woken, [&](unsigned Lane) { Warps[I].Results[Lane] = Barrier.Votes; });
    Warps[I].AtNamedBarrier &= ~Woken;
    Warps[I].Ready |= Woken;
    Barrier.Waiting[I] &= ~Woken;
    Barrier.Arrived[I] &= ~Met[I];
  }
  Barrier.Votes = 0;
  return true;
}

std::string Block::describeDeadlock() const {
  std::string Text = "deadlock in block " + describe(Index);
  const char *Separator = ": ";
  auto List = [&](const std::string &Where, auto &&LanesOf) {
    unsigned Count = 0;
    const Thread *First = nullptr;
    for (size_t I = 0; I < Warps.size(); ++I)
      forEachLane(LanesOf(I), [&](unsigned Lane) {
        if (!First)
          First = &Warps[I].Lanes[Lane];
        Count +=
            Run->Lowered ? std::min(LanesPerWarp, Run->ThreadsPerBlock - Warps[I].Lanes->Rank) : 1;
      });
    if (!First)
      return;
    Text += std::exchange(Separator, "; ") + std::to_string(Count) + " threads from " +
            describe(First->Index) + " wait at " + Where + describeCallSite(*First);
  };
  List("a block barrier", [&](size_t I) { return Warps[I].AtBarrier; });
  List("a tile barrier", [&](size_t I) { return Warps[I].AtTileBarrier; });
  List("a grid barrier", [&](size_t I) { return Warps[I].AtGridBarrier; });
  for (size_t Id = 0; Id < Named.size(); ++Id)
    List("barrier " + std::to_string(Id), [&](size_t I) { return Named[Id].Waiting[I]; });
  return Text;
}

} // namespace unwarp
