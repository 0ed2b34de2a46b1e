// Which threads of a block may run, and what the others wait for.
//
// A thread only records what it waits for. Once no lane of a warp can run, `Warp::settle` completes
// the warp's operations; once no warp can, `Block::settle` completes the barriers. So an exit needs
// no handling of its own, and the same rules serve fibers and OS threads.
//
// They serve lane loops too. There each `Thread` stands for a warp or for the whole block, and is
// the only lane of its `Warp`.
#pragma once

#include "Fiber.h"
#include "GridRun.h"
#include "SharedArena.h"
#include "WorkerMemory.h"

#include <array>
#include <bit>
#include <memory>
#include <optional>

namespace unwarp {

constexpr unsigned LanesPerWarp = 32, MaxWarps = 32, NamedBarrierCount = 16;

using LaneMask = uint32_t;
/// Any of a block's threads, as a mask for each warp.
using ThreadSet = std::array<LaneMask, MaxWarps>;

template <class Visit> void forEachLane(LaneMask Lanes, Visit &&Each) {
  for (; Lanes; Lanes &= Lanes - 1)
    Each(unsigned(std::countr_zero(Lanes)));
}

class Block;
class BlockObserver;
class HostThreadTeam;
struct Warp;

struct alignas(64) Thread {
  /// Has no context before a fiber has had to wait.
  Continuation Resume;
  Warp *Owner = nullptr;
  uint3 Index{};
  LaneMask Bit = 0;
  uint16_t Rank = 0;
  uint8_t Spins = 0;
  bool OnHostThread = false;
  /// The calls that lead to where the thread is, as `CallSite` encodes them.
  uint32_t CallDepth = 0;
  uint64_t CallPath = 0;
  PendingLaunch *Pending = nullptr;

  unsigned lane() const { return Rank % LanesPerWarp; }
  /// For the running thread only.
  const Stack &stack() const { return OnHostThread ? osThreadStack() : *Resume.Runs; }
};

enum class WarpOperation : uint8_t { Sync, Shuffle, Ballot, Match };

struct WarpRequest {
  uint64_t Value;
  LaneMask Mask;
  WarpOperation Operation;
  uint8_t Source;
};

/// The memory that a lane polled last, and what it found there.
struct Watch {
  const void *Address;
  uint64_t Seen;
  unsigned Size;

  bool operator==(const Watch &) const = default;
  bool hasChanged() const;
};

struct alignas(64) Warp {
  /// A live lane is ready, parked, or at one of the waits below. The running fiber is in none.
  LaneMask Live = 0, Ready = 0;
  /// Gave way to others, and runs again once they have all had a turn.
  LaneMask Parked = 0;
  LaneMask AtOperation = 0, AtStep = 0;
  LaneMask AtBarrier = 0, AtNamedBarrier = 0, AtTileBarrier = 0, AtGridBarrier = 0;
  Thread *Lanes = nullptr;
  Block *Owner = nullptr;

  /// A lane at a step has its position in the program as `Value`; one at a tile barrier, its tile.
  std::array<WarpRequest, LanesPerWarp> Requests{};
  std::array<unsigned, LanesPerWarp> Results{};

  Thread &takeReady() {
    Thread &Next = Lanes[std::countr_zero(Ready)];
    Ready &= Ready - 1;
    return Next;
  }

  /// Returns whether some lane became ready.
  bool settle() {
    return (AtOperation | AtStep | Parked) &&
           (completeOperations() || resumeWatcher() || step() || resumeOvertaken());
  }
  /// Gives the parked lanes their next turn.
  void unpark();
  /// Returns whether the lane's last poll found the same.
  bool watch(unsigned Lane, const Watch &Polled);
  /// Completes an operation whose mask names lanes that will never come.
  void forceOperation();
  void restart(LaneMask Members);

private:
  LaneMask sameRequest(LaneMask Among, unsigned Lane) const;
  bool completeOperations();
  void complete(LaneMask Group);
  bool step();
  bool turnEndsAt(uint64_t Position);
  bool resumeWatcher();
  bool resumeOvertaken();
  bool resumeEarly(LaneMask Resumed);

  uint64_t LastPosition = 0, Furthest = 0;
  unsigned Iterations = 0, Starved = 0, EarlyResumptions = 0;
  /// Parked in a loop, so that the lanes ahead of them could run.
  LaneMask Overtaken = 0;
  LaneMask Watching = 0;
  std::array<Watch, LanesPerWarp> Watches{};
};

class Block {
public:
  enum class State {
    Running,
    /// Its threads wait for something outside the block, and may have been let go to look again.
    Stalled,
    Finished,
    Deadlocked,
  };

  Block();
  Block(const Block &) = delete;
  Block &operator=(const Block &) = delete;
  ~Block();

  /// Readies the object for the blocks of a grid. Without a team, the threads are fibers.
  void assign(GridRun &Grid, HostThreadTeam *OnTeam);
  /// Makes all threads ready to run the given block from its start.
  void start(uint64_t Which);
  State settle();

  /// Counts a thread in at a named barrier, which it may also wait for.
  void arriveNamed(Thread &Arriving, unsigned Id, unsigned Count, unsigned Votes, bool Waits);

  /// What each thread of a deadlocked block waits for.
  std::string describeDeadlock() const;

  GridRun *Run = nullptr;
  HostThreadTeam *Team = nullptr;
  uint64_t Number = 0;
  uint3 Index{};
  std::vector<Warp> Warps;
  std::vector<Thread> Threads;
  SharedArena Shared;
  /// For each of the fibers of lane loops.
  std::vector<WorkerMemory> Frames;
  /// One of those has given way to other blocks, and not only to its own block's warps.
  bool WaitsForOthers = false;
  /// The threads that passed true to the next barrier, and to the last one.
  unsigned Votes = 0, BarrierResult = 0;
  std::unique_ptr<BlockObserver> Observer;

private:
  struct NamedBarrier {
    ThreadSet Arrived{}, Waiting{};
    unsigned Count = 0, Votes = 0;
  };

  void layOutThreads(Extent Size);
  void layOutFibers(unsigned Count);
  bool allWaitAt(LaneMask Warp::*Wait) const;
  void releaseAll(LaneMask Warp::*Wait);
  bool releaseNamed(NamedBarrier &Barrier);
  bool releaseTiles();
  State waitForGrid();
  State settleRarely();

  Extent LaidOut{};
  std::vector<NamedBarrier> Named;
  std::optional<uint64_t> GridRound;
};

/// Hears of each meeting between a block's threads, before they run on. `--check` is one.
class BlockObserver {
public:
  virtual ~BlockObserver() = default;
  virtual void blockStarts() = 0;
  virtual void sharedVariableAdded() = 0;
  virtual void blockWaitsForGrid() = 0;
  virtual void blockMeets() = 0;
  virtual void threadsMeet(const ThreadSet &Members) = 0;
  virtual void lanesMeet(const Warp &In, LaneMask Group) = 0;
};

} // namespace unwarp
