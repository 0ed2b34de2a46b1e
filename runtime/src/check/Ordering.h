// Which accesses of a block's threads are known to come before which.
//
// The block has one clock, which ticks when threads meet or release. Barriers and whole warps order
// all that came before; only smaller meetings, flags and locks need vectors of ticks.
#pragma once

#include "exec/Block.h"

namespace unwarp::check {

class Ordering {
public:
  void blockStarts(size_t Threads);

  /// For an access that is about to be recorded.
  uint32_t now() {
    IsUsed = true;
    return Tick;
  }
  /// All accesses so far lie below this tick.
  uint32_t end() const { return Tick + IsUsed; }
  /// All accesses below this tick come before all that follow.
  uint32_t lastBarrier() const { return Barrier; }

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

private:
  /// For each thread, the tick below which its accesses are known. Null knows nothing.
  using Ticks = std::vector<uint32_t>;
  using Knowledge = std::shared_ptr<const Ticks>;

  uint32_t advance() { return Tick += std::exchange(IsUsed, false); }
  void addWarpOf(unsigned Rank, Ticks &To) const;
  [[gnu::noinline]] void learnReleased(unsigned Rank);

  uint32_t Tick = 0, Barrier = 0;
  bool IsUsed = false, AnyKnown = false;
  std::array<uint32_t, MaxWarps> WarpMet{};
  std::vector<Knowledge> Known;
  Knowledge Released;
};

} // namespace unwarp::check
