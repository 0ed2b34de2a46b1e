// Which accesses of a block's threads are known to come before which.
//
// The block has one clock, which ticks when threads meet or release. Barriers and whole warps order
// all that came before; only smaller meetings, flags and locks need vectors of ticks.
#pragma once

#include "check/Records.h"
#include "exec/Block.h"

namespace unwarp::check {

class Ordering {
public:
  explicit Ordering(Epoch &Times) : Times(Times) {}

  void blockStarts(size_t Threads);
  /// Brings the times up to date with the tick, after that or the block has changed.
  void publish() {
    Times.Now = Times.Block | Record{std::min(Tick, LastTick)} << TickShift;
    Times.BarrierSpan = Record{std::min(Barrier, LastTick)} << TickShift;
    Times.SharedNow = Times.SharedBlock + (Record{Tick} << TickShift);
    Times.SharedBarrier = Times.SharedBlock + (Record{Barrier} << TickShift);
  }

  /// All accesses so far lie below this tick.
  uint32_t end() const { return Tick + Times.IsUsed; }

  bool isBefore(uint32_t EarlierTick, unsigned EarlierRank, unsigned Rank) const {
    return EarlierTick < Barrier || EarlierRank == Rank ||
           (EarlierRank / LanesPerWarp == Rank / LanesPerWarp &&
            EarlierTick < WarpMet[Rank / LanesPerWarp]) ||
           (Known[Rank] && (*Known[Rank])[EarlierRank] > EarlierTick);
  }

  void meetAll();
  /// All the lanes that are left of a warp.
  void meetWarp(unsigned Number, LaneMask Live);
  void meet(const ThreadSet &Members);

  /// Flags and locks are not told apart: whoever acquires learns all that any thread has released.
  /// That can hide a race, but never invents one.
  void release(unsigned Rank);
  void acquire(unsigned Rank) {
    if (Released && Known[Rank] != Released)
      learnReleased(Rank);
  }

  Epoch &Times;

private:
  /// For each thread, the tick below which its accesses are known. Null knows nothing.
  struct Ticks : std::vector<uint32_t> {
    using vector::vector;
    /// These have been `Released`, which only grows, and so holds them all.
    bool WereReleased = false;
  };
  using Knowledge = std::shared_ptr<const Ticks>;

  uint32_t advance() {
    Tick += std::exchange(Times.IsUsed, false);
    publish();
    return Tick;
  }
  void addWarpOf(unsigned Rank, Ticks &To) const;
  [[gnu::noinline]] void learnReleased(unsigned Rank);

  uint32_t Tick = 0;
  /// All accesses below this tick come before all that follow.
  uint32_t Barrier = 0;
  std::array<uint32_t, MaxWarps> WarpMet{};
  std::vector<Knowledge> Known;
  Knowledge Released;
};

} // namespace unwarp::check
